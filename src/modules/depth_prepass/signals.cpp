#include "signals.hpp"

#include <algorithm>
#include <array>
#include <weft/frame/pixel_pass.hpp>

#include "modules_shaders.hpp"

namespace weft {
namespace {

using namespace FrameResources;

struct Signal {
  Key<TextureHandle> key;
  Format narrow;
  Format portable;  ///< For a device that cannot store to the narrow format.
  std::string_view domain;
};

/// These follow from depth and the draw record.
constexpr auto geometrySignals = std::to_array<Signal>({
    {linearDepth, Format::R32Float, Format::R32Float, "metres along the view axis"},
    {sceneId, Format::R32Uint, Format::R32Uint, "node ID"},
    {motionVector, Format::RG16Float, Format::RGBA16Float, "current minus previous NDC"},
});

/// These need the material.
constexpr auto materialSignals = std::to_array<Signal>({
    {sceneNormal, Format::RGBA16Float, Format::RGBA16Float, "world-space unit vector"},
    {sceneRoughness, Format::RG8Unorm, Format::RGBA8Unorm, "roughness and metallic"},
    {sceneAlbedo, Format::RGBA16Float, Format::RGBA16Float, "linear reflectance"},
    {sceneEmissive, Format::RGBA16Float, Format::RGBA16Float, "scene-linear radiance"},
});

std::vector<SurfaceOutput> createRequired(ModuleContext& context, std::span<const Signal> signals) {
  std::vector<SurfaceOutput> outputs;
  for (const Signal& signal : signals) {
    if (!context.isRequired(signal.key)) continue;
    const Format format = context.draw.device.firstStorable({signal.narrow, signal.portable});
    outputs.push_back({signal.key.text,
                       context.graph.createTexture({.format = format, .label = signal.key.text})});
    context.graph.setDomain(outputs.back().texture, signal.domain);
  }
  return outputs;
}

TextureHandle createQuadMotion(ModuleContext& context) {
  const Size pixels = context.draw.renderSize;
  const TextureHandle texture = context.graph.createTexture(
      {.format = context.draw.device.firstStorable({Format::RG16Float, Format::RGBA16Float}),
       .label = quadMotion.text,
       .size = {divideUp(pixels.width, 2U), divideUp(pixels.height, 2U)}});
  context.graph.setDomain(texture, "current minus previous NDC");
  return texture;
}

void publish(ModuleContext& context, std::span<const SurfaceOutput> outputs) {
  for (const SurfaceOutput& output : outputs) {
    context.blackboard.set(Key<TextureHandle>{output.name}, output.texture);
  }
}

bool needsVelocity(const ModuleContext& context) {
  return context.isRequired(motionVector) || context.isRequired(quadMotion);
}

/// Depth and the draw record tell how a rigid surface has moved, but a deformed one needs its
/// vertices.
TextureHandle addSurfaceMotion(ModuleContext& context, const VisibleSurfaces& surfaces) {
  static const Shader shader =
      Shader(shaders::modules, "depth_prepass/surface_motion.wgsl").define("MOTION");
  if (!needsVelocity(context) || !context.draw.gpuScene.hasDeformedMotion()) return {};
  return context.graph.addPass("SurfaceMotion", [&](PassBuilder& pass) {
    SurfaceOutput motion{"motion", pass.createTexture({.format = Format::RGBA16Float})};
    context.graph.setDomain(motion.texture, "world-space offset");
    shadeSurfaces(pass, context.draw, surfaces, shader, {&motion, 1});
    return motion.texture;
  });
}

}  // namespace

bool signalsNeedRecords(const ModuleContext& context) {
  return context.isRequired(sceneId) || context.isRequired(visibility) ||
         (needsVelocity(context) && context.draw.gpuScene.hasMotion());
}

void addSignals(ModuleContext& context, const VisibleSurfaces& surfaces) {
  static const Shader fromGeometry(shaders::modules, "depth_prepass/geometry_signals.wgsl");
  static const Shader ofQuads(shaders::modules, "depth_prepass/quad_motion.wgsl");
  static const Shader fromMaterial(shaders::modules, "depth_prepass/material_signals.wgsl");

  const TextureHandle motion = addSurfaceMotion(context, surfaces);
  const auto readSurfaces = [&](PassBuilder& pass) {
    if (motion) pass.sample("surfaceMotion", motion);
    pass.sample("depth", surfaces.depth);
    if (signalsNeedRecords(context)) pass.sample("visibility", surfaces.visibility);
  };
  if (context.isRequired(quadMotion)) {
    context.graph.addPass("QuadMotion", [&](PassBuilder& pass) {
      readSurfaces(pass);
      context.blackboard.set(
          quadMotion, shadePixels(pass, context.draw.device, ofQuads, createQuadMotion(context)));
    });
  }
  if (std::vector outputs = createRequired(context, geometrySignals); !outputs.empty()) {
    context.graph.addPass("GeometrySignals", [&](PassBuilder& pass) {
      readSurfaces(pass);
      for (SurfaceOutput& output : outputs)
        output.texture = pass.store(output.name, output.texture);
      pass.setExecute(
          [&context](PassContext& gpu) { gpu.dispatch(fromGeometry, context.draw.renderSize); });
    });
    publish(context, outputs);
  }
  if (std::vector outputs = createRequired(context, materialSignals); !outputs.empty()) {
    context.graph.addPass("MaterialSignals", [&](PassBuilder& pass) {
      shadeSurfaces(pass, context.draw, surfaces, fromMaterial, outputs);
    });
    publish(context, outputs);
  }
}

}  // namespace weft
