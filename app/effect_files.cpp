#include "effect_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <weft/io/image_file.hpp>
#include <weft/renderer/forward_plus.hpp>

#include "values.hpp"

namespace weft::app {
namespace {

/// If no effect has the name, the first one's refusal says what it has.
template <class Set>
void setOnEach(std::span<Effect> effects, const std::string& name, const Set& set) {
  if (effects.empty()) throw UsageError(fmt::format("'{}' is given, but no --effect", name));
  const bool known =
      std::ranges::any_of(effects, [&](const Effect& effect) { return effect.has(name); });
  for (Effect& effect : effects) {
    if (!known || effect.has(name)) asUsage([&] { set(effect); });
  }
}

}  // namespace

void EffectArguments::addUniform(std::string_view text) {
  const auto [name, values] = splitAssignment(text, "NAME=V,V,...");
  const std::vector<double> numbers = numbersIn(values);
  expect(!numbers.empty(), "numbers and commas", values);
  uniforms.emplace_back(name, numbers);
}

void EffectArguments::addTexture(std::string_view text) {
  const auto [name, path] = splitAssignment(text, "NAME=FILE");
  textures.emplace_back(name, path);
}

void EffectArguments::applyTo(const Device& device, std::span<Effect> effects) const {
  for (const auto& uniform : uniforms) {
    setOnEach(effects, uniform.first,
              [&](Effect& effect) { effect.setNumbers(uniform.first, uniform.second); });
  }
  for (const auto& file : textures) {
    const Image image = loadImage(file.second);
    const Texture texture = Texture::fromImage(device, image, device.canFilter(image.format()));
    setOnEach(effects, file.first, [&](Effect& effect) { effect.setTexture(file.first, texture); });
  }
}

std::vector<PlacedEffect> insertEffects(RenderPipeline& pipeline, const Device& device,
                                        std::span<const EffectFile> files,
                                        const EffectArguments& arguments) {
  std::vector<Effect> effects;
  for (const EffectFile& file : files) {
    effects.emplace_back(device, EffectDesc{.fragment = Shader::fromFile(file.path)});
  }
  arguments.applyTo(device, effects);
  std::vector<PlacedEffect> placed;
  placed.reserve(files.size());
  for (std::size_t index = 0; index < files.size(); ++index) {
    placed.push_back({effects[index], insertEffect(pipeline, effects[index], files[index].stage)});
  }
  return placed;
}

std::shared_ptr<RenderPipeline> pipelineWith(const Device& device,
                                             std::span<const EffectFile> files,
                                             const EffectArguments& arguments) {
  std::shared_ptr<RenderPipeline> pipeline = createForwardPlusPipeline();
  insertEffects(*pipeline, device, files, arguments);
  return pipeline;
}

}  // namespace weft::app
