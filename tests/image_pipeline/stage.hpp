#pragma once

#include <string_view>
#include <utility>
#include <weft/core/color.hpp>

#include "support/errors.hpp"
#include "support/rendering.hpp"

namespace weft::test {

using Pixels = std::function<vec4(std::uint32_t, std::uint32_t)>;
using Changes = std::initializer_list<std::pair<std::string_view, std::string_view>>;

inline constexpr float step8 = 1.0F / 255;

inline vec4 grey(float value) {
  return {vec3(value), 1};
}

inline vec3 encoded(vec3 color) {
  return {linearToSrgb(color.r), linearToSrgb(color.g), linearToSrgb(color.b)};
}

inline vec3 decoded(vec3 color) {
  return {srgbToLinear(color.r), srgbToLinear(color.g), srgbToLinear(color.b)};
}

inline void change(View& view, Changes changes) {
  for (const auto& [key, value] : changes) view.settings.set(key, value);
}

/// The image pipeline alone, on a `sceneColor` that the test paints.
class Stage {
 public:
  explicit Stage(Changes changes = {}, Format format = Format::RGBA16Float, Size size = {32, 32})
      : view(plainView(frontCamera(), size)) {
    using namespace FrameResources;
    auto pipeline = std::make_shared<RenderPipeline>();
    pipeline->append(moduleOf({.type = "Paint", .creates = {sceneColor, backgroundColor}},
                              [this](ModuleContext& context) {
                                context.blackboard.set(
                                    sceneColor, context.graph.importTexture("paint", picture_));
                                if (background)
                                  context.blackboard.set(backgroundColor, *background);
                              }));
    pipeline->append(ForwardPlusModules::exposure()).append(ForwardPlusModules::bloom());
    pipeline->append(ForwardPlusModules::compositeTail()).append(ForwardPlusModules::fxaa());
    view.pipeline = pipeline;
    view.format = format;
    change(view, changes);
  }
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;

  Stage& paint(const Pixels& pixels) {
    picture_ = Texture::fromImage(device(), imageOf(view.size, Format::RGBA16Float, pixels));
    return *this;
  }
  Stage& paint(vec4 color) {
    return paint([&](auto, auto) { return color; });
  }

  Image still() { return test::still(scene_, view); }
  Image frame(double time) { return nextFrame(scene_, view, time); }

  View view;
  std::optional<vec3> background;

 private:
  Scene scene_;
  Texture picture_;
};

/// A plain view of the whole default pipeline.
inline View fullView(Changes changes, Format format = Format::RGBA16Float, Size size = {32, 32}) {
  View view = plainView(frontCamera(), size);
  view.format = format;
  change(view, changes);
  return view;
}

}  // namespace weft::test
