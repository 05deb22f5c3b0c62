#include "notices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "text_table.hpp"

namespace weft::viewer {
namespace {

constexpr std::chrono::seconds timeOnScreen{4};
constexpr std::size_t mostOnScreen = 4;

}  // namespace

Notices::Notices()
    : outerHandler_(setWarningHandler(
          [this](std::string_view text) { say(fmt::format("Warning: {}", text)); })) {}

Notices::~Notices() {
  setWarningHandler(outerHandler_);
}

void Notices::say(const std::string& text) {
  fmt::print(stderr, "{}\n", app::oneLine(text));
  const std::scoped_lock lock(mutex_);
  std::erase_if(recent_, [&](const auto& notice) { return notice.first == text; });
  if (recent_.size() == mostOnScreen) recent_.erase(recent_.begin());
  recent_.emplace_back(text, std::chrono::steady_clock::now() + timeOnScreen);
}

std::vector<std::string> Notices::recent() {
  const std::scoped_lock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  std::erase_if(recent_, [&](const auto& notice) { return notice.second < now; });
  std::vector<std::string> texts(recent_.size());
  std::ranges::transform(recent_, texts.begin(), [](const auto& notice) { return notice.first; });
  return texts;
}

void Notices::complain(const std::string& topic, const std::string& text) {
  if (std::exchange(problems_[topic], text) != text) fmt::print(stderr, "{}\n", app::oneLine(text));
}

}  // namespace weft::viewer
