#include "gltf_builder.hpp"

#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <weft/core/file.hpp>
#include <weft/core/log.hpp>
#include <weft/io/image_file.hpp>

namespace weft::test {
namespace {

using nlohmann::json;

std::string word(std::size_t value) {
  return bytesOf(std::vector{static_cast<std::uint32_t>(value)});
}

std::string chunk(const std::string& type, std::string data, char padding) {
  data.resize(roundUp<std::size_t>(data.size(), 4), padding);
  return word(data.size()) + type + data;
}

}  // namespace

Gltf::Gltf()
    : json_(R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "accessors": [],
        "bufferViews": [], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]})") {
  floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0});
}

Gltf& Gltf::set(const std::string& pointer, const std::string& json) {
  auto root = json::parse(json_);
  root[json::json_pointer(pointer)] = json::parse(json);
  json_ = root.dump();
  return *this;
}

std::string Gltf::view(const std::string& bytes) {
  set("/bufferViews/-",
      json{{"buffer", 0}, {"byteOffset", binary.size()}, {"byteLength", bytes.size()}}.dump());
  binary += bytes;
  set("/buffers/0/byteLength", std::to_string(binary.size()));
  return std::to_string(views_++);
}

std::string Gltf::accessor(const std::string& type, int component, const std::string& bytes,
                           bool normalized) {
  const std::map<std::string, std::size_t> widths{
      {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
  const std::map<int, std::size_t> sizes{{5120, 1}, {5121, 1}, {5122, 2},
                                         {5123, 2}, {5125, 4}, {5126, 4}};
  const json entry{{"bufferView", std::stoi(view(bytes))},
                   {"type", type},
                   {"componentType", component},
                   {"normalized", normalized},
                   {"count", bytes.size() / widths.at(type) / sizes.at(component)}};
  set("/accessors/-", entry.dump());
  return std::to_string(accessors_++);
}

Gltf& Gltf::addTexture() {
  Image red({1, 1}, Format::RGBA8Unorm);
  red.set(0, 0, {1, 0, 0, 1});
  saveImage(red, folder.path("red.png"));
  set("/images/0/bufferView", view(readFile(folder.path("red.png"))));
  primitive("/material", "0").set("/textures/0/source", "0");
  return set("/materials/0/pbrMetallicRoughness/baseColorTexture/index", "0");
}

std::vector<std::string> Gltf::pointers() const {
  std::set<std::string> all;
  const json leaves = json::parse(json_).flatten();
  for (const auto& leaf : leaves.items()) {
    for (std::string at = leaf.key(); !at.empty(); at.erase(at.rfind('/'))) all.insert(at);
  }
  return {all.begin(), all.end()};
}

std::string Gltf::text() const {
  return json::parse(json_).dump(1);
}

std::string Gltf::glb() const {
  const std::string chunks = chunk("JSON", json_, ' ') + chunk({"BIN\0", 4}, binary, '\0');
  return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
}

Warnings::Warnings() {
  setWarningHandler([this](std::string_view line) { lines.emplace_back(line); });
}

Warnings::~Warnings() {
  setWarningHandler({});
}

}  // namespace weft::test
