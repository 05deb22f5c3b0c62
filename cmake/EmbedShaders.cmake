# The build step behind weft_embed_shaders().
file(READ ${GENERATED}/files.txt files)
set(entries "")
foreach(path IN LISTS files)
  string(STRIP "${path}" path)
  file(RELATIVE_PATH relative ${FOLDER} ${path})
  file(READ ${path} text)
  string(APPEND entries "{\"${PREFIX}${relative}\", R\"weft_wgsl(${text})weft_wgsl\"},\n")
endforeach()
file(WRITE ${GENERATED}/${NAME}_shaders.cpp "#include \"${NAME}_shaders.hpp\"
namespace weft::shaders {
constexpr ShaderFile files[] = {
${entries}};
constinit const ShaderLibrary ${NAME}{files};
}
")
