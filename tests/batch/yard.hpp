#pragma once

#include <gmock/gmock.h>

#include <sstream>
#include <weft/core/file.hpp>
#include <weft/io/image_file.hpp>
#include <weft/io/output_file.hpp>
#include <weft/scene/shapes.hpp>

#include "cli/program.hpp"

namespace weft::test {

/// It adds `yard.gltf`: a floor (node 0) whose top is y = 0, and on it a unit cube, "crate", that
/// moves along x at 1 m/s for 4 s. Under the crate, "lid" draws two instances. "sun" is a light.
class Batch : public ProgramTest {
 protected:
  void SetUp() override {
    ProgramTest::SetUp();
    const Geometry box = shapes::box();
    std::vector<float> numbers;
    for (std::size_t corner = 0; corner < box.cornerCount(); ++corner) {
      const vec3 position = box.positions[box.vertexAt(corner)];
      numbers.insert(numbers.end(), {position.x, position.y, position.z});
    }
    numbers.insert(numbers.end(), {0, 4, /**/ 0, 0.5, 0, 4, 0.5, 0});
    writeFile("yard.bin", std::as_bytes(std::span(numbers)));
    writeFile("yard.gltf", R"({
      "asset": {"version": "2.0"},
      "extensionsUsed": ["KHR_lights_punctual", "EXT_mesh_gpu_instancing"],
      "extensions": {"KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": 900}]}},
      "buffers": [{"uri": "yard.bin", "byteLength": 464}],
      "bufferViews": [{"buffer": 0, "byteLength": 464}],
      "accessors": [
        {"bufferView": 0, "componentType": 5126, "count": 36, "type": "VEC3"},
        {"bufferView": 0, "byteOffset": 432, "componentType": 5126, "count": 2, "type": "SCALAR"},
        {"bufferView": 0, "byteOffset": 440, "componentType": 5126, "count": 2, "type": "VEC3"}],
      "materials": [{"name": "paint", "pbrMetallicRoughness": {"metallicFactor": 0}}],
      "meshes": [{"name": "cube", "primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
      "animations": [{"name": "slide", "samplers": [{"input": 1, "output": 2}],
                      "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}]}],
      "nodes": [
        {"name": "floor \"A\"", "mesh": 0, "translation": [0, -0.5, 0], "scale": [3, 1, 3]},
        {"name": "crate", "mesh": 0, "translation": [0, 0.5, 0], "children": [2]},
        {"name": "lid", "mesh": 0, "translation": [-0.2, 0.5, 0], "scale": [0.1, 0.1, 0.1],
         "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 2}}}},
        {"name": "sun", "rotation": [-0.4, 0.2, 0, 0.894427],
         "extensions": {"KHR_lights_punctual": {"light": 0}}}],
      "scenes": [{"nodes": [0, 1, 3]}]})");
  }

  /// The words are apart by spaces.
  static Words split(const std::string& line) {
    std::istringstream stream(line);
    return {std::istream_iterator<std::string>(stream), {}};
  }

  /// Small images of one sample, unless the arguments say otherwise.
  static Outcome render(const std::string& arguments, int status = 0, Words variables = {}) {
    Outcome outcome =
        weft(split("render --size 48x32 --samples 1 " + arguments), std::move(variables));
    EXPECT_EQ(outcome.status, status) << arguments << '\n' << outcome.err;
    return outcome;
  }

  /// Runs a program from the PATH, and returns what it prints.
  static std::string outputOf(const std::string& command) {
    const Outcome outcome = spawn(split("/usr/bin/env " + command));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }

  static Words filesIn(const std::string& folder) {
    Words names;
    for (const auto& entry : std::filesystem::directory_iterator(folder))
      names.push_back(entry.path().filename());
    std::ranges::sort(names);
    return names;
  }

  static bool same(const std::string& one, const std::string& other) {
    return readFile(one) == readFile(other);
  }
};

}  // namespace weft::test
