#include "generated_gltf.hpp"

#include <fmt/core.h>

#include <cmath>
#include <filesystem>
#include <span>
#include <vector>
#include <weft/core/file.hpp>
#include <weft/io/image_file.hpp>
#include <weft/io/output_file.hpp>

namespace weft::bench {
namespace {

template <class T>
std::string_view textOf(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

std::string word(std::size_t value) {
  return std::string(textOf(std::vector{static_cast<std::uint32_t>(value)}));
}

/// The items of a JSON array.
struct List {
  std::string text;
  std::size_t size = 0;

  std::size_t add(const std::string& item) {
    text += (size == 0 ? "" : ",") + item;
    return size++;
  }
};

struct Buffer {
  std::string bytes;
  List views;
  List accessors;

  std::size_t addView(std::string_view data) {
    const std::size_t offset = bytes.size();
    bytes.append(data).resize(roundUp<std::size_t>(offset + data.size(), 4));
    return views.add(
        fmt::format(R"({{"buffer":0,"byteOffset":{},"byteLength":{}}})", offset, data.size()));
  }

  template <class T>
  std::size_t addAccessor(const std::vector<T>& values, std::string_view type) {
    return accessors.add(
        fmt::format(R"({{"bufferView":{},"type":"{}","componentType":{},"count":{}}})",
                    addView(textOf(values)), type, type == "SCALAR" ? 5125 : 5126, values.size()));
  }
};

/// A unit square of that many triangles.
std::string addTile(Buffer& buffer, std::int64_t triangles, std::int64_t material) {
  const auto side = static_cast<std::uint32_t>(std::lround(std::sqrt(triangles / 2))) + 1;
  std::vector<vec3> positions;
  std::vector<vec2> uvs;
  std::vector<std::uint32_t> indices;
  for (std::uint32_t at = 0; at < side * side; ++at) {
    const uvec2 cell(at % side, at / side);
    positions.emplace_back(uvs.emplace_back(vec2(cell) / static_cast<float>(side - 1)), 0);
    if (cell.x + 1 == side || cell.y + 1 == side) continue;
    indices.insert(indices.end(), {at, at + 1, at + side, at + 1, at + side + 1, at + side});
  }
  return fmt::format(
      R"({{"primitives":[{{"attributes":{{"POSITION":{},"NORMAL":{},"TEXCOORD_0":{}}},)"
      R"("indices":{},"material":{}}}]}})",
      buffer.addAccessor(positions, "VEC3"),
      buffer.addAccessor(std::vector(positions.size(), vec3(0, 0, 1)), "VEC3"),
      buffer.addAccessor(uvs, "VEC2"), buffer.addAccessor(indices, "SCALAR"), material);
}

std::string pngFile(const std::string& scratch) {
  Image image({128, 128}, Format::RGBA8Unorm);
  for (std::uint32_t y = 0; y < 128; ++y) {
    for (std::uint32_t x = 0; x < 128; ++x) image.set(x, y, vec4(x, y, x * y % 128, 128) / 128.0F);
  }
  saveImage(image, scratch);
  std::string bytes = readFile(scratch);
  std::filesystem::remove(scratch);
  return bytes;
}

}  // namespace

void writeGltf(const Contents& contents, const std::string& path) {
  Buffer buffer;
  List images;
  List textures;
  const std::string png = pngFile(path + ".png");
  for (std::int64_t index = 0; index < contents.textures; ++index) {
    images.add(fmt::format(R"({{"bufferView":{}}})", buffer.addView(png)));
    textures.add(fmt::format(R"({{"source":{}}})", index));
  }
  List materials;
  List meshes;
  for (std::int64_t index = 0; index < contents.materials; ++index) {
    materials.add(fmt::format(
        R"({{"pbrMetallicRoughness":{{"roughnessFactor":{},"baseColorTexture":{{"index":{}}}}}}})",
        1.0F / static_cast<float>(index + 1), index % contents.textures));
    meshes.add(addTile(buffer, contents.triangles, index));
  }
  List nodes;
  const std::int64_t columns = std::lround(std::sqrt(contents.nodes));
  for (std::int64_t index = 0; index < contents.nodes; ++index) {
    nodes.add(fmt::format(R"({{"name":"tile {}","mesh":{},"translation":[{},{},0.5]}})", index,
                          index % contents.materials, index % columns, index / columns));
  }
  std::string json = fmt::format(
      R"({{"asset":{{"version":"2.0"}},"nodes":[{}],"meshes":[{}],"materials":[{}],"textures":[{}],)"
      R"("images":[{}],"accessors":[{}],"bufferViews":[{}],"buffers":[{{"byteLength":{}}}]}})",
      nodes.text, meshes.text, materials.text, textures.text, images.text, buffer.accessors.text,
      buffer.views.text, buffer.bytes.size());
  json.resize(roundUp<std::size_t>(json.size(), 4), ' ');
  const std::string chunks = word(json.size()) + "JSON" + json + word(buffer.bytes.size()) +
                             std::string("BIN\0", 4) + buffer.bytes;
  writeFile(path, "glTF" + word(2) + word(12 + chunks.size()) + chunks);
}

}  // namespace weft::bench
