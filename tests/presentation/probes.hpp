#pragma once

#include <array>
#include <weft/frame/pixel_pass.hpp>
#include <weft/scene/shapes.hpp>

#include "support/errors.hpp"
#include "support/rendering.hpp"

namespace weft::test {

/// A history in which each pixel counts the frames since it was last reset.
class Counter : public RenderModule {
 public:
  Counter(std::string name, HistoryUse use)
      : RenderModule({.type = std::move(name),
                      .reads = {{.resource = FrameResources::reactiveMask, .optional = true}}}),
        use_(use) {}

  static std::shared_ptr<Counter> of(View& view, std::string name, HistoryUse use = {}) {
    auto counter = std::make_shared<Counter>(std::move(name), use);
    pipelineOf(view).append(counter);
    return counter;
  }

  void setup(ModuleContext& context) override {
    static const Shader shader = Shader::fromText(R"(
      #include "weft/pixel_pass.wgsl"
      var previous: texture_2d<f32>;
      var reactiveMask: texture_2d<f32>;
      // The conversion, and the mask's channel.
      var<uniform> how: vec2f;
      fn shadePixel(pixel: vec2u) -> vec4f {
        var count = 0.0;
      #if has(previous)
        count = how.x * textureLoad(previous, pixel, 0).r;
      #endif
      #if has(reactiveMask)
        count *= 1.0 - textureLoad(reactiveMask, pixel, 0)[u32(how.y)];
      #endif
        return vec4f(count + 1.0, 0, 0, 1);
      })");
    History& history = context.history;
    const TextureHandle counts = context.graph.addPass("Count", [&](PassBuilder& pass) {
      HistoryUse use = use_;
      use.masked = use.masked && context.readIfPresent(pass, FrameResources::reactiveMask);
      if (const TextureHandle previous = history.importPreviousIfCompatible(type(), {}, use))
        pass.sample("previous", previous);
      pass.setUniform("how", vec2(history.conversion(type()), use.kind == HistoryKind::Occlusion));
      return shadePixels(pass, context.draw.device, shader, history.createNext(type(), {}));
    });
    context.graph.addPass("ReadCount", [&](PassBuilder& pass) {
      pass.copyFrom(counts);
      pass.sideEffect();
      pass.setExecute(
          [this, counts](PassContext& gpu) { counts_ = gpu.read(gpu.getTexture(counts)); });
    });
  }

  /// By default in the middle of a plain view.
  [[nodiscard]] float at(uvec2 pixel = {16, 16}) const {
    return counts_.image().at(pixel.x, pixel.y).r;
  }

 private:
  HistoryUse use_;
  Readback counts_;
};

inline constexpr HistoryUse maskedColor{
    .kind = HistoryKind::Color, .masked = true, .converts = true};

/// In a plain view, a metre is 16 pixels. These are at x = -0.5, 0 and 0.5, and far from all.
inline constexpr uvec2 left{8, 16};
inline constexpr uvec2 middle{16, 16};
inline constexpr uvec2 right{24, 16};
inline constexpr uvec2 corner{1, 1};

inline Transform at(double x, double y = 0, double z = 0) {
  return {.translation = {x, y, z}};
}

/// Four pixels wide in a plain view.
inline NodeId addTile(Scene& scene, double x, vec4 color = vec4(1)) {
  return addShape(scene, shapes::quad(vec2(0.25F)), unlit(color), at(x));
}

inline vec4 pixelOf(const Image& image, uvec2 pixel) {
  return image.at(pixel.x, pixel.y);
}

/// Throws if it fails.
inline FrameResult::ViewResult frameOf(const FrameState& state, View& view) {
  FrameResult result = renderer().render(state, std::array{&view});
  result.check();
  return result.views[0];
}

/// It has work for both kinds of shadow, AO and the sky. Returns a node to move.
inline NodeId furnish(Scene& scene, const dvec3& place = dvec3(0)) {
  scene.environment = Environment::sky();
  addSun(scene, {-1, -2, -1}, 3);
  scene.addNode(
      {.transform = Transform{place + dvec3(-1, 1.5, 1)}, .light = Light{.intensity = 2}});
  addShape(scene, shapes::box({4, 0.2, 4}), lambertian(vec3(0.6F)),
           Transform{place - dvec3(0, 0.6, 0)});
  return addShape(scene, shapes::sphere(0.5F, 16), lambertian({0.8, 0.3, 0.2}), Transform{place});
}

/// With the default effects, and a float target.
inline View fullView(const dvec3& eye, const dvec3& target = dvec3(0)) {
  View view{.camera = Camera::lookAt(eye, target),
            .size = {40, 30},
            .format = Format::RGBA16Float,
            .pipeline = createForwardPlusPipeline()};
  view.settings.set("shadows.size", "256");
  return view;
}

}  // namespace weft::test
