#pragma once

#include <optional>
#include <string>
#include <weft/gpu/texture.hpp>
#include <weft/graph/report.hpp>
#include <weft/pipeline/render_module.hpp>

namespace weft::viewer {

/// One image of one of the frame's textures. It goes by names, since indices change as passes come
/// and go.
struct TextureChoice {
  std::string name{};
  std::uint32_t occurrence = 0;  ///< Among the textures with that name.
  std::string afterPass{};       ///< As this pass left it. Empty stands for the frame's end.
  std::uint32_t mip = 0;
  std::uint32_t layer = 0;  ///< Or a 3D texture's slice.

  /// For an index in the report's resources.
  static TextureChoice of(const GraphReport& report, std::size_t resource);
};

/// The values of an image, each channel as 32 bits: an integer's own, or a float's.
struct Capture {
  Texture bits{};
  TextureShape shape{};  ///< Of the whole texture.
  std::string domain{};
};

/// A module that copies the chosen texture. It declares that read like any other, so the graph
/// keeps the texture's memory from being reused before it. It goes last in the pipeline.
class TextureTap : public RenderModule {
 public:
  static constexpr std::string_view typeName = "TextureTap";

  TextureTap() : RenderModule({.type = std::string(typeName)}) {}

  void choose(std::optional<TextureChoice> choice);
  [[nodiscard]] const std::optional<TextureChoice>& choice() const { return choice_; }
  /// From the last frame. It has no bits if that frame lacked the image.
  [[nodiscard]] const Capture& capture() const { return capture_; }

  Preparation prepare(const ModuleContext& context) override;
  void setup(ModuleContext& context) override;

 private:
  std::optional<TextureChoice> choice_;
  Capture capture_;
};

}  // namespace weft::viewer
