// The smallest way to draw an effect to a texture: effect_uniform > fade.pam
#include <weft/effect/effect_task.hpp>

#include "print_image.hpp"

int main() try {
  const weft::Device device;
  weft::UniformEffect fade(device, {.fragment = weft::Shader::fromText(R"(
    @group(0) @binding(0) var<uniform> color: vec4f;

    @fragment fn effectFragment(input: EffectVertexOutput) -> @location(0) vec4f {
      return vec4f(color.rgb * input.uv.y, 1.0);
    })")});
  fade.setUniforms(weft::bytesOf(weft::vec4(0.2, 0.6, 1, 1)));

  weft::UniformEffectTask task{.effect = fade,
                               .target = weft::Texture::renderTarget(device, {256, 256})};
  task.execute();
  printImage(task.target.read());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
