#include "viewer.hpp"

#include <algorithm>
#include <utility>

#include "camera_choice.hpp"

namespace weft::viewer {
namespace {

using Seconds = std::chrono::duration<double>;

/// How often files are looked at, which is all that an idle viewer does.
constexpr Seconds tick{0.1};
/// After a stall, such as a shader's compilation, things go on from where they were.
constexpr double longestStep = 0.25;
/// Where frames are slow, the picture converges only once the user's hands have rested, so that the
/// panel still answers quickly.
constexpr Seconds slowFrame{0.05};
constexpr Seconds handsOff{0.3};

std::uint32_t panelPixels(const app::Screen& screen) {
  return static_cast<std::uint32_t>(std::round(Layout::panelWidth * screen.scale));
}

/// The default picture, less what would not fit the screen beside the panel.
Size pictureSizeFor(const app::Screen& screen) {
  const Size wanted = app::defaultSize.scaled(screen.scale, screen.scale);
  const Size room = screen.workArea.scaled(0.94, 0.9);
  if (room.width <= 2 * panelPixels(screen)) return {panelPixels(screen), panelPixels(screen)};
  return {std::min(wanted.width, room.width - panelPixels(screen)),
          std::min(wanted.height, room.height)};
}

}  // namespace

Viewer::Viewer(const Device& device, const app::SceneOptions& options, const app::Screen& screen)
    : session_(device, options.size.value_or(pictureSizeFor(screen))),
      reloader_(session_, options),
      ui_(device, screen.scale),
      layout_(session_, reloader_, ui_),
      window_(device,
              {session_.view().size.width + panelPixels(screen), session_.view().size.height},
              title_),
      uiRenderer_(device) {
  Ui::useClipboardOf(window_);
  const auto pipeline = std::make_shared<RenderPipeline>();
  pipeline->append(uiModule_);
  uiView_.pipeline = pipeline;
}

bool Viewer::step() {
  const bool hadEvents = takeEvents();
  const Clock::time_point now = Clock::now();
  const double elapsed = Seconds(now - std::exchange(lastStep_, now)).count();
  if (now - lastPoll_ >= tick) {
    lastPoll_ = now;
    reloader_.poll();
  }
  if (const std::string title = layout_.sceneName() + " - Weft"; title != title_) {
    title_ = title;
    window_.setTitle(title);
  }
  if (hadEvents) lastEvent_ = now;
  if (frameTime_ > slowFrame && now - lastEvent_ < handsOff) session_.skipRefinement();

  const std::uint64_t frames = session_.framesDrawn();
  const bool changed = !window_.surface().size().empty() && draw(elapsed);
  if (session_.framesDrawn() != frames) frameTime_ = Clock::now() - now;
  busy_ = changed || hadEvents;
  return !window_.isClosed() && !layout_.wantsToQuit();
}

bool Viewer::takeEvents() {
  using enum app::WindowEvent::Kind;
  const std::vector<app::WindowEvent> events = window_.waitForEvents(busy_ ? 0 : tick.count());
  for (const app::WindowEvent& event : events) {
    if (event.kind == Drop) {
      reloader_.open(event.path);
    } else if (event.kind == Damage) {
      shownAt_.reset();
    } else {
      ui_.post(event);
    }
  }
  return !events.empty();
}

bool Viewer::draw(double elapsed) {
  const Device& device = session_.device();
  const std::uint32_t generation = device.generation();
  try {
    device.recover();
    return show(layOut(elapsed));
  } catch (const Error& error) {
    ui_.abandonFrame();
    if (device.isLost() || device.generation() != generation) return false;
    // A texture may be too large to look into.
    if (!session_.tap().choice()) throw;
    session_.showTexture(std::nullopt);
    session_.notices.complain("edit", error.what());
    return true;
  }
}

UiDrawing Viewer::layOut(double elapsed) {
  // What starts now did not start while the viewer slept.
  const double seconds = std::min(elapsed, busy_ ? longestStep : 1.0 / 60);
  UiDrawing drawing;
  for (bool isLast = false; !isLast;) {
    ui_.begin(window_.surface().size(), std::exchange(elapsed, 0));
    isLast = !ui_.hasInputLeft();
    layout_.draw(isLast ? std::optional(seconds) : std::nullopt);
    drawing = ui_.end();
  }
  return drawing;
}

bool Viewer::show(UiDrawing drawing) {
  const Device& device = session_.device();
  // Images are drawn again in place, which leaves the drawing the same.
  if (shownAt_ == device.lastSubmission() && drawing == uiModule_->drawing) return false;
  shownAt_.reset();
  uiModule_->drawing = std::move(drawing);
  uiView_.target = window_.surface().acquire();
  if (!uiView_.target) return false;
  uiRenderer_.render(nothing_, uiView_);
  window_.surface().present();
  // Frames that queued up would answer the mouse late.
  device.wait();
  shownAt_ = device.lastSubmission();
  return true;
}

}  // namespace weft::viewer
