#include "ui.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui_internal.h>

#include <algorithm>
#include <glm/common.hpp>

#include "theme.hpp"

namespace weft::viewer {
namespace {

using app::WindowEvent;

constexpr std::pair<ImGuiKey, int> editingKeys[] = {{ImGuiKey_Tab, GLFW_KEY_TAB},
                                                    {ImGuiKey_LeftArrow, GLFW_KEY_LEFT},
                                                    {ImGuiKey_RightArrow, GLFW_KEY_RIGHT},
                                                    {ImGuiKey_UpArrow, GLFW_KEY_UP},
                                                    {ImGuiKey_DownArrow, GLFW_KEY_DOWN},
                                                    {ImGuiKey_Home, GLFW_KEY_HOME},
                                                    {ImGuiKey_End, GLFW_KEY_END},
                                                    {ImGuiKey_Delete, GLFW_KEY_DELETE},
                                                    {ImGuiKey_Backspace, GLFW_KEY_BACKSPACE},
                                                    {ImGuiKey_Enter, GLFW_KEY_ENTER},
                                                    {ImGuiKey_KeyPadEnter, GLFW_KEY_KP_ENTER},
                                                    {ImGuiKey_Escape, GLFW_KEY_ESCAPE},
                                                    {ImGuiKey_A, GLFW_KEY_A},
                                                    {ImGuiKey_C, GLFW_KEY_C},
                                                    {ImGuiKey_V, GLFW_KEY_V},
                                                    {ImGuiKey_X, GLFW_KEY_X},
                                                    {ImGuiKey_Y, GLFW_KEY_Y},
                                                    {ImGuiKey_Z, GLFW_KEY_Z}};

void apply(const WindowEvent& event, ImGuiIO& io) {
  using enum WindowEvent::Kind;
  if (event.kind == Move) io.MousePos = {event.value.x, event.value.y};
  if (event.kind == Leave && !ImGui::IsAnyMouseDown()) io.MousePos = {-FLT_MAX, -FLT_MAX};
  if (event.kind == Button && event.code < ImGuiMouseButton_COUNT) {
    io.MouseDown[event.code] = event.down;
  }
  if (event.kind == Wheel) io.MouseWheel += event.value.y;
  if (event.kind == Text) io.AddInputCharacter(static_cast<unsigned>(event.code));
  if (event.kind == Key) io.KeysDown[event.code] = event.down;
  io.KeyCtrl = io.KeysDown[GLFW_KEY_LEFT_CONTROL] || io.KeysDown[GLFW_KEY_RIGHT_CONTROL];
  io.KeyShift = io.KeysDown[GLFW_KEY_LEFT_SHIFT] || io.KeysDown[GLFW_KEY_RIGHT_SHIFT];
}

Texture fontAtlas(const Device& device) {
  unsigned char* pixels = nullptr;
  ivec2 extent{0};
  ImGui::GetIO().Fonts->GetTexDataAsRGBA32(&pixels, &extent.x, &extent.y);
  const Size size{static_cast<std::uint32_t>(extent.x), static_cast<std::uint32_t>(extent.y)};
  const std::span bytes = std::as_bytes(std::span(pixels, 4 * size.area()));
  return Texture::fromImage(device, Image(size, Format::RGBA8Unorm, {bytes.begin(), bytes.end()}));
}

Rect clipOf(const ImDrawCmd& command, ImVec2 display) {
  const vec2 limit(display.x, display.y);
  const ImVec4& edges = command.ClipRect;
  const uvec2 start(glm::clamp(vec2(edges.x, edges.y), vec2(0), limit));
  const uvec2 end(glm::clamp(vec2(edges.z, edges.w), vec2(start), limit));
  return {start.x, start.y, end.x - start.x, end.y - start.y};
}

}  // namespace

Ui::Ui(const Device& device, float scale) : context_(ImGui::CreateContext()) {
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
  io.ConfigDragClickToInputText = true;
  io.MouseDragThreshold = 3 * scale;
  for (const auto& [meaning, key] : editingKeys) io.KeyMap[meaning] = key;
  applyTheme(scale);
  font_ = {fontAtlas(device), Filter::Linear};
  io.Fonts->SetTexID(&font_);
}

Ui::~Ui() {
  ImGui::DestroyContext(context_);
}

void Ui::useClipboardOf(app::Window& window) {
  ImGuiIO& io = ImGui::GetIO();
  io.ClipboardUserData = &window;
  io.GetClipboardTextFn = [](void* from) { return static_cast<app::Window*>(from)->clipboard(); };
  io.SetClipboardTextFn = [](void* to, const char* text) {
    static_cast<app::Window*>(to)->setClipboard(text);
  };
}

void Ui::begin(Size size, double seconds) {
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {static_cast<float>(size.width), static_cast<float>(size.height)};
  // Events have no times, so a slow frame must not part a double click or make a key repeat.
  io.DeltaTime = std::clamp(static_cast<float>(seconds), 1e-6F, 0.1F);
  takeInput();
  ImGui::NewFrame();
}

// A frame takes one button or key, or a run of events of another kind.
void Ui::takeInput() {
  using enum WindowEvent::Kind;
  while (!events_.empty()) {
    const WindowEvent::Kind kind = events_.front().kind;
    apply(events_.front(), ImGui::GetIO());
    events_.pop_front();
    if (kind == Button || kind == Key || (!events_.empty() && events_.front().kind != kind)) return;
  }
}

ImTextureID Ui::imageOf(const Texture& texture, Filter filter) {
  return &images_.emplace_back(Source{texture, filter});
}

void Ui::abandonFrame() {
  if (!context_->WithinFrameScope) return;
  ImGui::ErrorCheckEndFrameRecover(nullptr);
  ImGui::EndFrame();
  images_.clear();
}

UiDrawing Ui::end() {
  ImGui::Render();
  const ImDrawData& data = *ImGui::GetDrawData();
  UiDrawing drawing;
  for (const ImDrawList* list : std::span(data.CmdLists, data.CmdListsCount)) {
    for (const ImDrawCmd& command : list->CmdBuffer) {
      const Rect clip = clipOf(command, data.DisplaySize);
      if (command.ElemCount == 0 || clip.width == 0 || clip.height == 0) continue;
      const auto& [texture, filter] = *static_cast<const Source*>(command.TextureId);
      drawing.batches.push_back(
          {.image = texture,
           .filter = filter,
           .clip = clip,
           .firstIndex = static_cast<std::uint32_t>(drawing.indices.size() + command.IdxOffset),
           .indices = command.ElemCount,
           .baseVertex = static_cast<std::int32_t>(drawing.vertices.size() + command.VtxOffset)});
    }
    drawing.indices.insert(drawing.indices.end(), list->IdxBuffer.begin(), list->IdxBuffer.end());
    for (const ImDrawVert& vertex : list->VtxBuffer) {
      drawing.vertices.push_back(
          {{vertex.pos.x, vertex.pos.y}, {vertex.uv.x, vertex.uv.y}, vertex.col});
    }
  }
  images_.clear();
  return drawing;
}

}  // namespace weft::viewer
