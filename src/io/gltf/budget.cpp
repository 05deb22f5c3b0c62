#include "gltf/budget.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

namespace weft::gltf {
namespace {

// A scene may take this much memory, plus a multiple of the bytes that it came from.
constexpr std::uint64_t baseAllowance = std::uint64_t{2} << 30U;
constexpr std::uint64_t maxExpansion = 512;

}  // namespace

Budget::Budget(const Document& document, std::uint64_t limit)
    : document_(&document),
      chosenLimit_(limit),
      machineBytes_(static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE))) {}

void Budget::spend(std::uint64_t count, std::uint64_t bytesEach, const Json& owner) {
  const std::uint64_t earned = baseAllowance + maxExpansion * document_->bytesRead();
  const std::uint64_t limit = chosenLimit_ != 0 ? chosenLimit_ : std::min(earned, machineBytes_);
  // Two of a file's numbers can have a product that overflows.
  const double bytes =
      std::min(static_cast<double>(count) * static_cast<double>(bytesEach), 0x1p56);
  const std::uint64_t total = spent_ += static_cast<std::uint64_t>(bytes);
  if (total <= limit) return;

  std::string_view rule = limit == earned ? "allowed for so small a file" : "that the machine has";
  if (chosenLimit_ != 0) rule = "chosen as its memory limit";
  owner.fail(fmt::format("takes the scene to {} MiB, past the {} MiB {}", total >> 20U,
                         limit >> 20U, rule),
             ErrorCode::LimitExceeded);
}

}  // namespace weft::gltf
