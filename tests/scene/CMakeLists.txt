weft_test(scene weft::scene)
