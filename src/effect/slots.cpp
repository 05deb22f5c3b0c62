#include "slots.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <weft/core/text.hpp>

namespace weft::effect {
namespace {

using Kind = EffectBinding::Kind;
using SampleType = EffectBinding::SampleType;
using SamplerType = EffectBinding::SamplerType;
using Visibility = EffectBinding::Visibility;

std::string_view nameOf(Kind kind) {
  return std::array{"uniform", "texture", "sampler"}.at(static_cast<std::size_t>(kind));
}

Error mismatch(const Slot& slot, std::string_view fault, std::string remedy = {}) {
  return {ErrorCode::BindingMismatch,
          fmt::format("{} '{}' {}", nameOf(slot.layout.kind), slot.label(), fault),
          {.resource = slot.label(), .remedy = std::move(remedy)}};
}

/// None for storage, which only a frame can bind.
std::optional<EffectBinding> layoutOf(const wgsl::Resource& variable) {
  EffectBinding layout{.name = variable.name, .binding = variable.binding.value_or(0)};
  if (variable.kind == wgsl::ResourceKind::Texture) {
    layout.kind = Kind::Texture;
    layout.textureSampleType = SampleType::Depth;
    if (!variable.arguments.empty()) {
      layout.textureSampleType =
          variable.arguments[0] == "f32" ? SampleType::UnfilterableFloat : SampleType::Uint;
    }
  } else if (variable.kind == wgsl::ResourceKind::Sampler) {
    layout.kind = Kind::Sampler;
    if (variable.type != "sampler") layout.samplerType = SamplerType::Comparison;
  } else if (variable.kind != wgsl::ResourceKind::Uniform) {
    return std::nullopt;
  }
  return layout;
}

std::vector<Slot> explicitSlots(std::span<const EffectBinding> layout) {
  std::vector<Slot> slots;
  for (const EffectBinding& entry : layout) {
    for (const Slot& earlier : slots) {
      const bool sameName = !entry.name.empty() && entry.name == earlier.layout.name;
      if (!sameName && entry.binding != earlier.layout.binding) continue;
      throw Error(ErrorCode::DuplicateBinding,
                  sameName ? fmt::format("the layout has two bindings named '{}'", entry.name)
                           : fmt::format("the layout has binding {} twice", entry.binding),
                  {.resource = entry.name});
    }
    slots.push_back({entry});
  }
  return slots;
}

void checkAgreement(const Slot& slot, const EffectBinding& declared, bool inVertex,
                    bool inFragment) {
  const EffectBinding& given = slot.layout;
  const SampleType sampleType = given.textureSampleType == SampleType::Float
                                    ? SampleType::UnfilterableFloat
                                    : given.textureSampleType;
  const bool compares = given.samplerType == SamplerType::Comparison;
  if (given.kind != declared.kind ||
      (given.kind == Kind::Texture && sampleType != declared.textureSampleType) ||
      (given.kind == Kind::Sampler &&
       compares != (declared.samplerType == SamplerType::Comparison))) {
    throw mismatch(slot, fmt::format("differs in type from the shader's {} '{}'",
                                     nameOf(declared.kind), declared.name));
  }
  if ((inVertex && given.visibility == Visibility::Fragment) ||
      (inFragment && given.visibility == Visibility::Vertex)) {
    throw mismatch(slot, "is used by a stage that it is not visible to", "widen its visibility");
  }
}

/// In an inferred layout, `noiseSampler` goes with the texture `noise`.
std::optional<std::size_t> textureFor(const Slot& sampler, std::vector<Slot>& slots) {
  if (const std::optional<BindingKey>& key = sampler.layout.textureBinding) {
    return &slotFor(slots, Kind::Texture, *key) - slots.data();
  }
  std::optional<std::size_t> first;
  for (std::size_t index = 0; index < slots.size(); ++index) {
    const EffectBinding& layout = slots[index].layout;
    if (layout.kind != Kind::Texture) continue;
    if (sampler.inferred && sampler.layout.name == layout.name + "Sampler") return index;
    if (!first) first = index;
  }
  if (!first && !sampler.inferred) throw mismatch(sampler, "has no texture to go with");
  return first;
}

void addVariable(std::vector<Slot>& slots, const EffectShader& shader, std::uint32_t index,
                 bool hasLayout) {
  const wgsl::Resource& variable = shader.resources[index];
  const std::optional<EffectBinding> declared = layoutOf(variable);
  if (!declared) return;
  const bool inVertex = std::ranges::count(shader.vertexEntry.resources, index) != 0;
  const bool inFragment = std::ranges::count(shader.fragmentEntry.resources, index) != 0;
  const bool used = inVertex || inFragment;
  const bool governed = hasLayout && variable.group == 0;
  const auto given = std::ranges::find_if(slots, [&](const Slot& slot) {
    return governed && !slot.inferred && slot.layout.binding == declared->binding;
  });
  if (given != slots.end() && used) {
    given->variable = variable;
    given->used = true;
    checkAgreement(*given, *declared, inVertex, inFragment);
  } else if (given != slots.end()) {
    if (!given->variable && given->layout.kind == declared->kind) given->variable = variable;
  } else if (!governed || declared->kind == Kind::Sampler) {
    slots.push_back({.layout = *declared, .inferred = true, .variable = variable, .used = used});
  } else if (used) {
    throw Error(ErrorCode::UnknownBinding,
                fmt::format("the shader uses '{}', and the layout has no binding {}", variable.name,
                            declared->binding),
                {.resource = variable.name, .remedy = "add it, or give no layout"});
  }
}

}  // namespace

std::string Slot::label() const {
  if (!layout.name.empty()) return layout.name;
  return variable ? variable->name : std::to_string(layout.binding);
}

std::vector<Slot> slotsFor(const EffectShader& shader, std::span<const EffectBinding> layout) {
  std::vector<Slot> slots = explicitSlots(layout);
  for (std::uint32_t index = 0; index < shader.resources.size(); ++index) {
    addVariable(slots, shader, index, !layout.empty());
  }
  std::ranges::sort(slots, {}, [](const Slot& slot) {
    return std::pair(slot.variable ? slot.variable->group.value_or(0) : 0, slot.layout.binding);
  });
  for (Slot& slot : slots) {
    if (slot.layout.kind == Kind::Sampler) slot.paired = textureFor(slot, slots);
    if (slot.layout.kind != Kind::Uniform) continue;
    slot.uniform = {slot.label(), slot.variable ? &*slot.variable : nullptr,
                    slot.layout.uniformByteLength};
  }
  return slots;
}

const Slot* findSlot(std::span<const Slot> slots, Kind kind, const BindingKey& key) {
  const auto found = std::ranges::find_if(slots, [&](const Slot& slot) {
    return slot.layout.kind == kind &&
           (key.number ? slot.layout.binding == *key.number : slot.label() == key.name);
  });
  return found != slots.end() ? &*found : nullptr;
}

Slot& slotFor(std::span<Slot> slots, Kind kind, const BindingKey& key) {
  if (const Slot* found = findSlot(slots, kind, key)) return slots[found - slots.data()];
  std::vector<std::string> known;
  for (const Slot& slot : slots) {
    if (slot.layout.kind == kind) known.push_back(slot.label());
  }
  throw unknownName(nameOf(kind), key.number ? std::to_string(*key.number) : key.name, known);
}

Error unknownName(std::string_view what, std::string_view name,
                  std::span<const std::string> known) {
  const std::vector<std::string_view> names(known.begin(), known.end());
  return {ErrorCode::UnknownBinding,
          fmt::format("the effect has no {} '{}'", what, name),
          {.resource = std::string(name),
           .remedy = "it has " + (names.empty() ? "none" : listOf(names))}};
}

void checkFormat(const Slot& slot, const Texture& texture) {
  const FormatInfo& format = infoOf(texture.format());
  const SampleType type = slot.layout.textureSampleType;
  bool fits = (type == SampleType::Uint) == (format.kind == TexelKind::Uint);
  if (type == SampleType::Depth) fits = format.kind == TexelKind::Depth;
  if (type == SampleType::Float) fits = texture.device().canFilter(texture.format());
  if (!fits) {
    throw mismatch(slot, fmt::format("cannot take the format {}", format.name),
                   "match its WGSL type and its textureSampleType to the texture");
  }
}

}  // namespace weft::effect
