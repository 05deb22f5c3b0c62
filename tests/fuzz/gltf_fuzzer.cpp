#include <weft/core/log.hpp>
#include <weft/io/gltf.hpp>
#include <weft/scene/framing.hpp>

#include "fuzzer.hpp"

namespace weft::fuzz {
namespace {

void loadAndUse(std::string_view contents) {
  const std::string path = folder().write("input.gltf", contents);
  Scene scene;
  try {
    // With a low limit, any large allocation is one that the loader failed to foresee.
    scene = loadGltf(path, {.memoryLimit = 4U << 20U});
  } catch (const Error& error) {
    check(error.context().file == path, "errors name the file");
    check(error.code() != ErrorCode::InvalidArgument, "a bad file is not the caller's fault");
    return;
  }
  if (!scene.variants.empty()) applyVariant(scene, scene.variants.front().name);
  try {
    if (!scene.animations.empty()) poseScene(scene, {.time = 0.5});
    defaultCamera(scene, 1);
  } catch (const Error& error) {
    check(error.code() == ErrorCode::InvalidArgument, "only a number can overflow after loading");
  }
}

}  // namespace
}  // namespace weft::fuzz

int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  weft::setWarningHandler([](std::string_view) {});
  weft::fuzz::loadAndUse({data, size});
  return 0;
}
