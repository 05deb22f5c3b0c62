// Draws an effect with no scene and no graph: effect_direct > rings.pam
#include <weft/effect/effect_renderer.hpp>

#include "print_image.hpp"

int main() try {
  const weft::Device device;
  weft::Effect rings(device, {.fragment = weft::Shader::fromText(R"(
    var<uniform> tint: vec3f;
    var<uniform> time: f32;

    @fragment fn effectFragment(input: EffectVertexOutput) -> @location(0) vec4f {
      return vec4f(tint * (0.5 + 0.5 * sin(60.0 * distance(input.uv, vec2f(0.5)) - time)), 1.0);
    })")});
  rings.set("tint", weft::vec3(1, 0.6, 0.2));

  weft::Surface surface(device, weft::Size{256, 256});
  weft::EffectRenderer renderer(surface);
  renderer.add({.effect = rings});
  renderer.render({.time = 1});
  printImage(surface.acquire().read());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
