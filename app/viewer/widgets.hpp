#pragma once

#include <imgui.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include <weft/core/math.hpp>
#include <weft/core/texture_shape.hpp>

#include "theme.hpp"

/// ImGui gives % and ## a meaning in labels. These take any text as it is.
namespace weft::viewer {

inline ImVec2 im(vec2 point) {
  return {point.x, point.y};
}

inline vec2 fromIm(ImVec2 point) {
  return {point.x, point.y};
}

/// A rectangle of the window, in pixels.
struct Area {
  vec2 start{0};
  vec2 size{0};

  [[nodiscard]] vec2 end() const { return start + size; }
  /// The last widget's.
  static Area ofItem();
};

/// Such as "rgba16float, 512×512, 10 mips".
std::string shapeText(const TextureShape& shape);
/// Empty if there is none.
std::string millisecondsText(std::optional<double> time);

void text(std::string_view words, ImU32 color = colors::text);
/// With no width, at the window's edge.
void wrappedText(std::string_view words, ImU32 color = colors::text, float width = 0);
void heading(std::string_view words);
/// On one line, centred in height and cut off at the sides. `align` runs from 0, left, to 1.
void textIn(const Area& area, std::string_view words, ImU32 color = colors::text, float align = 0);
/// For the last widget.
void tooltip(std::string_view words);

/// Starts a row. The next widget fills the rest of it.
void label(std::string_view words, ImU32 color = colors::dim);
/// A row of a label and text.
void fact(std::string_view name, std::string_view value);

/// These return a new choice.
std::optional<std::size_t> dropDown(const char* id, const std::vector<std::string>& names,
                                    std::size_t current);
std::optional<std::size_t> segments(const char* id, const std::vector<std::string>& names,
                                    std::size_t current, float width = 0);

enum class Icon : std::uint8_t { Play, Pause, Close };
bool iconButton(const char* id, Icon icon, std::string_view hint);

/// Begins a window with no frame, whose `pivot`, in fractions of its size, is at `place`. With no
/// width it is a caption, which fits its text and lets the mouse through. End it with ImGui::End.
void beginOverlay(const char* id, vec2 place, vec2 pivot, float width = 0,
                  ImU32 color = colors::overlay);

/// Whether a key, by GLFW's number, was just pressed other than to type text.
bool pressed(int key, bool withControl = false);

}  // namespace weft::viewer
