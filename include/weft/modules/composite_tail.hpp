#pragma once

#include <memory>
#include <weft/pipeline/image_signals.hpp>
#include <weft/pipeline/render_module.hpp>

namespace weft {

enum class ToneMap : std::uint8_t { Neutral, Agx, Aces, Reinhard, None };
enum class LutDomain : std::uint8_t { Display, ToneMapped, Scene };
enum class OutputColor : std::uint8_t { Auto, Scene, Linear, Srgb };
enum class OutputAlpha : std::uint8_t { Auto, Straight, Premultiplied };

inline const Setting<ToneMap> toneMapSetting{
    "tonemap",
    ToneMap::Neutral,
    {"neutral", "agx", "aces", "reinhard", "none"},
    "The curve from scene to display; neutral is Khronos PBR Neutral"};

inline const Setting<double> temperatureSetting{
    "grade.temperature", 6500, 2000, 15000,
    "The kelvin of the light that should look white; more makes the picture warmer"};
inline const Setting<double> tintSetting{"grade.tint", 0, -1, 1,
                                         "Stops of green removed; more makes the picture magenta"};
inline const Setting<double> contrastSetting{"grade.contrast", 1, 0.25, 3,
                                             "The factor on each colour's stops from middle grey"};
inline const Setting<double> saturationSetting{"grade.saturation", 1, 0, 4,
                                               "The factor on each colour's distance from grey"};

inline const Setting<std::string> lutFileSetting{"lut.file", "", "a path", nullptr,
                                                 "A .cube file to grade the picture with"};
inline const Setting<LutDomain> lutDomainSetting{
    "lut.domain",
    LutDomain::Display,
    {"display", "tonemapped", "scene"},
    "What the LUT takes and gives: sRGB, tone-mapped linear colour, or log exposed colour"};
inline const Setting<double> lutMinSetting{"lut.min_ev", -12, -30, 30,
                                           "Log2 of the exposed value that a scene LUT has at 0"};
inline const Setting<double> lutMaxSetting{"lut.max_ev", 4, -30, 30,
                                           "Log2 of the exposed value that a scene LUT has at 1"};

inline const Setting<OutputColor> outputColorSetting{
    "output.color",
    OutputColor::Auto,
    {"auto", "scene", "linear", "srgb"},
    "Scene-linear, tone-mapped linear or sRGB; auto is scene for a float target, else srgb"};
inline const Setting<OutputAlpha> outputAlphaSetting{
    "output.alpha",
    OutputAlpha::Auto,
    {"auto", "straight", "premultiplied"},
    "Whether stored colour is multiplied by alpha; auto is straight for sRGB alone"};
inline const Setting<bool> ditherSetting{"dither", true,
                                         "Add under half a step of noise, against banding"};

/// What CompositeTail stores in a target of this format.
OutputEncoding outputEncodingFor(const Settings& settings, Format target);

namespace ForwardPlusModules {

/// "CompositeTail": in one pass, exposes `sceneColor`, adds `glow`, grades, tone maps, puts
/// `backgroundColor` behind, encodes and dithers. It creates `presentedColor`.
const std::shared_ptr<RenderModule>& compositeTail();

}  // namespace ForwardPlusModules
}  // namespace weft
