#include <weft/gpu/reflection.hpp>
#include <weft/gpu/shader.hpp>

#include "fuzzer.hpp"

namespace weft::fuzz {
namespace {

void composeAndReflect(std::string_view text) {
  static const std::string part = folder().write("part.wgsl", "#if A\nconst PART = $N;\n#endif");
  try {
    const Shader shader = Shader::fromText(std::string(text), folder().path("input.wgsl"));
    const wgsl::Module module = reflect(shader.define("A").define("N", 4).define("ZERO", 0U));
    for (const wgsl::Resource& resource : module.resources) {
      check(resource.group && resource.binding, "each resource is numbered");
    }
    for (const wgsl::EntryPoint& entry : module.entryPoints) {
      for (const std::uint32_t index : entry.resources) {
        check(index < module.resources.size(), "an entry point uses the module's resources");
      }
    }
  } catch (const Error& error) {
    check(!error.context().file.empty(), "errors name a file");
  }
}

}  // namespace
}  // namespace weft::fuzz

int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string_view text(data, size);
  // A shader may include any file, and a fuzzer should read none outside its folder.
  if (text.find("\"/") != std::string_view::npos || text.find("..") != std::string_view::npos) {
    return -1;
  }
  weft::fuzz::composeAndReflect(text);
  return 0;
}
