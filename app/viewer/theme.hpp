#pragma once

#include <imgui.h>

namespace weft::viewer {

namespace colors {

inline constexpr ImU32 panel = IM_COL32(24, 25, 29, 255);
inline constexpr ImU32 backdrop = IM_COL32(14, 15, 17, 255);
inline constexpr ImU32 overlay = IM_COL32(24, 25, 29, 232);
inline constexpr ImU32 field = IM_COL32(39, 41, 47, 255);
inline constexpr ImU32 hovered = IM_COL32(52, 55, 63, 255);
inline constexpr ImU32 pressed = IM_COL32(66, 70, 80, 255);
inline constexpr ImU32 text = IM_COL32(228, 229, 233, 255);
inline constexpr ImU32 dim = IM_COL32(146, 150, 161, 255);
inline constexpr ImU32 accent = IM_COL32(236, 178, 76, 255);
inline constexpr ImU32 faintAccent = IM_COL32(236, 178, 76, 64);
inline constexpr ImU32 good = IM_COL32(104, 200, 140, 255);
inline constexpr ImU32 history = IM_COL32(110, 165, 235, 255);
inline constexpr ImU32 error = IM_COL32(255, 138, 128, 255);
inline constexpr ImU32 errorPanel = IM_COL32(72, 26, 28, 255);

}  // namespace colors

/// Gives the current ImGui context its fonts and style.
void applyTheme(float scale);

/// Whole pixels of this display for that many of an ordinary one.
float px(float ordinary);

ImFont* headingFont();

}  // namespace weft::viewer
