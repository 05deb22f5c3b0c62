#include <fmt/core.h>

#include <weft/core/error.hpp>
#include <weft/effect/uniform_effect.hpp>

#include "effect_shader.hpp"

namespace weft {

struct UniformEffect::State {
  Shader shader;
  std::string variable;  ///< Empty if the shader has no uniform.
  effect::UniformBlock uniform;
};

UniformEffect::UniformEffect(const Device& device, const UniformEffectDesc& desc) {
  const effect::EffectShader compiled(device, desc.vertex, desc.fragment);
  const wgsl::Resource* uniform = nullptr;
  for (const wgsl::Resource& resource : compiled.resources) {
    if (uniform != nullptr || resource.kind != wgsl::ResourceKind::Uniform) {
      throw Error(
          ErrorCode::BindingMismatch,
          fmt::format("a UniformEffect binds one uniform alone, and so not '{}'", resource.name),
          {.resource = resource.name, .file = desc.fragment.name(), .remedy = "use an Effect"});
    }
    uniform = &resource;
  }
  const std::string variable = uniform != nullptr ? uniform->name : "";
  state_ = std::make_shared<State>(
      State{compiled.shader, variable, {variable, uniform, desc.uniformByteLength}});
}

void UniformEffect::setUniforms(std::span<const std::byte> bytes) {
  state().uniform.write(bytes);
}

void UniformEffect::draw(Commands& commands) const {
  const State& self = state();
  const Commands::Scope scope(commands);
  if (!self.variable.empty()) self.uniform.bind(commands, self.variable);
  commands.setProgram(self.shader);
  commands.draw(3);
}

UniformEffect::State& UniformEffect::state() const {
  if (!state_) throw Error(ErrorCode::InvalidArgument, "the effect is empty");
  return *state_;
}

}  // namespace weft
