#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include <weft/core/math.hpp>

/// What a WGSL module declares. wgpu-native offers no reflection, so Weft reads the declarations
/// itself. Judging them is left to the compiler: invalid text gives a partial answer.
namespace weft::wgsl {

enum class Stage : std::uint8_t { Vertex, Fragment, Compute };

enum class ResourceKind : std::uint8_t { Uniform, Storage, Texture, StorageTexture, Sampler };

/// A value inside a buffer: the variable itself, or a member at any depth.
struct Field {
  std::string path{};  ///< "light.color"; empty for the variable itself.
  std::string type{};  ///< With aliases resolved and no spaces: "vec3<f32>", "array<f32,4>".
  std::uint32_t offset = 0;
  std::uint32_t size = 0;  ///< 0 if it is not known, or is set at run time.
};

struct Resource {
  std::string name{};
  ResourceKind kind = ResourceKind::Uniform;
  std::optional<std::uint32_t> group{};
  std::optional<std::uint32_t> binding{};
  std::string type{};                    ///< Before any `<`: "texture_2d", "sampler", "Params".
  std::vector<std::string> arguments{};  ///< Of a texture: {"f32"}, or {"rgba8unorm", "write"}.
  bool writable = false;                 ///< A `read_write` storage buffer.
  std::vector<Field> fields{};           ///< Of a buffer. The first is the variable itself.
  std::size_t position = 0;              ///< Of its `var`, in bytes.
};

struct EntryPoint {
  std::string name{};
  Stage stage = Stage::Compute;
  uvec3 workgroupSize{1};  ///< 0 where it is not a literal or a named literal.
  bool discards = false;
  std::vector<std::uint32_t> resources{};  ///< Those that it can reach, by index.
};

struct Module {
  std::vector<Resource> resources;
  std::vector<EntryPoint> entryPoints;
  std::vector<std::string> names;  ///< Of all declarations.
};

/// The text with each character of a comment turned into a space, so that positions hold.
std::string withoutComments(std::string_view text);

/// `text` has no comments or directives.
Module reflect(std::string_view text);

}  // namespace weft::wgsl

namespace weft {

class Device;
class Shader;

/// A shader's declarations, with its includes and defines applied and no variable bound.
wgsl::Module reflect(const Shader& shader);

/// The same, once the device's compiler has accepted the text. It makes no pipeline. Throws
/// ShaderInvalid with the file, line and column.
wgsl::Module reflectChecked(const Device& device, const Shader& shader);

/// Of its name and text, and those of the files that it includes.
std::uint64_t sourceHashOf(const Shader& shader);

}  // namespace weft
