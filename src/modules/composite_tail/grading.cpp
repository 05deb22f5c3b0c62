#include "grading.hpp"

#include <array>
#include <cmath>
#include <glm/matrix.hpp>
#include <weft/modules/composite_tail.hpp>

#include "lut.hpp"

namespace weft {
namespace {

/// As in grading.wgsl.
struct Grade {
  mat4 mixer;
  float contrast;
};

/// The XYZ of a black body, by Krystek 1985, "An algorithm to calculate correlated colour
/// temperature".
dvec3 blackBody(double kelvin) {
  const dvec3 powers(1, kelvin, kelvin * kelvin);
  const double u = dot(powers, {0.860117757, 1.54118254e-4, 1.28641212e-7}) /
                   dot(powers, {1, 8.42420235e-4, 7.08145163e-7});
  // NOLINTNEXTLINE(modernize-use-std-numbers): it is near 1/π by chance
  const double v = dot(powers, {0.317398726, 4.22806245e-5, 4.20481691e-8}) /
                   dot(powers, {1, -2.89741816e-5, 1.61456053e-7});
  return {1.5 * u / v, 1, (4 - u - 10 * v) / (2 * v)};
}

dmat3 diagonal(const dvec3& gains) {
  return {gains.x, 0, 0, 0, gains.y, 0, 0, 0, gains.z};
}

/// Bradford's chromatic adaptation, from a black body at `kelvin` to one at 6500.
dmat3 whiteBalance(double kelvin) {
  const dmat3 xyzFromRgb(0.4124, 0.2126, 0.0193, 0.3576, 0.7152, 0.1192, 0.1805, 0.0722, 0.9505);
  const dmat3 conesFromXyz(0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367,
                           1.0296);
  const dvec3 gains = (conesFromXyz * blackBody(6500)) / (conesFromXyz * blackBody(kelvin));
  const dmat3 conesFromRgb = conesFromXyz * xyzFromRgb;
  return inverse(conesFromRgb) * diagonal(gains) * conesFromRgb;
}

/// White balance, tint and saturation are all linear, so they make one matrix.
dmat3 mixerOf(const Settings& settings) {
  const dvec3 luminance(0.2126, 0.7152, 0.0722);
  const dvec3 tint(1, std::exp2(-settings.get(tintSetting)), 1);
  const double saturation = settings.get(saturationSetting);
  return (dmat3(saturation) + (1 - saturation) * outerProduct(dvec3(1), luminance)) *
         diagonal(tint / dot(tint, luminance)) * whiteBalance(settings.get(temperatureSetting));
}

template <class T>
bool isChanged(const Settings& settings, const Setting<T>& setting) {
  return settings.value(setting.info()) != setting.info().initial;
}

Defines declareLut(ModuleContext& context, PassBuilder& pass) {
  const Settings& settings = context.settings;
  const std::string path = settings.get(lutFileSetting);
  if (path.empty()) return {};
  const vec2 stops(settings.get(lutMinSetting), settings.get(lutMaxSetting));
  if (stops.x >= stops.y) {
    throw Error(ErrorCode::InvalidConfiguration, "lut.min_ev is not below lut.max_ev",
                {.remedy = "give the range of stops that the table was made for"});
  }
  readLut(context, pass, path);
  pass.setUniform("shaperStops", stops);
  constexpr std::array domains{"DISPLAY_LUT", "TONE_MAPPED_LUT", "SCENE_LUT"};
  return Defines().with(domains.at(static_cast<std::size_t>(settings.get(lutDomainSetting))));
}

}  // namespace

Defines declareGrading(ModuleContext& context, PassBuilder& pass) {
  const Settings& settings = context.settings;
  const bool mixes = isChanged(settings, temperatureSetting) || isChanged(settings, tintSetting) ||
                     isChanged(settings, saturationSetting);
  pass.setUniform("grade", Grade{.mixer = mixes ? mat4(mat3(mixerOf(settings))) : mat4(1),
                                 .contrast = static_cast<float>(settings.get(contrastSetting))});
  return declareLut(context, pass)
      .withIf(mixes, "MIXER")
      .withIf(isChanged(settings, contrastSetting), "CONTRAST");
}

}  // namespace weft
