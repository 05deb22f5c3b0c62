#include "json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace weft::io {
namespace {

constexpr double maxWhole = 0x1p40;

/// Null if `value` is absent, or holds something else.
template <class T>
const T* held(const JsonValue* value) {
  return value != nullptr ? std::get_if<T>(&value->content) : nullptr;
}

/// Puts the steps from `value` down to `target` in front of `path`, if there are any.
bool findPath(const JsonValue& value, const JsonValue* target, std::string& path) {
  if (&value == target) return true;
  const auto leadsThere = [&](const JsonValue& child) { return findPath(child, target, path); };
  if (const auto* array = held<JsonValue::Array>(&value)) {
    const auto item = std::ranges::find_if(array->items, leadsThere);
    if (item == array->items.end()) return false;
    path.insert(0, fmt::format("[{}]", item - array->items.begin()));
    return true;
  }
  const auto* object = held<JsonValue::Object>(&value);
  if (object == nullptr) return false;
  const auto member = std::ranges::find_if(object->members, leadsThere);
  if (member == object->members.end()) return false;
  path.insert(0, fmt::format(".{}", member->key));
  return true;
}

std::string pathTo(const JsonValue* target, const JsonValue* root) {
  std::string path;
  findPath(*root, target, path);
  return path.erase(0, 1);
}

}  // namespace

Json Json::operator[](std::string_view key) const {
  if (value_ == nullptr) return *this;
  const auto* object = held<JsonValue::Object>(value_);
  if (object == nullptr) failToBe("an object");
  const JsonValue* found = object->find(key);
  Json member = *this;
  member.value_ = held<std::nullptr_t>(found) != nullptr ? nullptr : found;
  member.parent_ = value_;
  member.key_ = key;
  return member;
}

std::vector<std::string_view> Json::keys() const {
  const auto* object = held<JsonValue::Object>(value_);
  if (object == nullptr) failToBe("an object");
  std::vector<std::string_view> keys(object->members.size());
  std::ranges::transform(object->members, keys.begin(), &JsonValue::key);
  std::ranges::sort(keys);
  return keys;
}

std::size_t Json::size() const {
  if (value_ == nullptr) return 0;
  const auto* array = held<JsonValue::Array>(value_);
  if (array == nullptr) failToBe("an array");
  return array->items.size();
}

Json Json::at(std::size_t index) const {
  if (index >= size()) failToBe("a longer array");
  Json item = *this;
  item.value_ = &held<JsonValue::Array>(value_)->items[index];
  return item;
}

std::vector<Json> Json::items() const {
  std::vector<Json> items;
  items.reserve(size());
  for (std::size_t index = 0; index < size(); ++index) items.push_back(at(index));
  return items;
}

std::size_t Json::indexInto(const Json& array) const {
  const std::uint64_t index = whole();
  if (index >= array.size()) {
    fail(fmt::format("is {}, but the length of {} is {}", index, array.path(), array.size()));
  }
  return index;
}

double Json::number() const {
  const auto* number = held<double>(value_);
  if (number == nullptr) failToBe("a number");
  if (!std::isfinite(static_cast<float>(*number))) failToBe("a number that fits a 32-bit float");
  return *number;
}

std::uint64_t Json::whole() const {
  const double value = number();
  if (value < 0 || value > maxWhole || value != std::floor(value)) {
    failToBe("a whole number from 0 to 2^40");
  }
  return static_cast<std::uint64_t>(value);
}

std::string_view Json::text() const {
  const auto* text = held<std::string_view>(value_);
  if (text == nullptr) failToBe("a string");
  return *text;
}

bool Json::flag() const {
  if (value_ == nullptr) return false;
  const auto* flag = held<bool>(value_);
  if (flag == nullptr) failToBe("true or false");
  return *flag;
}

void Json::requireNumbers(std::size_t count) const {
  if (size() != count) fail(fmt::format("must have {} numbers, not {}", count, size()));
}

std::string Json::path() const {
  if (value_ != nullptr) return pathTo(value_, root_);
  const std::string parent = pathTo(parent_, root_);
  return fmt::format("{}{}{}", parent, parent.empty() ? "" : ".", key_);
}

void Json::fail(std::string_view problem, ErrorCode code) const {
  throw Error(code, fmt::format("{} {}", path(), problem));
}

void Json::fail(const Error& inner) const {
  const std::string& file = inner.context().file;
  throw Error(inner.code(),
              fmt::format("{}: {}{}{}", path(), file, file.empty() ? "" : ": ", inner.cause()),
              {.remedy = inner.context().remedy});
}

void Json::failToBe(std::string_view kind) const {
  fail(value_ != nullptr ? fmt::format("must be {}", kind) : "is missing");
}

}  // namespace weft::io
