#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <memory>
#include <weft/pipeline/module_context.hpp>
#include <weft/renderer/forward_plus.hpp>
#include <weft/renderer/renderer.hpp>

#include "support/pixels.hpp"

namespace weft::test {

/// One for the whole test program, so that each shader is compiled once.
Renderer& renderer();

/// Five metres up +Z, looking at the origin. The picture's height spans `2 * halfHeight` metres.
Camera frontCamera(double halfHeight = 1, Projection projection = Projection::Orthographic);

/// A view with every effect, tone mapping and dither off, and a float target: its pixels are
/// radiance. Its pipeline is its own copy of the default, which `pipelineOf` gives for editing.
View plainView(const Camera& camera = frontCamera(), Size size = {32, 32});
RenderPipeline& pipelineOf(View& view);

/// An offline image; by default with one unjittered sample.
Image still(const Scene& scene, View& view, std::uint32_t samples = 1);
/// The next real-time frame.
Image nextFrame(const Scene& scene, View& view, double time = 0);

/// A purely diffuse material.
Material lambertian(vec3 albedo = vec3(1));
Material unlit(vec4 color);
NodeId addShape(Scene& scene, Geometry geometry, Material material,
                const dmat4& transform = dmat4(1));
NodeId addSun(Scene& scene, const dvec3& direction, float lux);

/// A module made of a function.
std::shared_ptr<RenderModule> moduleOf(ModuleDesc desc, std::function<void(ModuleContext&)> setup);

/// A module that asks for a texture, and reads back its final version.
class Capture : public RenderModule {
 public:
  explicit Capture(const Key<TextureHandle>& key);
  /// Appends a new one to the view's pipeline.
  static std::shared_ptr<Capture> of(const Key<TextureHandle>& key, View& view);

  void setup(ModuleContext& context) override;
  /// From the last frame.
  [[nodiscard]] Image image() const { return pixels_.image(); }

 private:
  Key<TextureHandle> key_;
  Readback pixels_;
};

}  // namespace weft::test
