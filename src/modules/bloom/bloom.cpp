#include <algorithm>
#include <array>
#include <cmath>
#include <weft/frame/pixel_pass.hpp>
#include <weft/modules/bloom.hpp>
#include <weft/pipeline/module_context.hpp>

#include "modules_shaders.hpp"

namespace weft {
namespace {

using namespace FrameResources;

/// One width of blur. The pyramid is laid over the picture, not over its pixels, so the glow has
/// the same shape at every size.
struct Level {
  std::uint32_t cells;  ///< Along the picture's longer side.
  float weight;
};

constexpr auto levels = std::to_array<Level>(
    {{320, 0.24F}, {160, 0.22F}, {80, 0.19F}, {40, 0.15F}, {20, 0.12F}, {10, 0.08F}});

std::uint32_t longerSide(Size size) {
  return std::max(size.width, size.height);
}

/// Cells under three pixels wide would blur too little to be seen.
std::size_t finestLevel(Size picture) {
  std::size_t level = 0;
  while (level + 2 < levels.size() && 3 * levels.at(level).cells > longerSide(picture)) ++level;
  return level;
}

Size sizeOfLevel(Size picture, std::size_t level) {
  const double scale = static_cast<double>(levels.at(level).cells) / longerSide(picture);
  const auto cells = [&](std::uint32_t pixels) {
    return std::max(static_cast<std::uint32_t>(std::lround(pixels * scale)), 1U);
  };
  return {cells(picture.width), cells(picture.height)};
}

bool fromEmissive(const Settings& settings) {
  return settings.get(bloomFromSetting) == BloomFrom::Emissive;
}

/// Completes a pass that fills a new level.
TextureHandle fill(const ModuleContext& context, PassBuilder& pass, const Shader& shader,
                   Size size) {
  const Device& device = context.draw.device;
  const TextureHandle target = pass.createTexture(
      {.format = device.firstStorable({Format::RG11B10Ufloat, Format::RGBA16Float}), .size = size});
  context.graph.setDomain(target, "exposed, scene-linear colour");
  pass.setUniform("cell", 1.0F / vec2(size.width, size.height));
  return shadePixels(pass, device, shader, target);
}

class Bloom : public RenderModule {
 public:
  Bloom()
      : RenderModule({.type = "Bloom",
                      .reads = {{sceneColor}, {.resource = exposure, .optional = true}},
                      .creates = {glow},
                      .disabledBy = "bloom.enabled=false"}) {}

  Preparation prepare(const ModuleContext& context) override {
    Preparation preparation{.enabled = context.settings.get(bloomEnabledSetting) &&
                                       context.frame.isLastSample()};
    if (fromEmissive(context.settings)) preparation.requirements.push_back(sceneEmissive);
    return preparation;
  }

  void setup(ModuleContext& context) override {
    const Settings& settings = context.settings;
    const bool emissive = fromEmissive(settings);
    Glow::Shape shape{
        .intensity = static_cast<float>(settings.get(bloomIntensitySetting)),
        .threshold = emissive ? 0 : static_cast<float>(settings.get(bloomThresholdSetting)),
        .limit = static_cast<float>(settings.get(bloomLimitSetting))};
    const TextureHandle source = context.blackboard.expect(emissive ? sceneEmissive : sceneColor);
    const Size picture = context.graph.sizeOf(source);
    const std::size_t finest = finestLevel(picture);

    const TextureHandle bright = context.graph.addPass("BloomExtract", [&](PassBuilder& pass) {
      const Size size = sizeOfLevel(picture, finest);
      pass.sample("source", source);
      if (emissive) pass.sample("shown", context.blackboard.expect(sceneColor));
      readExposure(context, pass);
      pass.setUniform("shape", shape);
      pass.setUniform("footprint",
                      vec2(picture.width, picture.height) / vec2(size.width, size.height));
      return fill(context, pass, extract_, size);
    });
    if (emissive) shape.limit = 0;
    context.blackboard.set(glow, {addWiderLevels(context, bright, picture, finest), shape});
  }

 private:
  /// Returns the weighted sum of this level, which is `image`, and all the coarser ones.
  TextureHandle addWiderLevels(ModuleContext& context, TextureHandle image, Size picture,
                               std::size_t level) const {
    TextureHandle wider = context.graph.addPass("BloomDown", [&](PassBuilder& pass) {
      pass.sample("finer", image);
      return fill(context, pass, down_, sizeOfLevel(picture, level + 1));
    });
    const bool atTop = level + 2 == levels.size();
    if (!atTop) wider = addWiderLevels(context, wider, picture, level + 1);
    return context.graph.addPass("BloomUp", [&](PassBuilder& pass) {
      pass.sample("own", image);
      pass.sample("wider", wider);
      pass.setUniform("weights", vec2(levels.at(level).weight, atTop ? levels.back().weight : 1));
      return fill(context, pass, up_, context.graph.sizeOf(image));
    });
  }

  Shader extract_{shaders::modules, "bloom/extract.wgsl"};
  Shader down_{shaders::modules, "bloom/down.wgsl"};
  Shader up_{shaders::modules, "bloom/up.wgsl"};
};

}  // namespace

const std::shared_ptr<RenderModule>& ForwardPlusModules::bloom() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<Bloom>();
  return module;
}

}  // namespace weft
