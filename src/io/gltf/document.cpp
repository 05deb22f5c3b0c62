#include "gltf/document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <weft/core/file.hpp>
#include <weft/core/log.hpp>
#include <weft/core/text.hpp>

namespace weft::gltf {
namespace {

constexpr auto supportedExtensions = std::to_array<std::string_view>({
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
});

std::string unsupportedAmong(const Json& names) {
  std::vector<std::string_view> unsupported;
  for (const Json& name : names.items()) {
    if (std::ranges::count(supportedExtensions, name.text()) == 0) {
      unsupported.push_back(name.text());
    }
  }
  return listOf(unsupported);
}

void requireLength(Bytes glb, std::uint64_t length) {
  if (glb.size() >= length) return;
  throw Error(ErrorCode::FileMalformed,
              fmt::format("the GLB is truncated: it has {} bytes of {}", glb.size(), length));
}

}  // namespace

Document::Document(const std::string& path, const GltfOptions& options)
    : path_(path),
      contents_(readFile(path)),
      files_(path, options),
      json_(contents_.starts_with("glTF") ? unpackContainer() : contents_) {
  const Json version = (*this)["asset"]["version"];
  if (!version) version.fail("is missing, so this is not a glTF file");
  if (!version.text().starts_with("2")) {
    version.fail(fmt::format("is {:.40}, and only glTF 2 is read", version.text()),
                 ErrorCode::Unsupported);
  }
  checkExtensions();
}

/// Returns the JSON chunk.
Bytes Document::unpackContainer() {
  constexpr std::size_t fileHeader = 12;
  constexpr std::size_t chunkHeader = 8;
  Bytes glb = contents_;
  requireLength(glb, fileHeader);
  if (const auto version = io::valueAt<std::uint32_t>(glb, 4); version != 2) {
    throw Error(ErrorCode::Unsupported,
                fmt::format("the GLB has version {}, and only glTF 2 is read", version));
  }
  const auto fileLength = io::valueAt<std::uint32_t>(glb, 8);
  requireLength(glb, fileLength);
  glb = glb.substr(0, fileLength);

  std::optional<Bytes> json;
  for (std::size_t at = fileHeader; at + chunkHeader <= glb.size();) {
    const auto length = io::valueAt<std::uint32_t>(glb, at);
    const Bytes type = glb.substr(at + 4, 4);
    at += chunkHeader;
    requireLength(glb, at + length);
    if (type == "JSON" && !json) json = glb.substr(at, length);
    if (type == Bytes("BIN\0", 4) && !binaryChunk_) binaryChunk_ = glb.substr(at, length);
    at += length;
  }
  if (!json) throw Error(ErrorCode::FileMalformed, "the GLB has no JSON chunk");
  return *json;
}

void Document::checkExtensions() const {
  if (const std::string names = unsupportedAmong((*this)["extensionsRequired"]); !names.empty()) {
    throw Error(ErrorCode::Unsupported, "it requires unsupported extensions: " + names,
                {.remedy = "export it without them"});
  }
  if (const std::string names = unsupportedAmong((*this)["extensionsUsed"]); !names.empty()) {
    warn("ignoring unsupported extensions: " + names);
  }
}

std::vector<std::string> Document::filesNamed() const {
  std::vector<std::string> paths;
  for (const std::string_view table : {"buffers", "images"}) {
    for (const Json& item : (*this)[table].items()) {
      try {
        const Json uri = item["uri"];
        if (uri && !isDataUri(uri.text())) paths.push_back(files_.resolve(uri.text()));
      } catch (const Error&) {
        continue;
      }
    }
  }
  return paths;
}

Bytes Document::read(const Json& uri) {
  const std::string_view text = uri.text();
  try {
    return files_.read(text);
  } catch (const Error& error) {
    uri.fail(error);
  }
}

Bytes Document::buffer(const Json& reference) {
  const std::size_t index = reference.indexInto((*this)["buffers"]);
  if (buffers_.contains(index)) return buffers_.at(index);

  const Json buffer = (*this)["buffers"].at(index);
  const Json uri = buffer["uri"];
  const Bytes bytes = !uri && index == 0 && binaryChunk_ ? *binaryChunk_ : read(uri);
  const std::uint64_t length = buffer["byteLength"].whole();
  if (bytes.size() < length) {
    buffer.fail(fmt::format("is truncated: {} has {} bytes of {}",
                            uri && !isDataUri(uri.text()) ? uri.text() : "its data", bytes.size(),
                            length));
  }
  return buffers_[index] = bytes.substr(0, length);
}

Bytes Document::bufferRange(const Json& range) {
  return slice(buffer(range["buffer"]), range, range["byteLength"].whole());
}

Bytes Document::view(const Json& reference) {
  const std::size_t index = reference.indexInto((*this)["bufferViews"]);
  const Json view = (*this)["bufferViews"].at(index);
  const Json meshopt = view.extension("EXT_meshopt_compression");
  if (!meshopt) return bufferRange(view);
  if (decodedViews_.contains(index)) return decodedViews_.at(index);
  return decodedViews_[index] = decodeMeshopt(*this, meshopt, bufferRange(meshopt));
}

void Document::warn(std::string_view message) const {
  // An Error's text is one line, whatever the file put into it.
  weft::warn(Error(ErrorCode::Unsupported, std::string(message), {.file = path_}).what());
}

Bytes slice(Bytes bytes, const Json& owner, std::uint64_t length) {
  const std::uint64_t offset = owner["byteOffset"].whole(0);
  if (offset + length > bytes.size()) {
    owner.fail(fmt::format("reaches byte {} of data that has {}", offset + length, bytes.size()));
  }
  return bytes.substr(offset, length);
}

}  // namespace weft::gltf
