#include "gltf/accessors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

namespace weft::gltf {
namespace {

constexpr std::uint64_t maxCount = std::numeric_limits<std::int32_t>::max();
constexpr std::uint64_t maxStride = 252;

/// Calls `action` with a value of the component's C++ type.
template <class Action>
auto withType(Component component, const Action& action) {
  switch (component) {
    case Component::Byte:
      return action(std::int8_t{});
    case Component::UnsignedByte:
      return action(std::uint8_t{});
    case Component::Short:
      return action(std::int16_t{});
    case Component::UnsignedShort:
      return action(std::uint16_t{});
    case Component::UnsignedInt:
      return action(std::uint32_t{});
    default:
      return action(float{});
  }
}

Component componentOf(const Json& type) {
  const std::uint64_t code = type.whole();
  if (code < 5120 || code > 5126 || code == 5124) type.fail("is not a component type of glTF");
  return static_cast<Component>(code);
}

/// Nothing in a scene refers to MAT2 or MAT3.
std::size_t componentsOf(const Json& type) {
  const std::string_view name = type.text();
  if (name == "SCALAR") return 1;
  if (name == "VEC2") return 2;
  if (name == "VEC3") return 3;
  if (name == "VEC4") return 4;
  if (name == "MAT4") return 16;
  type.fail("must be SCALAR, VEC2, VEC3, VEC4 or MAT4");
}

std::size_t countOf(const Json& count) {
  if (count.whole() > maxCount) {
    count.fail(fmt::format("is past the limit of {}", maxCount), ErrorCode::LimitExceeded);
  }
  return count.whole();
}

template <class T>
float toFloat(T stored, bool normalized) {
  const auto value = static_cast<float>(stored);
  if (std::is_floating_point_v<T> || !normalized) return value;
  return std::max(value / static_cast<float>(std::numeric_limits<T>::max()), -1.0F);
}

}  // namespace

Accessor Accessor::describe(const Json& json) {
  return {.json = json,
          .component = componentOf(json["componentType"]),
          .components = componentsOf(json["type"]),
          .normalized = json["normalized"].flag(),
          .count = countOf(json["count"])};
}

std::size_t Accessor::elementBytes() const {
  return components * withType(component, [](auto type) { return sizeof type; });
}

void Accessor::readFloats(void* out, std::size_t width,
                          std::span<const std::uint32_t> selection) const {
  if (components != width && (components != 3 || width != 4)) {
    json.fail(fmt::format("has {} components where {} are needed", components, width));
  }
  const std::size_t length = selection.empty() ? count : selection.size();
  auto* values = static_cast<float*>(out);
  const auto elementAt = [&](std::size_t index) {
    return selection.empty() ? index : selection[index];
  };
  if (component == Component::Float && selection.empty() && stride == width * sizeof(float) &&
      components == width) {
    data.copy(static_cast<char*>(out), length * stride);
  } else {
    withType(component, [&]<class T>(T /*type*/) {
      for (std::size_t index = 0; index < length; ++index) {
        const std::size_t start = elementAt(index) * stride;
        for (std::size_t axis = 0; axis < components; ++axis) {
          values[index * width + axis] =
              toFloat(io::valueAt<T>(data, start + axis * sizeof(T)), normalized);
        }
      }
    });
  }
  const float* bad = std::find_if_not(values, values + length * width,
                                      [](float value) { return std::isfinite(value); });
  if (bad == values + length * width) return;
  json.fail(fmt::format("holds a number that is not finite, in element {}",
                        elementAt(static_cast<std::size_t>(bad - values) / width)));
}

std::vector<std::uint32_t> Accessor::readIndices() const {
  return withType(component, [&]<class T>(T /*type*/) {
    if (components != 1 || !std::is_unsigned_v<T>) json.fail("must hold unsigned scalars");
    std::vector<std::uint32_t> indices(count);
    if constexpr (std::is_unsigned_v<T>) {
      for (std::size_t at = 0; at < count; ++at) indices[at] = io::valueAt<T>(data, at * stride);
    }
    return indices;
  });
}

Accessors::Accessors(Document& document, Budget& budget)
    : document_(&document),
      budget_(&budget),
      accessors_(document["accessors"].size()),
      hasData_(accessors_.size()),
      plannedViews_(document["bufferViews"].size()) {}

const Accessor& Accessors::plan(const Json& reference) {
  const Json all = (*document_)["accessors"];
  std::optional<Accessor>& accessor = accessors_[reference.indexInto(all)];
  if (accessor) return *accessor;

  const Json json = reference.itemOf(all);
  const Json sparse = json["sparse"];
  accessor = Accessor::describe(json);
  for (const Json& holder : {json, sparse["indices"], sparse["values"]}) {
    if (holder["bufferView"]) planView(holder["bufferView"]);
  }
  if (!json["bufferView"] || sparse) {
    budget_->spend(accessor->count, accessor->elementBytes(), json);
  } else if (const Json view = json["bufferView"].itemOf((*document_)["bufferViews"]);
             !view.extension("EXT_meshopt_compression")) {
    // This is free, and a count that is simply wrong should not be called too large.
    locate(*accessor);
    hasData_[reference.whole()] = true;
  }
  return *accessor;
}

void Accessors::planView(const Json& reference) {
  const Json all = (*document_)["bufferViews"];
  const std::size_t index = reference.indexInto(all);
  if (plannedViews_[index]) return;
  plannedViews_[index] = true;
  const Json meshopt = all.at(index).extension("EXT_meshopt_compression");
  document_->bufferRange(meshopt ? meshopt : all.at(index));
  if (meshopt) budget_->spend(meshopt["count"].whole(), meshopt["byteStride"].whole(), meshopt);
}

const Accessor& Accessors::operator[](const Json& reference) {
  plan(reference);
  const std::size_t index = reference.whole();
  Accessor& accessor = *accessors_[index];
  if (hasData_[index]) return accessor;
  if (accessor.json["bufferView"]) locate(accessor);
  if (!accessor.json["bufferView"] || accessor.json["sparse"]) expand(accessor);
  hasData_[index] = true;
  return accessor;
}

void Accessors::locate(Accessor& accessor) {
  const Json view = accessor.json["bufferView"];
  const Json stride = view.itemOf((*document_)["bufferViews"])["byteStride"];
  const std::size_t element = accessor.elementBytes();
  accessor.stride = stride.whole(0) == 0 ? element : stride.whole();
  if (accessor.stride < element || accessor.stride > maxStride) {
    stride.fail(fmt::format("must be from {} to {}", element, maxStride));
  }
  const std::size_t length =
      accessor.count == 0 ? 0 : (accessor.count - 1) * accessor.stride + element;
  accessor.data = slice(document_->view(view), accessor.json, length);
}

/// Gives the accessor memory of its own: its view's elements or zeros, then the sparse ones.
void Accessors::expand(Accessor& accessor) {
  const std::size_t element = accessor.elementBytes();
  std::string& dense = document_->allocate(accessor.count * element);
  for (std::size_t index = 0; index < accessor.count && !accessor.data.empty(); ++index) {
    accessor.data.copy(&dense[index * element], element, index * accessor.stride);
  }
  accessor.data = dense;
  accessor.stride = element;

  const Json sparse = accessor.json["sparse"];
  if (!sparse) return;
  Accessor targets{.json = sparse["indices"],
                   .component = componentOf(sparse["indices"]["componentType"]),
                   .count = countOf(sparse["count"])};
  if (targets.count > accessor.count) sparse["count"].fail("is more than the accessor's count");
  locate(targets);
  const Bytes values = slice(document_->view(sparse["values"]["bufferView"]), sparse["values"],
                             targets.count * element);
  std::size_t from = 0;
  for (const std::uint32_t target : targets.readIndices()) {
    if (target >= accessor.count) {
      targets.json.fail(fmt::format("refers to element {} of {}", target, accessor.count));
    }
    from += values.copy(&dense[target * element], element, from);
  }
}

}  // namespace weft::gltf
