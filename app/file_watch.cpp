#include "file_watch.hpp"

namespace weft::app {
namespace {

/// A missing file has a stamp too.
auto stampOf(const std::string& path) {
  std::error_code ignored;
  return std::pair(std::filesystem::last_write_time(path, ignored),
                   std::filesystem::file_size(path, ignored));
}

}  // namespace

void FileWatch::add(const std::string& path) {
  reported_.insert(*seen_.try_emplace(path, stampOf(path)).first);
}

bool FileWatch::changed() {
  bool settled = true;
  for (auto& [path, stamp] : seen_) {
    const auto now = stampOf(path);
    settled = std::exchange(stamp, now) == now && settled;
  }
  if (!settled || seen_ == reported_) return false;
  reported_ = seen_;
  return true;
}

}  // namespace weft::app
