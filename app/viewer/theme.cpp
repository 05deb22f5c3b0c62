#include "theme.hpp"

#include <cmath>
#include <span>

/// Has the assembler put a file in the program, between the symbols NAME and NAMEEnd.
#define EMBED(name, path) \
  asm(".pushsection .rodata\n" name ": .incbin \"" path "\"\n" name "End:\n.popsection")

EMBED("regularFont", REGULAR_FONT);
EMBED("mediumFont", MEDIUM_FONT);
extern "C" char regularFont[], regularFontEnd[], mediumFont[], mediumFontEnd[];

namespace weft::viewer {
namespace {

constexpr float fontHeight = 16;

void addFont(std::span<char> file, float scale) {
  // Latin, Greek, Cyrillic, Vietnamese, punctuation, and the replacement character.
  static constexpr ImWchar ranges[] = {0x20,   0x24F,  0x370,  0x4FF,  0x1EA0, 0x1EF9,
                                       0x2010, 0x2026, 0xFFFD, 0xFFFD, 0};
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.OversampleH = scale < 1.5F ? 3 : 1;
  config.PixelSnapH = config.OversampleH == 1;
  config.RasterizerMultiply = 1.15F;
  ImGui::GetIO().Fonts->AddFontFromMemoryTTF(file.data(), static_cast<int>(file.size()),
                                             std::round(fontHeight * scale), &config, ranges);
}

void paint(ImU32 color, std::initializer_list<ImGuiCol> parts) {
  for (const ImGuiCol part : parts) ImGui::GetStyle().Colors[part] = ImColor(color);
}

}  // namespace

void applyTheme(float scale) {
  addFont({regularFont, regularFontEnd}, scale);
  addFont({mediumFont, mediumFontEnd}, scale);

  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowPadding = {12, 10};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {8, 5};
  style.CellPadding = {4, 2};
  style.WindowBorderSize = 0;
  style.WindowRounding = 6;
  style.PopupRounding = 6;
  style.FrameRounding = 4;
  style.GrabRounding = 3;
  style.GrabMinSize = 8;
  style.ScrollbarSize = 10;
  style.ScaleAllSizes(scale);
  style.WindowMinSize = {1, 1};

  paint(colors::text, {ImGuiCol_Text});
  paint(colors::dim, {ImGuiCol_TextDisabled});
  paint(colors::panel, {ImGuiCol_WindowBg});
  paint(IM_COL32(32, 34, 39, 255), {ImGuiCol_PopupBg});
  paint(colors::field, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator});
  paint(colors::hovered, {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered,
                          ImGuiCol_ScrollbarGrab, ImGuiCol_Border});
  paint(colors::pressed, {ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive,
                          ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
  paint(colors::accent, {ImGuiCol_CheckMark});
  paint(colors::faintAccent, {ImGuiCol_Header, ImGuiCol_TextSelectedBg});
  paint(IM_COL32(236, 178, 76, 130), {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
  paint(0, {ImGuiCol_ScrollbarBg, ImGuiCol_ChildBg, ImGuiCol_NavHighlight});
  paint(IM_COL32(0, 0, 0, 120), {ImGuiCol_ModalWindowDimBg});
}

float px(float ordinary) {
  return std::round(ordinary * ImGui::GetIO().Fonts->Fonts[0]->FontSize / fontHeight);
}

ImFont* headingFont() {
  return ImGui::GetIO().Fonts->Fonts[1];
}

}  // namespace weft::viewer
