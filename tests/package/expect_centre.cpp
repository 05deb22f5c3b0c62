// expect_centre IMAGE R G B: fails unless the middle pixel has those 8-bit values, give or take 2.
#include <cmath>
#include <iostream>
#include <weft/io/image_file.hpp>

int main(int argc, char** argv) try {
  if (argc != 5) return 2;
  const weft::Image image = weft::loadImage(argv[1]);
  const weft::vec4 centre = 255.0F * image.at(image.size().width / 2, image.size().height / 2);
  std::cout << "The centre is " << centre.r << ' ' << centre.g << ' ' << centre.b << '\n';
  for (int channel = 0; channel < 3; ++channel)
    if (std::abs(centre[channel] - std::stof(argv[2 + channel])) > 2) return 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
