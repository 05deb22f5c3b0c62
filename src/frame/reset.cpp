#include <ranges>
#include <weft/frame/reset.hpp>

namespace weft {
namespace {

ResetPolicy policyFor(const Reset& reset, HistoryUse use) {
  using enum ResetPolicy;
  const ResetPolicy wanted = reset.policy.value_or(reset.factor != 1 ? Convert : Reseed);
  const bool isBeyond =
      (wanted == Convert && !use.converts) || (wanted == RejectRegion && !use.masked);
  return isBeyond ? Reseed : wanted;
}

}  // namespace

bool reaches(ResetCause cause, HistoryKind kind) {
  if (cause <= ResetCause::DeviceLoss) return true;
  if (cause <= ResetCause::OriginChange) return kind != HistoryKind::Exposure;
  if (cause == ResetCause::Resize) return false;
  if (cause <= ResetCause::Optical) return kind == HistoryKind::Color;
  if (cause <= ResetCause::BrokenMotion) return isReprojected(kind);
  return kind == HistoryKind::Color || kind == HistoryKind::Exposure;
}

std::optional<Reset> outcomeOf(std::span<const Reset> resets, std::string_view history,
                               HistoryUse use) {
  std::optional<Reset> outcome;
  double factor = 1;
  std::uint32_t cancelled = 0;  // A bit for each cause.
  for (const Reset& reset : std::views::reverse(resets)) {
    const std::uint32_t cause = 1U << static_cast<std::uint32_t>(reset.cause);
    const bool applies =
        reset.history.empty() ? reaches(reset.cause, use.kind) : reset.history == history;
    if (!applies || (cancelled & cause) != 0) continue;
    const ResetPolicy policy = policyFor(reset, use);
    if (policy == ResetPolicy::Keep) cancelled |= cause;
    if (policy == ResetPolicy::Convert) factor *= reset.factor;
    if (!outcome || policy >= outcome->policy)
      outcome = {reset.cause, std::string(history), policy};
  }
  if (outcome && outcome->policy < ResetPolicy::Bypass) outcome->factor = factor;
  return outcome;
}

}  // namespace weft
