#pragma once

#include <optional>
#include <span>
#include <vector>

#include "gltf/budget.hpp"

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

  /// As floats, glm vectors or mat4. See readFloats().
  template <class T>
  [[nodiscard]] std::vector<T> read(std::span<const std::uint32_t> selection = {}) const {
    std::vector<T> values(selection.empty() ? count : selection.size(), T(1));
    constexpr std::size_t floatBytes = sizeof(float);
    readFloats(values.data(), sizeof(T) / floatBytes, selection);
    return values;
  }
};

/// A document's accessors. A sparse one is expanded once.
class Accessors {
 public:
  Accessors(Document& document, Budget& budget);

  /// Describes the one that `reference` gives the index of. The first time, it reads the files that
  /// hold it, and spends the budget on decompressing and expanding it.
  const Accessor& plan(const Json& reference);
  /// The same for a buffer view.
  void planView(const Json& reference);

  /// With its data.
  const Accessor& operator[](const Json& reference);

 private:
  void locate(Accessor& accessor);
  void expand(Accessor& accessor);

  Document* document_;
  Budget* budget_;
  std::vector<std::optional<Accessor>> accessors_;
  std::vector<bool> hasData_;
  std::vector<bool> plannedViews_;
};

}  // namespace weft::gltf
