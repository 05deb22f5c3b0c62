#include <algorithm>
#include <array>
#include <cmath>
#include <span>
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

/// The size of each level from the finest on. The first three halve exactly, which spares the
/// largest pass three quarters of its taps.
std::vector<Size> sizesOfLevels(Size picture) {
  const std::size_t finest = finestLevel(picture);
  const std::size_t third = std::min(finest + 2, levels.size() - 1);
  std::vector<Size> sizes;
  for (std::size_t level = finest; level < levels.size(); ++level) {
    const Size size = sizeOfLevel(picture, std::max(level, third));
    const std::size_t doublings = third - std::min(level, third);
    sizes.push_back({size.width << doublings, size.height << doublings});
  }
  return sizes;
}

bool fromEmissive(const Settings& settings) {
  return settings.get(bloomFromSetting) == BloomFrom::Emissive;
}

TextureHandle createLevel(const ModuleContext& context, PassBuilder& pass, Size size) {
  const Format format =
      context.draw.device.firstStorable({Format::RG11B10Ufloat, Format::RGBA16Float});
  const TextureHandle level = pass.createTexture({.format = format, .size = size});
  context.graph.setDomain(level, "exposed, scene-linear colour");
  return level;
}

/// What the shaders call the levels that are coarser than a pass's own.
constexpr std::array<Name, 3> coarserNames{"second", "third", "fourth"};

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
    const std::vector<Size> sizes = sizesOfLevels(picture);

    const TextureHandle bright = context.graph.addPass("BloomExtract", [&](PassBuilder& pass) {
      const Size size = sizes.front();
      pass.sample("source", source);
      if (emissive) pass.sample("shown", context.blackboard.expect(sceneColor));
      readExposure(context, pass);
      pass.setUniform("shape", shape);
      pass.setUniform("footprint",
                      vec2(picture.width, picture.height) / vec2(size.width, size.height));
      return shadePixels(pass, context.draw.device, extract_, createLevel(context, pass, size));
    });
    if (emissive) shape.limit = 0;
    context.blackboard.set(glow, {addWiderLevels(context, bright, sizes, true), shape});
  }

 private:
  /// Returns the weighted sum of `image` and all the coarser levels, which have `sizes`. A pass
  /// makes or adds several levels, since passes cost more than their few texels.
  TextureHandle addWiderLevels(ModuleContext& context, TextureHandle image,
                               std::span<const Size> sizes, bool isFinest) const {
    const std::size_t count = std::min<std::size_t>(isFinest ? 2 : 3, sizes.size() - 1);
    std::array<TextureHandle, coarserNames.size()> coarser;
    context.graph.addPass("BloomDown", [&](PassBuilder& pass) {
      pass.sample("own", image);
      for (std::size_t at = 0; at < count; ++at)
        coarser.at(at) = pass.store(coarserNames.at(at), createLevel(context, pass, sizes[at + 1]));
      pass.setExecute([shader = down_.defineIf(isFinest, "HALVES_EXACTLY"),
                       threads = uvec3(sizes[1].width, sizes[1].height, count)](PassContext& gpu) {
        gpu.dispatch(shader, threads);
      });
    });

    vec4 weights(0);
    for (std::size_t at = 0; at <= count; ++at)
      weights[static_cast<int>(at)] = levels.at(levels.size() - sizes.size() + at).weight;
    if (count + 1 < sizes.size()) {
      TextureHandle& last = coarser.at(count - 1);
      last = addWiderLevels(context, last, sizes.subspan(count), false);
      weights[static_cast<int>(count)] = 1;
    }
    return context.graph.addPass("BloomUp", [&](PassBuilder& pass) {
      pass.sample("own", image);
      for (std::size_t at = 0; at < count; ++at) pass.sample(coarserNames.at(at), coarser.at(at));
      pass.setUniform("weights", weights);
      const Shader shader = up_.defineIf(longerSide(sizes[0]) <= 80, "FEW_CELLS");
      return shadePixels(pass, context.draw.device, shader, createLevel(context, pass, sizes[0]));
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
