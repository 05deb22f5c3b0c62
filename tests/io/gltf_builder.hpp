#pragma once

#include <cstring>
#include <string>
#include <utility>
#include <vector>
#include <weft/io/gltf.hpp>

#include "support/assets.hpp"

namespace weft::test {

template <class T>
std::string bytesOf(const std::vector<T>& values) {
  std::string bytes(values.size() * sizeof(T), '\0');
  std::memcpy(bytes.data(), values.data(), bytes.size());
  return bytes;
}

/// A glTF file under construction. It starts as node 0 with mesh 0, whose triangle is accessor 0
/// over buffer view 0. Arguments are JSON text, and views and accessors are numbered as they come.
class Gltf {
 public:
  Gltf();

  /// Adds or replaces what a JSON pointer names; a last step of `-` appends to an array.
  Gltf& set(const std::string& pointer, const std::string& json);
  /// The same, below the triangle's primitive.
  Gltf& primitive(const std::string& pointer, const std::string& json) {
    return set("/meshes/0/primitives/0" + pointer, json);
  }
  /// These return the new index.
  std::string view(const std::string& bytes);
  std::string accessor(const std::string& type, int component, const std::string& bytes,
                       bool normalized = false);
  std::string floats(const std::string& type, const std::vector<float>& values) {
    return accessor(type, 5126, bytesOf(values));
  }
  /// Makes texture 0 show a PNG of one red pixel.
  Gltf& addTexture();

  /// The pointer of every value, arrays and objects included.
  [[nodiscard]] std::vector<std::string> pointers() const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string glb() const;
  /// Writes scene.glb into the folder, and loads it.
  Scene load(const GltfOptions& options = {}) {
    return loadGltf(folder.write("scene.glb", glb()), options);
  }

  std::string binary;
  TemporaryFolder folder;

 private:
  std::string json_;
  int views_ = 0;
  int accessors_ = 0;
};

inline const Geometry& geometryOf(const Scene& scene) {
  return *scene.mesh({0}).primitives.at(0).geometry;
}

/// Collects warnings for as long as it lives.
class Warnings {
 public:
  Warnings();
  Warnings(const Warnings&) = delete;
  Warnings& operator=(const Warnings&) = delete;
  ~Warnings();

  std::vector<std::string> lines;
};

}  // namespace weft::test
