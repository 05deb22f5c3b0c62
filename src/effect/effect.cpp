#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <weft/effect/effect.hpp>

#include "uniform_fields.hpp"

namespace weft {

using Kind = EffectBinding::Kind;
using effect::Slot;
using effect::UniformField;

namespace effect {

struct EffectState {
  EffectState(Device owner, EffectDesc description)
      : device(std::move(owner)),
        desc(std::move(description)),
        compiled(device, desc.vertex, desc.fragment),
        filteringByHand(compiled.shader.define("EFFECT_FILTERS_BY_HAND")),
        slots(slotsFor(compiled, desc.bindings)),
        fields(fieldsOf(slots)) {
    if (desc.name.empty()) desc.name = desc.fragment.name();
  }

  Device device;
  EffectDesc desc;
  EffectShader compiled;
  Shader filteringByHand;  ///< For textures that the device cannot filter.
  std::vector<Slot> slots;
  std::vector<UniformField> fields;
  Format lastFormat = Format::RGBA16Float;  ///< Of the target that it last drew to.
};

}  // namespace effect

namespace {

/// Gives `next` what was set in `last`: members by name and type, and raw bytes where no member
/// can have moved.
void carryOver(effect::EffectState& last, effect::EffectState& next) {
  for (Slot& slot : next.slots) {
    const Slot* found = effect::findSlot(last.slots, slot.layout.kind, slot.label());
    if (found == nullptr) continue;
    Slot& old = last.slots[found - last.slots.data()];
    slot.isSet = old.isSet;
    slot.texture = old.texture;
    slot.sampler = old.sampler;
    if (slot.texture) checkFormat(slot, slot.texture);
    const bool sameSize = slot.uniform.bytes().size() == old.uniform.bytes().size();
    if (!slot.inferred && sameSize) slot.uniform.write(old.uniform.bytes());
  }
  for (UniformField& field : next.fields) {
    const auto old = std::ranges::find(last.fields, field.name, &UniformField::name);
    if (old == last.fields.end() || old->type != field.type) continue;
    field.input = old->input;
    std::ranges::copy(last.slots[old->slot].uniform.bytes().subspan(old->offset, old->size),
                      &next.slots[field.slot].uniform.bytes()[field.offset]);
  }
}

/// Some faults show only when a pipeline is made, such as an input that no vertex stage gives.
void checkLinks(const effect::EffectState& effect, Format format) {
  const RenderAttachment target{.texture = Texture::renderTarget(effect.device, {1, 1}, format)};
  Encoder encoder(effect.device);
  encoder.beginRender({&target, 1});
  encoder.setProgram(effect.compiled.shader, {.blend = effect.desc.blend});
}

/// What the slot samples in this draw; empty if nothing.
Texture textureOf(const Slot& slot, const Commands& commands) {
  return slot.texture || !slot.variable ? slot.texture : commands.boundTexture(slot.variable->name);
}

bool texturesCanFilter(const Slot& sampler, std::span<const Slot> slots, const Commands& commands) {
  if (!sampler.paired) return true;
  const auto filters = [&](const Slot& slot) {
    const Texture texture = textureOf(slot, commands);
    return !texture || commands.device().canFilter(texture.format());
  };
  const Slot& paired = slots[*sampler.paired];
  if (!filters(paired)) return false;
  if (!sampler.inferred || sampler.label() == paired.label() + "Sampler") return true;
  // A sampler that is named after no texture may be used with any.
  return std::ranges::all_of(slots, [&](const Slot& slot) {
    const bool isFloat =
        slot.layout.kind == Kind::Texture &&
        slot.layout.textureSampleType == EffectBinding::SampleType::UnfilterableFloat;
    return !slot.used || !isFloat || filters(slot);
  });
}

Sampler samplerOf(const Slot& slot, std::span<const Slot> slots, const Commands& commands) {
  using SamplerType = EffectBinding::SamplerType;
  Sampler sampler = slot.paired ? slots[*slot.paired].sampler : Effect::clamped;
  sampler.compare = slot.layout.samplerType == SamplerType::Comparison;
  const bool canFilter = sampler.compare || texturesCanFilter(slot, slots, commands);
  if (!canFilter || slot.layout.samplerType == SamplerType::NonFiltering) {
    sampler.magnify = sampler.minify = sampler.betweenMips = Filter::Nearest;
  }
  return sampler;
}

/// Weft's standard samplers and the view's uniforms are bound already. A uniform in another group
/// is the effect's own, even if the frame has one of that name.
bool takesFramesBinding(const Slot& slot, std::span<const Slot> slots, const Commands& commands) {
  constexpr std::uint32_t viewGroup = 1;
  if (!slot.inferred || slot.isSet || !commands.isBound(slot.variable->name)) return false;
  return slot.layout.kind == Kind::Sampler ? texturesCanFilter(slot, slots, commands)
                                           : slot.variable->group == viewGroup;
}

/// Returns whether it is a float texture that the device cannot filter.
bool bindTexture(const Slot& slot, Commands& commands) {
  if (slot.inferred && !slot.used) return false;
  const Texture texture = textureOf(slot, commands);
  if (!texture) {
    throw Error(ErrorCode::UnsetBinding,
                fmt::format("the effect's texture '{}' is not set", slot.label()),
                {.resource = slot.label(), .remedy = "give it one before drawing"});
  }
  if (!slot.texture) checkFormat(slot, texture);
  if (slot.used && slot.texture) commands.bind(slot.variable->name, texture);
  return infoOf(texture.format()).kind == TexelKind::Float &&
         !commands.device().canFilter(texture.format());
}

}  // namespace

Effect::Effect(const Device& device, EffectDesc desc)
    : state_(std::make_shared<effect::EffectState>(device, std::move(desc))) {}

const EffectDesc& Effect::desc() const {
  return state().desc;
}

void Effect::reload(const Shader& fragment) {
  effect::EffectState& self = state();
  EffectDesc desc = self.desc;
  desc.fragment = fragment;
  effect::EffectState next(self.device, std::move(desc));
  checkLinks(next, next.lastFormat = self.lastFormat);
  carryOver(self, next);
  self = std::move(next);
}

void Effect::setNumbers(std::string_view name, std::span<const double> numbers) {
  UniformField& field = effect::fieldFor(state().fields, name);
  field.check(numbers);
  Slot& slot = state().slots[field.slot];
  field.write(slot.uniform.bytes(), numbers);
  field.input = UniformField::Input::None;
  slot.isSet = true;
}

void Effect::setTyped(std::string_view name, const std::string& shape, std::string_view scalar,
                      std::span<const double> numbers) {
  const UniformField& field = effect::fieldFor(state().fields, name);
  const std::string type =
      shape.empty() ? std::string(scalar) : fmt::format("{}<{}>", shape, scalar);
  if (type != field.type) {
    throw Error(ErrorCode::BindingMismatch,
                fmt::format("uniform '{}' is {}, and was given {}", field.name, field.type, type),
                {.resource = field.name});
  }
  setNumbers(name, numbers);
}

void Effect::setUniforms(std::span<const std::byte> bytes) {
  const auto first = std::ranges::find(state().slots, Kind::Uniform,
                                       [](const Slot& slot) { return slot.layout.kind; });
  if (first == state().slots.end())
    throw Error(ErrorCode::UnknownBinding, "the effect has no uniform");
  setUniforms(first->layout.binding, bytes);
}

void Effect::setUniforms(const BindingKey& key, std::span<const std::byte> bytes) {
  effect::EffectState& self = state();
  Slot& slot = effect::slotFor(self.slots, Kind::Uniform, key);
  slot.uniform.write(bytes);
  slot.isSet = true;
  for (UniformField& field : self.fields) {
    if (&self.slots[field.slot] == &slot && field.offset < bytes.size())
      field.input = UniformField::Input::None;
  }
}

void Effect::setUniforms(std::initializer_list<UniformBytes> bindings) {
  for (const auto& [key, bytes] : bindings) {
    effect::slotFor(state().slots, Kind::Uniform, key).uniform.checkFits(bytes);
  }
  for (const auto& [key, bytes] : bindings) setUniforms(key, bytes);
}

void Effect::setTexture(const BindingKey& key, const Texture& texture, const Sampler& sampler) {
  Slot& slot = effect::slotFor(state().slots, Kind::Texture, key);
  checkFormat(slot, texture);
  slot.texture = texture;
  slot.sampler = sampler;
}

bool Effect::has(std::string_view name) const {
  return effect::findSlot(state().slots, Kind::Texture, name) != nullptr ||
         std::ranges::any_of(state().fields,
                             [&](const UniformField& field) { return field.answersTo(name); });
}

std::vector<Texture> Effect::textures() const {
  std::vector<Texture> found;
  for (const Slot& slot : state().slots) {
    if (slot.used && slot.texture) found.push_back(slot.texture);
  }
  return found;
}

std::vector<Name> Effect::unsetTextures() const {
  std::vector<Name> names;
  for (const Slot& slot : state().slots) {
    if (slot.used && slot.layout.kind == Kind::Texture && !slot.texture)
      names.emplace_back(slot.variable->name);
  }
  return names;
}

bool Effect::coversTarget() const {
  return desc().blend == Blend{} && !desc().vertex && !state().compiled.fragmentEntry.discards;
}

void Effect::draw(Commands& commands, const EffectInputs& inputs) const {
  effect::EffectState& self = state();
  const Size resolution = commands.targetSize();
  for (const UniformField& field : self.fields) {
    field.fill(self.slots[field.slot].uniform.bytes(), inputs, resolution);
  }
  const Commands::Scope scope(commands);
  bool byHand = false;
  for (const Slot& slot : self.slots) {
    if (slot.layout.kind == Kind::Texture) {
      byHand = bindTexture(slot, commands) || byHand;
    } else if (!slot.used || takesFramesBinding(slot, self.slots, commands)) {
      continue;
    } else if (slot.layout.kind == Kind::Uniform) {
      slot.uniform.bind(commands, slot.variable->name);
    } else {
      commands.bind(slot.variable->name, samplerOf(slot, self.slots, commands));
    }
  }
  commands.setProgram(byHand ? self.filteringByHand : self.compiled.shader,
                      {.blend = self.desc.blend});
  commands.draw(3);
  self.lastFormat = commands.targetFormat();
}

effect::EffectState& Effect::state() const {
  if (!state_) throw Error(ErrorCode::InvalidArgument, "the effect is empty");
  return *state_;
}

}  // namespace weft
