#include "json_tree.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>
#include <weft/core/error.hpp>

namespace weft::io {
namespace {

constexpr std::size_t maxDepth = 128;
/// An object with more members is sorted, so that no search is long.
constexpr std::size_t mostUnsorted = 16;

Error syntaxError(std::string_view text, std::size_t offset, std::string_view report) {
  // Drop the library's own prefix and position, and its echo of what may be binary data.
  std::string_view cause = report.substr(0, report.find("; last read"));
  cause.remove_prefix(cause.find(" - ") + 3);
  const char* remedy = "";
  if (cause == "invalid literal") remedy = "JSON has no comments, NaN or unquoted words";
  if (cause.starts_with("invalid") && offset < 2) {
    remedy = "it must be JSON in UTF-8, without comments";
  }
  return {ErrorCode::FileMalformed,
          fmt::format("invalid JSON: {}", cause),
          {.line = lineAt(text, offset), .remedy = remedy}};
}

/// Gathers the values of the containers that are open, and stores each container's as it closes.
class Builder final : public nlohmann::json::json_sax_t {
 public:
  Builder(std::string_view text, std::pmr::memory_resource& memory)
      : text_(text), memory_(&memory) {}

  JsonValue build() {
    nlohmann::json::sax_parse(text_, this);
    return pending_.front();
  }

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(std::int64_t value) override { return add(static_cast<double>(value)); }
  bool number_unsigned(std::uint64_t value) override { return add(static_cast<double>(value)); }
  bool number_float(double value, const std::string&) override { return add(value); }
  bool string(std::string& text) override { return add(keep(text)); }
  bool binary(binary_t&) override { return add(nullptr); }
  bool key(std::string& name) override {
    key_ = keep(name);
    return true;
  }
  bool start_array(std::size_t) override { return open(); }
  bool start_object(std::size_t) override { return open(); }
  bool end_array() override { return close<JsonValue::Array>(); }
  bool end_object() override {
    if (children().size() > mostUnsorted) std::ranges::stable_sort(children(), {}, &JsonValue::key);
    return close<JsonValue::Object>();
  }
  bool parse_error(std::size_t read, const std::string& token,
                   const nlohmann::json::exception& error) override {
    if (dynamic_cast<const nlohmann::json::out_of_range*>(&error) == nullptr) {
      throw syntaxError(text_, read - 1, error.what());
    }
    throw Error(ErrorCode::FileMalformed, fmt::format("the number {:.40} is too large", token),
                {.line = lineAt(text_, read - 1)});
  }

 private:
  template <class T>
  bool add(T content) {
    pending_.push_back({std::exchange(key_, {}), content});
    return true;
  }

  bool open() {
    if (starts_.size() == maxDepth) {
      throw Error(ErrorCode::LimitExceeded, fmt::format("JSON nests more than {} deep", maxDepth));
    }
    add(nullptr);
    starts_.push_back(pending_.size());
    return true;
  }

  template <class Container>
  bool close() {
    const Container container{keep<JsonValue>(children())};
    pending_.resize(starts_.back());
    starts_.pop_back();
    pending_.back().content = container;
    return true;
  }

  std::span<JsonValue> children() { return std::span(pending_).subspan(starts_.back()); }

  template <class T>
  std::span<const T> keep(std::span<const T> values) {
    T* copy = std::pmr::polymorphic_allocator<T>(memory_).allocate(values.size());
    std::uninitialized_copy(values.begin(), values.end(), copy);
    return {copy, values.size()};
  }

  std::string_view keep(const std::string& text) { return {keep<char>(text).data(), text.size()}; }

  std::string_view text_;
  std::pmr::memory_resource* memory_;
  std::vector<JsonValue> pending_;
  std::vector<std::size_t> starts_;
  std::string_view key_;
};

}  // namespace

const JsonValue* JsonValue::Object::find(std::string_view name) const {
  if (members.size() > mostUnsorted) {
    const auto named = std::ranges::equal_range(members, name, {}, &JsonValue::key);
    return named.empty() ? nullptr : &named.back();
  }
  const auto found = std::ranges::find(members.rbegin(), members.rend(), name, &JsonValue::key);
  return found == members.rend() ? nullptr : &*found;
}

JsonTree::JsonTree(std::string_view text) : root_(Builder(text, memory_).build()) {
  if (!std::holds_alternative<JsonValue::Object>(root_.content)) {
    throw Error(ErrorCode::FileMalformed, "expected a JSON object", {.line = 1});
  }
}

std::uint32_t lineAt(std::string_view text, std::size_t offset) {
  return 1 + static_cast<std::uint32_t>(std::ranges::count(text.substr(0, offset), '\n'));
}

}  // namespace weft::io
