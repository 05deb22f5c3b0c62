#include "texture_view.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <glm/common.hpp>
#include <utility>

namespace weft::viewer {
namespace {

constexpr float greatestMagnification = 4096;

vec2 extentOf(Size size) {
  return {size.width, size.height};
}

/// Pixels for each texel, when all of them show.
float fittingScale(Size size, const Area& area) {
  const vec2 scales = area.size / extentOf(size);
  return std::min(scales.x, scales.y);
}

bool chooseIndex(const char* name, std::uint32_t& index, std::uint32_t count) {
  if (count <= 1) return false;
  const std::uint32_t first = 0;
  const std::uint32_t last = count - 1;
  index = std::min(index, last);
  label(name);
  ImGui::PushID(name);
  const bool changed = ImGui::SliderScalar("##index", ImGuiDataType_U32, &index, &first, &last,
                                           "%u", ImGuiSliderFlags_AlwaysClamp);
  ImGui::PopID();
  return changed;
}

}  // namespace

void TextureView::magnify(float steps, vec2 pointer, const Area& area) {
  const float before = magnification_;
  magnification_ = std::clamp(before * std::exp2(steps / 2), 1.0F, greatestMagnification);
  const vec2 fixed = pointer - area.start - area.size / 2.0F;
  offset_ = fixed + (offset_ - fixed) * (magnification_ / before);
  if (steps < 0 && magnification_ == 1) fit();
}

void TextureView::fit() {
  magnification_ = 1;
  offset_ = vec2(0);
}

Area TextureView::placeOf(Size size, const Area& area) const {
  const vec2 extent = extentOf(size) * fittingScale(size, area) * magnification_;
  return {glm::round(area.start + (area.size - extent) / 2.0F + offset_), extent};
}

bool TextureView::examine(const Session& session) {
  const Capture& capture = session.tap().capture();
  if (!capture.bits) return false;
  if (const std::string& name = session.tap().choice()->name; name != name_) {
    name_ = name;
    look_ = {};
    fitsRange_ = true;
    fit();
  }
  if (std::exchange(examinedFrame_, session.framesDrawn()) != session.framesDrawn()) {
    probe_.examine(capture);
  }
  if (fitsRange_) look_ = Look::fitting(probe_.survey(), capture.shape.format, look_.channel);
  return true;
}

void TextureView::drawImage(const Session& session, Ui& ui, const Area& area,
                            std::optional<vec2> pointer) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(im(area.start), im(area.end()), colors::field);
  if (!examine(session)) {
    textIn(area, "This frame has no such image.", colors::dim, 0.5F);
    return;
  }

  const Size size = session.tap().capture().bits.size();
  const Area place = placeOf(size, area);
  const vec2 start = glm::clamp(place.start, area.start, area.end());
  const vec2 end = glm::clamp(place.end(), area.start, area.end());
  list.AddImage(ui.imageOf(probe_.picture(look_), Filter::Nearest), im(start), im(end),
                im((start - place.start) / place.size), im((end - place.start) / place.size));

  if (!pointer) return;
  const vec2 texelSize = place.size / extentOf(size);
  const vec2 texel = glm::floor((*pointer + 0.5F - place.start) / texelSize);
  if (texel != glm::clamp(texel, vec2(0), extentOf(size) - 1.0F)) return;
  if (const vec2 corner = place.start + texel * texelSize; texelSize.x > px(6)) {
    list.AddRect(im(corner), im(corner + texelSize), colors::accent, 0, 0, px(1));
  }
  drawValues(texel);
}

void TextureView::drawValues(uvec2 texel) {
  ImGui::BeginTooltip();
  text(fmt::format("{}, {}", texel.x, texel.y), colors::dim);
  const std::vector<double>& values = probe_.valuesAt(texel);
  for (std::size_t channel = 0; channel < values.size(); ++channel) {
    const double value = values[channel];
    text(std::string(1, "RGBA"[channel]), colors::dim);
    ImGui::SameLine(px(32));
    text(value == std::round(value) ? fmt::format("{}", value) : fmt::format("{:.7g}", value),
         std::isfinite(value) ? colors::text : colors::error);
  }
  ImGui::EndTooltip();
}

void TextureView::drawControls(Session& session, const Area& area) {
  const TextureChoice choice = *session.tap().choice();
  const Capture capture = session.tap().capture();
  ImGui::PushFont(headingFont());
  ImGui::Dummy({ImGui::GetContentRegionAvail().x - px(32), ImGui::GetFrameHeight()});
  const bool namesPass = !choice.afterPass.empty() && choice.afterPass != choice.name;
  textIn(Area::ofItem(), namesPass ? choice.name + ", after " + choice.afterPass : choice.name);
  ImGui::PopFont();
  ImGui::SameLine();
  const bool closed = iconButton("close", Icon::Close, "Back to the picture (Escape)");
  if (!capture.shape.size.empty()) {
    wrappedText(shapeText(capture.shape) + (capture.domain.empty() ? "" : "; " + capture.domain),
                colors::dim);
  }
  drawImageChoice(session);
  if (examine(session)) {
    drawLook(session.tap().capture().shape.format);
    drawFaults(session.tap().capture().bits.size(), area);
  }
  if (closed) session.showTexture(std::nullopt);
}

void TextureView::drawImageChoice(Session& session) {
  TextureChoice choice = *session.tap().choice();
  const TextureShape shape = session.tap().capture().shape;
  const bool otherMip = chooseIndex("Mip", choice.mip, shape.mips);
  const bool otherLayer = shape.depth > 0
                              ? chooseIndex("Slice", choice.layer, shape.depth >> choice.mip)
                              : chooseIndex("Layer", choice.layer, shape.layers);
  if (otherMip || otherLayer) session.showTexture(choice);
}

void TextureView::drawLook(Format format) {
  const FormatInfo& info = infoOf(format);
  if (info.channels > 1) {
    std::vector<std::string> names{"R", "G", "B", "A"};
    names.resize(info.channels);
    names.emplace_back("All");
    if (const auto chosen = segments("channel", names, std::min(look_.channel, info.channels))) {
      look_.channel = *chosen == info.channels ? Look::color : static_cast<std::uint32_t>(*chosen);
    }
  }
  if (info.kind != TexelKind::Uint) {
    ImGui::Checkbox("Fit", &fitsRange_);
    tooltip("Choose the values that show as black and white from the image");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-FLT_MIN);
    std::array range{look_.black, look_.white};
    if (ImGui::DragFloat2("##range", range.data(), (range[1] - range[0]) / 200, 0, 0, "%.4g") &&
        range[0] < range[1]) {
      look_.black = range[0];
      look_.white = range[1];
      fitsRange_ = false;
    }
  }
  const Survey& survey = probe_.survey();
  for (int channel = 0; channel < static_cast<int>(info.channels); ++channel) {
    if (survey.least[channel] > survey.greatest[channel]) continue;
    text(std::string(1, "RGBA"[channel]), colors::dim);
    ImGui::SameLine(px(32));
    text(fmt::format("{:.4g} to {:.4g}, mean {:.3g}", survey.least[channel],
                     survey.greatest[channel], survey.mean[channel]));
  }
}

void TextureView::drawFaults(Size size, const Area& area) {
  const Survey& survey = probe_.survey();
  if (!survey.firstBad) {
    text("No NaN or infinity", colors::good);
    return;
  }
  wrappedText(fmt::format("{} NaN (magenta), {} infinite (cyan)", survey.nans, survey.infinities),
              colors::error);
  if (ImGui::Button("Go to the first", {-FLT_MIN, 0})) {
    const float scale = std::max(px(24), fittingScale(size, area));
    magnification_ = scale / fittingScale(size, area);
    offset_ = (extentOf(size) / 2.0F - vec2(*survey.firstBad) - 0.5F) * scale;
  }
}

}  // namespace weft::viewer
