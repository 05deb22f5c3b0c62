#pragma once

#include <map>
#include <span>
#include <vector>

#include "gltf/document.hpp"

namespace weft::gltf {

enum class Component : std::uint16_t {
  Byte = 5120,
  UnsignedByte = 5121,
  Short = 5122,
  UnsignedShort = 5123,
  UnsignedInt = 5125,
  Float = 5126,
};

/// Elements that are known to lie within `data`, whatever form the file stored them in.
struct Accessor {
  Json json;
  Component component = Component::Float;
  std::size_t components = 1;
  bool normalized = false;
  std::size_t count = 0;
  Bytes data{};
  std::size_t stride = 0;

  /// An entry of `accessors`, without its data.
  static Accessor describe(const Json& json);

  [[nodiscard]] std::size_t elementBytes() const;

  /// Fills `out` with `width` finite floats for each element, or for each in `selection` if it is
  /// not empty. RGB may be read as RGBA, which leaves alpha as it was.
  void readFloats(void* out, std::size_t width, std::span<const std::uint32_t> selection) const;
  [[nodiscard]] std::vector<std::uint32_t> readIndices() const;
};

/// A document's accessors. A sparse one is expanded once.
class Accessors {
 public:
  explicit Accessors(Document& document) : document_(&document) {}

  /// The one that `reference` gives the index of.
  const Accessor& operator[](const Json& reference);

  /// As floats, glm vectors or mat4. See Accessor::readFloats().
  template <class T>
  std::vector<T> read(const Accessor& accessor, std::span<const std::uint32_t> selection = {}) {
    const std::size_t count = selection.empty() ? accessor.count : selection.size();
    document_->spend(count * sizeof(T), accessor.json);
    std::vector<T> values(count, T(1));
    constexpr std::size_t floatBytes = sizeof(float);
    accessor.readFloats(values.data(), sizeof(T) / floatBytes, selection);
    return values;
  }

 private:
  void locate(Accessor& accessor);
  void expand(Accessor& accessor);

  Document* document_;
  std::map<std::size_t, Accessor> accessors_;
};

/// A primitive's vertices by attribute name, and its indices if it has any.
struct PrimitiveData {
  std::map<std::string_view, Accessor> attributes{};
  std::optional<Accessor> indices{};
};

/// The part of a primitive that its KHR_draco_mesh_compression holds.
PrimitiveData decodeDraco(Document& document, const Json& primitive, const Json& extension);

}  // namespace weft::gltf
