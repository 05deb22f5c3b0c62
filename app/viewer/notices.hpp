#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <string>
#include <vector>
#include <weft/core/log.hpp>

namespace weft::viewer {

/// What the viewer has to tell the user, on screen and on standard error. While it lives, it gets
/// Weft's warnings too.
class Notices {
 public:
  Notices();
  Notices(const Notices&) = delete;
  Notices& operator=(const Notices&) = delete;
  ~Notices();

  /// For a few seconds. Any thread may call it.
  void say(const std::string& text);
  [[nodiscard]] std::vector<std::string> recent();

  /// Until the topic is resolved.
  void complain(const std::string& topic, const std::string& text);
  void resolve(const std::string& topic) { problems_.erase(topic); }
  [[nodiscard]] const std::map<std::string, std::string>& problems() const { return problems_; }

 private:
  std::mutex mutex_;
  std::vector<std::pair<std::string, std::chrono::steady_clock::time_point>> recent_;
  std::map<std::string, std::string> problems_;
  WarningHandler outerHandler_;
};

}  // namespace weft::viewer
