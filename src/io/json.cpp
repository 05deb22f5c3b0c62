#include "json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace weft::io {
namespace {

constexpr int maxDepth = 128;
constexpr double maxWhole = 0x1p40;

/// Done ahead of the parser, which would spend some hundred bytes on each bracket.
void checkDepth(std::string_view text) {
  std::int64_t depth = 0;
  bool quoted = false;
  for (std::size_t offset = 0; offset < text.size(); ++offset) {
    const char letter = text[offset];
    if (letter == '\\') ++offset;
    if (letter == '"') quoted = !quoted;
    if (quoted) continue;
    if (letter == ']' || letter == '}') --depth;
    if ((letter == '[' || letter == '{') && ++depth > maxDepth) {
      throw Error(ErrorCode::LimitExceeded, fmt::format("JSON nests more than {} deep", maxDepth),
                  {.line = lineAt(text, offset)});
    }
  }
}

nlohmann::json parse(std::string_view text) {
  try {
    return nlohmann::json::parse(text);
  } catch (const nlohmann::json::parse_error& error) {
    // Drop the library's own prefix and position, and its echo of what may be binary data.
    std::string_view cause = error.what();
    cause = cause.substr(0, cause.find("; last read"));
    cause.remove_prefix(cause.find(" - ") + 3);
    const char* remedy = "";
    if (cause == "invalid literal") remedy = "JSON has no comments, NaN or unquoted words";
    if (cause.starts_with("invalid") && error.byte <= 2)
      remedy = "it must be JSON in UTF-8, without comments";
    throw Error(ErrorCode::FileMalformed, fmt::format("invalid JSON: {}", cause),
                {.line = lineAt(text, error.byte - 1), .remedy = remedy});
  } catch (const nlohmann::json::out_of_range& error) {
    // This exception has no position, but ends with the number in quotes.
    std::string_view number = error.what();
    number.remove_prefix(number.find('\'') + 1);
    number.remove_suffix(1);
    throw Error(ErrorCode::FileMalformed, fmt::format("the number {:.40} is too large", number),
                {.line = lineAt(text, text.find(number))});
  }
}

std::string joined(const std::string& path, std::string_view key) {
  return path.empty() ? std::string(key) : fmt::format("{}.{}", path, key);
}

/// Puts the steps from `value` down to `target` in front of `path`, if there are any.
bool findPath(const nlohmann::json& value, const nlohmann::json* target, std::string& path) {
  if (&value == target) return true;
  if (!value.is_structured()) return false;
  for (auto child = value.begin(); child != value.end(); ++child) {
    if (!findPath(*child, target, path)) continue;
    path.insert(0,
                value.is_array() ? fmt::format("[{}]", child - value.begin()) : '.' + child.key());
    return true;
  }
  return false;
}

std::string pathTo(const nlohmann::json* target, const nlohmann::json* root) {
  std::string path;
  findPath(*root, target, path);
  return path.erase(0, 1);
}

}  // namespace

Json Json::operator[](std::string_view key) const {
  if (value_ == nullptr) return *this;
  if (!value_->is_object()) failToBe("an object");
  const auto found = value_->find(key);
  Json member = *this;
  member.value_ = found == value_->end() || found->is_null() ? nullptr : &*found;
  member.parent_ = value_;
  member.key_ = key;
  return member;
}

std::vector<std::string_view> Json::keys() const {
  if (value_ == nullptr || !value_->is_object()) failToBe("an object");
  std::vector<std::string_view> keys;
  for (auto member = value_->begin(); member != value_->end(); ++member) {
    keys.emplace_back(member.key());
  }
  return keys;
}

std::size_t Json::size() const {
  if (value_ == nullptr) return 0;
  if (!value_->is_array()) failToBe("an array");
  return value_->size();
}

Json Json::at(std::size_t index) const {
  if (index >= size()) failToBe("a longer array");
  Json item = *this;
  item.value_ = &(*value_)[index];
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
  if (value_ == nullptr || !value_->is_number()) failToBe("a number");
  const auto number = value_->get<double>();
  if (!std::isfinite(static_cast<float>(number))) failToBe("a number that fits a 32-bit float");
  return number;
}

std::uint64_t Json::whole() const {
  const double value = number();
  if (value < 0 || value > maxWhole || value != std::floor(value)) {
    failToBe("a whole number from 0 to 2^40");
  }
  return static_cast<std::uint64_t>(value);
}

std::string_view Json::text() const {
  if (value_ == nullptr || !value_->is_string()) failToBe("a string");
  return value_->get_ref<const std::string&>();
}

bool Json::flag() const {
  if (value_ == nullptr) return false;
  if (!value_->is_boolean()) failToBe("true or false");
  return value_->get<bool>();
}

std::vector<double> Json::numbers(std::size_t count) const {
  if (size() != count) fail(fmt::format("must have {} numbers, not {}", count, size()));
  std::vector<double> numbers(count);
  for (std::size_t index = 0; index < count; ++index) numbers[index] = at(index).number();
  return numbers;
}

std::string Json::path() const {
  return value_ != nullptr ? pathTo(value_, root_) : joined(pathTo(parent_, root_), key_);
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

std::shared_ptr<const nlohmann::json> parseJsonObject(std::string_view text) {
  checkDepth(text);
  auto root = std::make_shared<nlohmann::json>(parse(text));
  if (!root->is_object()) {
    throw Error(ErrorCode::FileMalformed, "expected a JSON object", {.line = 1});
  }
  return root;
}

std::uint32_t lineAt(std::string_view text, std::size_t offset) {
  return 1 + static_cast<std::uint32_t>(std::ranges::count(text.substr(0, offset), '\n'));
}

}  // namespace weft::io
