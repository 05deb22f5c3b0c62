#include <fmt/core.h>

#include <mutex>
#include <utility>
#include <weft/core/log.hpp>

namespace weft {
namespace {

struct Warnings {
  std::recursive_mutex mutex;
  WarningHandler handler;
};

Warnings& warnings() {
  static Warnings instance;
  return instance;
}

}  // namespace

void warn(std::string_view message) {
  const std::scoped_lock lock(warnings().mutex);
  if (warnings().handler) {
    warnings().handler(message);
  } else {
    fmt::print(stderr, "weft: warning: {}\n", message);
  }
}

WarningHandler setWarningHandler(WarningHandler handler) {
  const std::scoped_lock lock(warnings().mutex);
  return std::exchange(warnings().handler, std::move(handler));
}

}  // namespace weft
