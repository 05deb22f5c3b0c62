#include "viewport.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <array>
#include <weft/modules/sky_pass.hpp>

namespace weft::viewer {
namespace {

/// The whole scene's, unless something rigid is selected.
Bounds selectedBounds(const State& state) {
  const auto box = state.selection ? state.model->boxOf(state.selection->drawable) : std::nullopt;
  return box ? box->first.transformed(box->second) : state.model->bounds;
}

/// Lines in world space, drawn over the picture by the UI so that they cost no frame.
class Overlay {
 public:
  Overlay(const Camera& camera, const Area& area)
      : area_(area),
        eye_(camera.position()),
        toClip_(camera.lens.matrix(area.size.x / area.size.y) *
                dmat4(glm::transpose(camera.orientation()))) {}

  void line(const dvec3& from, const dvec3& to, ImU32 color, float width) const {
    std::array ends{clipOf(from), clipOf(to)};
    // Depth is reversed, so z passes w at the near plane.
    const dvec2 ahead(ends[0].w - ends[0].z, ends[1].w - ends[1].z);
    if (ahead.x <= 0 && ahead.y <= 0) return;
    if (ahead.x < 0 || ahead.y < 0) {
      ends.at(ahead.x < 0 ? 0 : 1) = glm::mix(ends[0], ends[1], ahead.x / (ahead.x - ahead.y));
    }
    ImGui::GetWindowDrawList()->AddLine(pixelOf(ends[0]), pixelOf(ends[1]), color, width);
  }

  void dot(const dvec3& point) const {
    const dvec4 clip = clipOf(point);
    if (clip.z > clip.w) return;
    ImGui::GetWindowDrawList()->AddCircleFilled(pixelOf(clip), px(5), colors::panel);
    ImGui::GetWindowDrawList()->AddCircleFilled(pixelOf(clip), px(3), colors::accent);
  }

 private:
  [[nodiscard]] dvec4 clipOf(const dvec3& point) const { return toClip_ * dvec4(point - eye_, 1); }
  [[nodiscard]] ImVec2 pixelOf(const dvec4& clip) const {
    return im(area_.start + area_.size * (0.5F + vec2(0.5, -0.5) * vec2(dvec2(clip) / clip.w)));
  }

  Area area_;
  dvec3 eye_;
  dmat4 toClip_;
};

/// The corners of its box, and the point that was clicked.
void drawSelection(const Session& session, const Area& area) {
  const std::optional<PickHit>& hit = session.state().selection;
  if (!hit) return;
  const Overlay overlay(session.view().camera, area);
  if (const auto placed = session.state().model->boxOf(hit->drawable)) {
    const auto corner = [&, corners = placed->first.corners()](unsigned index) {
      return dvec3(placed->second * dvec4(corners.at(index), 1));
    };
    const auto draw = [&](ImU32 color, float width) {
      for (unsigned at = 0; at < 8; ++at) {
        for (const unsigned axis : {1U, 2U, 4U}) {
          overlay.line(corner(at), glm::mix(corner(at), corner(at ^ axis), 0.2), color, width);
        }
      }
    };
    // The dark edge keeps it visible over a light picture.
    draw(IM_COL32(0, 0, 0, 110), px(4));
    draw(colors::accent, px(15) / 10);
  }
  overlay.dot(hit->position);
}

dvec3 flightDirection() {
  const auto axis = [](int forwards, int backwards) {
    return (ImGui::IsKeyDown(forwards) ? 1 : 0) - (ImGui::IsKeyDown(backwards) ? 1 : 0);
  };
  return {axis(GLFW_KEY_D, GLFW_KEY_A), axis(GLFW_KEY_E, GLFW_KEY_Q), axis(GLFW_KEY_S, GLFW_KEY_W)};
}

}  // namespace

void Viewport::draw(Session& session, Ui& ui, const Area& area, std::optional<double> seconds,
                    bool withOverlays) {
  ImGui::SetNextWindowPos(im(area.start));
  ImGui::SetNextWindowSize(im(area.size));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::Begin("viewport", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoBringToFrontOnFocus |
                   ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleVar();
  ImGui::InvisibleButton("picture", im(area.size),
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                             ImGuiButtonFlags_MouseButtonMiddle);
  const bool probes = ImGui::IsItemHovered() && !ImGui::IsItemActive();
  session.resize(
      {static_cast<std::uint32_t>(area.size.x), static_cast<std::uint32_t>(area.size.y)});
  takeMouse(session, area);
  takeKeys(session, seconds.value_or(0));
  if (seconds) session.advance(*seconds);

  const bool showsTexture = session.tap().choice().has_value();
  if (showsTexture) {
    const vec2 pointer = fromIm(ImGui::GetMousePos());
    textureView_.drawImage(session, ui, area, probes ? std::optional(pointer) : std::nullopt);
  } else {
    drawPicture(session, ui, area);
    if (withOverlays) drawSelection(session, area);
  }
  ImGui::End();
}

void Viewport::takeMouse(Session& session, const Area& area) {
  const ImGuiIO& io = ImGui::GetIO();
  const bool showsTexture = session.tap().choice().has_value();
  const vec2 pointer = fromIm(io.MousePos);
  if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
    if (showsTexture) {
      textureView_.magnify(io.MouseWheel, pointer, area);
    } else {
      session.steer().zoom(io.MouseWheel);
    }
  }

  if (ImGui::IsItemActivated()) dragged_ = false;
  const bool left = io.MouseDown[ImGuiMouseButton_Left];
  // A hand shakes a little as it clicks.
  if (ImGui::IsItemActive() && (!left || ImGui::IsMouseDragging(ImGuiMouseButton_Left)))
    dragged_ = true;
  if (const vec2 moved = fromIm(io.MouseDelta);
      ImGui::IsItemActive() && dragged_ && moved != vec2(0)) {
    const dvec2 drag = moved / area.size.y;
    if (left && !io.KeyShift) {
      session.steer().orbit(drag);
    } else if (showsTexture) {
      textureView_.pan(moved);
    } else if (io.MouseDown[ImGuiMouseButton_Right]) {
      session.steer().look(drag);
    } else {
      session.steer().pan(drag);
    }
  }

  if (ImGui::IsItemDeactivated() && ImGui::IsItemHovered() && !dragged_ && !showsTexture) {
    const std::optional<PickHit> hit = session.pick(pointer - area.start);
    session.select(hit);
    const bool twice = io.MouseClickedLastCount[ImGuiMouseButton_Left] == 2;
    if (hit && twice) session.steer().centerOn(hit->position);
  }
}

void Viewport::takeKeys(Session& session, double seconds) {
  const ImGuiIO& io = ImGui::GetIO();
  if (io.WantTextInput || io.KeyCtrl || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return;
  if (const dvec3 direction = flightDirection(); direction != dvec3(0)) {
    session.steer().fly(direction * (io.KeyShift ? 4.0 : 1.0), seconds);
  }
  const bool showsTexture = session.tap().choice().has_value();
  if (pressed(GLFW_KEY_F) && showsTexture) textureView_.fit();
  if (pressed(GLFW_KEY_F) && !showsTexture) {
    session.steer().frame(selectedBounds(session.state()), session.view().size.aspect());
  }
  if (pressed(GLFW_KEY_ESCAPE) && showsTexture) session.showTexture(std::nullopt);
  if (pressed(GLFW_KEY_ESCAPE) && !showsTexture) session.select(std::nullopt);
}

void Viewport::drawPicture(const Session& session, Ui& ui, const Area& area) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (session.view().settings.get(backgroundSetting) == "transparent") {
    if (!checks_) {
      Image checks({2, 2}, Format::RGBA8Unorm);
      for (std::uint32_t at = 0; at < 4; ++at) {
        checks.set(at % 2, at / 2, vec4(vec3(at % 3 == 0 ? 0.4F : 0.5F), 1));
      }
      checks_ = Texture::fromImage(session.device(), checks);
    }
    list.AddImage(ui.imageOf(checks_, Filter::Nearest), im(area.start), im(area.end()), {0, 0},
                  im(area.size / px(24)));
  }
  list.AddImage(ui.imageOf(session.picture(), Filter::Nearest), im(area.start), im(area.end()));
}

}  // namespace weft::viewer
