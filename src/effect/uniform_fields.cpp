#include "uniform_fields.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace weft::effect {
namespace {

using Input = UniformField::Input;

struct StandardInput {
  std::string_view name;
  Input input;
  std::size_t fewestNumbers;
  std::size_t mostNumbers;
};

constexpr StandardInput standardInputs[] = {{"time", Input::Time, 1, 1},
                                            {"frame", Input::Frame, 1, 1},
                                            {"resolution", Input::Resolution, 2, 3},
                                            {"mouse", Input::Mouse, 2, 4}};

/// The one that the last part of a dotted path names, if any.
const StandardInput* standardInputAt(std::string_view path) {
  path.remove_prefix(path.rfind('.') + 1);
  const auto* found = std::ranges::find(standardInputs, path, &StandardInput::name);
  return found != std::end(standardInputs) ? found : nullptr;
}

Input inputFor(const UniformField& field) {
  const StandardInput* standard = standardInputAt(field.name);
  const bool fits = standard != nullptr && field.count() >= standard->fewestNumbers &&
                    field.count() <= standard->mostNumbers;
  return fits ? standard->input : Input::None;
}

/// 'f', 'i' or 'u'; 0 if the type is made of structs.
char scalarOf(std::string_view type) {
  type.remove_prefix(type.rfind('<') + 1);
  type = type.substr(0, type.find_first_of(",>"));
  return type == "f32" || type == "i32" || type == "u32" ? type.front() : '\0';
}

/// A member with no known place cannot be filled in, and would silently stay zero.
void checkIsNoInput(const Slot& slot, const wgsl::Field& member) {
  if (standardInputAt(member.path) == nullptr) return;
  throw Error(ErrorCode::BindingMismatch,
              fmt::format("'{}.{}' follows an array whose length is an expression", slot.label(),
                          member.path),
              {.resource = slot.label(),
               .remedy = "put it before the array, or give the length as a number"});
}

/// The number nearest to `value` that the scalar type holds.
double representable(char scalar, double value) {
  constexpr double largest = std::numeric_limits<float>::max();
  if (scalar == 'f') return std::clamp(value, -largest, largest);
  if (std::isnan(value)) return 0;
  return scalar == 'u' ? std::clamp(std::floor(value), 0.0, 4294967295.0)
                       : std::clamp(std::floor(value), -2147483648.0, 2147483647.0);
}

}  // namespace

bool UniformField::answersTo(std::string_view wanted) const {
  return name.ends_with(wanted) &&
         (name.size() == wanted.size() || name[name.size() - wanted.size() - 1] == '.');
}

std::size_t UniformField::count() const {
  return threeRows ? divideUp(size, 16U) * 3 : size / 4;
}

void UniformField::check(std::span<const double> numbers) const {
  const auto refuse = [&](const std::string& fault) {
    return Error(ErrorCode::BindingMismatch,
                 fmt::format("uniform '{}' is {}, which {}", name, type, fault),
                 {.resource = name});
  };
  if (numbers.size() != count()) {
    throw refuse(
        fmt::format("takes {} number{}, not {}", count(), count() == 1 ? "" : "s", numbers.size()));
  }
  for (const double number : numbers) {
    const bool passes = scalar == 'f' && !std::isfinite(number);
    if (!passes && representable(scalar, number) != number)
      throw refuse(fmt::format("cannot hold {}", number));
  }
}

void UniformField::write(std::span<std::byte> block, std::span<const double> numbers) const {
  for (std::size_t index = 0; index < count(); ++index) {
    const double number = representable(scalar, numbers[index]);
    const auto bits = scalar == 'f' ? std::bit_cast<std::uint32_t>(static_cast<float>(number))
                                    : static_cast<std::uint32_t>(static_cast<std::int64_t>(number));
    const std::size_t word = threeRows ? index + index / 3 : index;
    std::memcpy(&block[offset + 4 * word], &bits, 4);
  }
}

void UniformField::fill(std::span<std::byte> block, const EffectInputs& inputs,
                        Size resolution) const {
  if (input == Input::None) return;
  dvec4 value(inputs.mouse);
  if (input == Input::Time) value.x = inputs.time;
  if (input == Input::Frame) value.x = inputs.frame;
  if (input == Input::Resolution) value = {resolution.width, resolution.height, 1, 0};
  write(block, std::array{value.x, value.y, value.z, value.w});
}

std::vector<UniformField> fieldsOf(std::span<const Slot> slots) {
  std::vector<UniformField> fields;
  for (std::size_t index = 0; index < slots.size(); ++index) {
    const Slot& slot = slots[index];
    if (!slot.variable) continue;
    for (const wgsl::Field& declared : slot.variable->fields) {
      const std::string& type = declared.type;
      if (declared.size == 0 && slot.inferred && slot.used) checkIsNoInput(slot, declared);
      if (declared.size == 0 || scalarOf(type) == 0) continue;
      UniformField& field = fields.emplace_back(
          UniformField{.name = slot.label() + (declared.path.empty() ? "" : ".") + declared.path,
                       .type = type,
                       .slot = index,
                       .offset = declared.offset,
                       .size = declared.size,
                       .scalar = scalarOf(type),
                       .threeRows = type.find("3<") != std::string::npos});
      if (slot.inferred) field.input = inputFor(field);
    }
  }
  return fields;
}

UniformField& fieldFor(std::span<UniformField> fields, std::string_view name) {
  std::vector<UniformField*> matches;
  for (UniformField& field : fields) {
    if (field.name == name) return field;
    if (field.answersTo(name)) matches.push_back(&field);
  }
  if (matches.size() == 1) return *matches.front();
  if (!matches.empty()) {
    throw Error(ErrorCode::UnknownBinding,
                fmt::format("'{}' could be '{}' or '{}'", name, matches[0]->name, matches[1]->name),
                {.resource = std::string(name), .remedy = "give the whole name"});
  }
  std::vector<std::string> known;
  for (const UniformField& field : fields) known.push_back(field.name);
  throw unknownName("uniform", name, known);
}

}  // namespace weft::effect
