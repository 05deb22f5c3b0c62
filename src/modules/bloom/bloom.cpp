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

/// Passes cost more than the few texels of most levels, so the pyramid has two storeys, each made
/// in one pass and added up in another. This level is the top of one and the base of the other.
constexpr std::size_t middleLevel = 2;

std::uint32_t longerSide(Size size) {
  return std::max(size.width, size.height);
}

/// Cells under three pixels wide would blur too little to be seen.
std::size_t finestLevel(Size picture) {
  std::size_t level = 0;
  while (level + 2 < levels.size() && 3 * levels.at(level).cells > longerSide(picture)) ++level;
  return level;
}

/// The finer levels halve exactly, which spares their pass three quarters of its taps.
Size sizeOfLevel(Size picture, std::size_t level) {
  const std::size_t rounded = std::max(level, middleLevel);
  const double scale = static_cast<double>(levels.at(rounded).cells) / longerSide(picture);
  const auto cells = [&](std::uint32_t pixels) {
    return std::max(static_cast<std::uint32_t>(std::lround(pixels * scale)), 1U)
           << (rounded - level);
  };
  return {cells(picture.width), cells(picture.height)};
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
    const std::size_t finest = finestLevel(picture);

    const TextureHandle bright = context.graph.addPass("BloomExtract", [&](PassBuilder& pass) {
      const Size size = sizeOfLevel(picture, finest);
      pass.sample("source", source);
      if (emissive) pass.sample("shown", context.blackboard.expect(sceneColor));
      readExposure(context, pass);
      pass.setUniform("shape", shape);
      pass.setUniform("footprint",
                      vec2(picture.width, picture.height) / vec2(size.width, size.height));
      return shadePixels(pass, context.draw.device, extract_, createLevel(context, pass, size));
    });
    if (emissive) shape.limit = 0;
    context.blackboard.set(glow, {addWiderLevels(context, bright, picture, finest), shape});
  }

 private:
  /// Returns the weighted sum of `image`, which is the base of a storey, and all coarser levels.
  TextureHandle addWiderLevels(ModuleContext& context, TextureHandle image, Size picture,
                               std::size_t base) const {
    const bool isFine = base < middleLevel;
    const std::size_t count = (isFine ? middleLevel : levels.size() - 1) - base;
    std::array<TextureHandle, coarserNames.size()> coarser;
    std::array<float, 4> weights{levels.at(base).weight};
    context.graph.addPass("BloomDown", [&](PassBuilder& pass) {
      pass.sample("own", image);
      for (std::size_t at = 0; at < count; ++at) {
        const Size size = sizeOfLevel(picture, base + 1 + at);
        coarser.at(at) = pass.store(coarserNames.at(at), createLevel(context, pass, size));
        weights.at(at + 1) = levels.at(base + 1 + at).weight;
      }
      const Size largest = sizeOfLevel(picture, base + 1);
      pass.setExecute([shader = down_.defineIf(isFine, "FINE"),
                       threads = uvec3(largest.width, largest.height, count)](PassContext& gpu) {
        gpu.dispatch(shader, threads);
      });
    });
    if (isFine) {
      coarser.at(count - 1) = addWiderLevels(context, coarser.at(count - 1), picture, middleLevel);
      weights.at(count) = 1;
    }
    return context.graph.addPass("BloomUp", [&](PassBuilder& pass) {
      pass.sample("own", image);
      for (std::size_t at = 0; at < count; ++at) pass.sample(coarserNames.at(at), coarser.at(at));
      pass.setUniform("weights", weights);
      return shadePixels(pass, context.draw.device, up_.defineIf(isFine, "FINE"),
                         createLevel(context, pass, context.graph.sizeOf(image)));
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
