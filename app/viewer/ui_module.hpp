#pragma once

#include <vector>
#include <weft/core/sampler.hpp>
#include <weft/gpu/texture.hpp>
#include <weft/pipeline/render_module.hpp>

namespace weft::viewer {

/// A user interface as triangles, in pixels from the top left.
struct UiDrawing {
  struct Vertex {
    vec2 pixel{0};
    vec2 uv{0};
    std::uint32_t color = 0;  ///< sRGB bytes with straight alpha, red first.

    bool operator==(const Vertex&) const = default;
  };

  struct Batch {
    Texture image{};
    Filter filter = Filter::Linear;
    Rect clip{};
    std::uint32_t firstIndex = 0;
    std::uint32_t indices = 0;
    std::int32_t baseVertex = 0;

    bool operator==(const Batch&) const = default;
  };

  std::vector<Vertex> vertices{};
  std::vector<std::uint32_t> indices{};
  std::vector<Batch> batches{};

  bool operator==(const UiDrawing&) const = default;
};

/// "UI": presents a drawing. It has a view of its own, in which the scene's finished picture is one
/// more image. So exposure and bloom never see it, and it can change without the scene being drawn.
class UiModule : public RenderModule {
 public:
  UiModule();

  UiDrawing drawing;

  void setup(ModuleContext& context) override;
};

}  // namespace weft::viewer
