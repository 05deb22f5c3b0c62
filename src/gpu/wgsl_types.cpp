#include "wgsl_types.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace weft::wgsl {
namespace {

// Declarations may refer to each other in circles, which the compiler then refuses.
constexpr int maxDepth = 16;
constexpr std::size_t maxSteps = std::size_t{1} << 20U;

/// A size of 0 stands for unknown.
struct Layout {
  std::string name;
  std::uint64_t size = 0;
  std::uint64_t alignment = 1;
};

Layout vectorOf(std::uint64_t count, const Layout& scalar) {
  return {fmt::format("vec{}<{}>", count, scalar.name), count * scalar.size,
          (count == 2 ? 2 : 4) * scalar.alignment};
}

class Measurer {
 public:
  Measurer(const Types& types, std::size_t& steps) : types_(types), steps_(steps) {}

  /// Appends the value and its members to `fields`, with offsets from the value's start.
  Layout measure(Tokens type, const std::string& path, std::vector<Field>& fields, int depth) {
    type = types_.resolve(type);
    const std::size_t self = fields.size();
    fields.push_back({.path = path});
    steps_ += 8 + type.size() + path.size() / 8;
    if (type.empty() || depth > maxDepth || steps_ > maxSteps) return {};

    const auto members = types_.structs.find(type.front());
    Layout layout = members == types_.structs.end()
                        ? measureBuiltIn(type, depth)
                        : measureStruct(members->second, path, fields, depth);
    if (layout.name.empty()) layout.name = type.front();
    if (layout.size > ~0U) layout.size = 0;
    fields[self].type = layout.name;
    fields[self].size = static_cast<std::uint32_t>(layout.size);
    return layout;
  }

 private:
  Layout measureAlone(Tokens type, int depth) {
    std::vector<Field> ignored;
    return measure(type, {}, ignored, depth + 1);
  }

  Layout measureBuiltIn(Tokens type, int depth) {
    const std::string_view name = type.front();
    if (name == "f32" || name == "i32" || name == "u32") return {std::string(name), 4, 4};
    if (name == "f16") return {"f16", 2, 2};

    const std::vector<Tokens> arguments = argumentsOf(type);
    // vec3f and the like name their scalar by a last letter.
    std::string_view suffixed = "f32";
    if (name.back() == 'h') suffixed = "f16";
    if (name.back() == 'i') suffixed = "i32";
    if (name.back() == 'u') suffixed = "u32";
    Layout element = measureAlone(arguments.empty() ? Tokens(&suffixed, 1) : arguments[0], depth);
    const auto digit = [&](std::size_t at) { return static_cast<std::uint64_t>(name[at]) & 0xFU; };
    if (name == "atomic") return element;
    if (name.starts_with("vec") && name.size() > 3) return vectorOf(digit(3), element);
    if (name.starts_with("mat") && name.size() > 5) {
      const Layout column = vectorOf(digit(5), element);
      return {fmt::format("mat{}x{}<{}>", digit(3), digit(5), element.name),
              digit(3) * column.alignment, column.alignment};
    }
    if (name != "array") return {};
    const std::uint32_t count = arguments.size() > 1 ? types_.integer(arguments[1]).value_or(0) : 0;
    return {count == 0 ? fmt::format("array<{}>", element.name)
                       : fmt::format("array<{},{}>", element.name, count),
            count * roundUp(element.size, element.alignment), element.alignment};
  }

  Layout measureStruct(Tokens body, const std::string& path, std::vector<Field>& fields,
                       int depth) {
    Layout whole;
    bool known = true;
    for (Cursor cursor(body); !cursor.done() && steps_ <= maxSteps;) {
      const std::vector<Attribute> attributes = takeAttributes(cursor);
      const std::string_view name = cursor.take();
      cursor.skip(":");
      const std::size_t first = fields.size();
      Layout member =
          measure(cursor.until(",", true),
                  fmt::format("{}{}{}", path, path.empty() ? "" : ".", name), fields, depth + 1);
      for (const Attribute& attribute : attributes) {
        const std::uint32_t value = types_.integer(attribute.arguments).value_or(0);
        if (attribute.name == "align") member.alignment = std::max(value, 1U);
        if (attribute.name == "size") member.size = value;
      }
      whole.size = roundUp(whole.size, member.alignment);
      for (Field& field : std::span(fields).subspan(first)) {
        field.offset += static_cast<std::uint32_t>(whole.size);
        if (!known) field.size = 0;
      }
      known = known && member.size != 0;
      whole.size += member.size;
      whole.alignment = std::max(whole.alignment, member.alignment);
    }
    whole.size = known && steps_ <= maxSteps ? roundUp(whole.size, whole.alignment) : 0;
    return whole;
  }

  const Types& types_;
  std::size_t& steps_;
};

Tokens follow(const std::map<std::string_view, Tokens>& names, Tokens tokens) {
  for (int step = 0; step < maxDepth && tokens.size() == 1; ++step) {
    const auto found = names.find(tokens.front());
    if (found == names.end()) break;
    tokens = found->second;
  }
  return tokens;
}

}  // namespace

Tokens Types::resolve(Tokens type) const {
  return follow(aliases, type);
}

std::optional<std::uint32_t> Types::integer(Tokens expression) const {
  expression = follow(constants, expression);
  if (expression.size() != 1) return std::nullopt;
  const bool hex = expression.front().starts_with("0x");
  const std::string_view digits = expression.front().substr(hex ? 2 : 0);
  std::uint32_t value = 0;
  const auto parsed =
      std::from_chars(digits.data(), digits.data() + digits.size(), value, hex ? 16 : 10);
  return parsed.ec == std::errc() ? std::optional(value) : std::nullopt;
}

std::vector<Field> Types::fieldsOf(Tokens type, std::size_t& steps) const {
  std::vector<Field> fields;
  Measurer(*this, steps).measure(type, {}, fields, 0);
  return fields;
}

std::vector<Tokens> argumentsOf(Tokens type) {
  std::vector<Tokens> arguments;
  Cursor outer(type);
  outer.take();
  if (!outer.skip("<")) return arguments;
  for (Cursor inner(outer.until(">", true)); !inner.done();)
    arguments.push_back(inner.until(",", true));
  return arguments;
}

}  // namespace weft::wgsl
