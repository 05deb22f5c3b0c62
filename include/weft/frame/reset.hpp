#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace weft {

/// What a history holds, which decides the resets that reach it.
enum class HistoryKind : std::uint8_t {
  Other,      ///< Only cuts and their like reset it.
  Color,      ///< Reprojected radiance.
  Occlusion,  ///< Reprojected, and made from geometry alone.
  Exposure,
};

constexpr bool isReprojected(HistoryKind kind) {
  return kind == HistoryKind::Color || kind == HistoryKind::Occlusion;
}

/// What a history's reader says of itself. What it cannot do becomes a whole reset.
struct HistoryUse {
  HistoryKind kind = HistoryKind::Other;
  bool masked = false;    ///< It reads `reactiveMask` in this frame.
  bool converts = false;  ///< It applies History::conversion.
};

enum class ResetCause : std::uint8_t {
  // Every history.
  Restart,
  DeviceLoss,
  // Every history but exposure.
  Cut,
  ProjectionJump,
  SceneLoad,
  SolverReset,
  QualityChange,
  OriginChange,  ///< One that Scene::rebase did not make.
  // Only a history whose size or format has changed, which finds that out itself.
  Resize,
  // Colour.
  Shadow,
  Emissive,
  Foam,
  Optical,
  // Colour and occlusion.
  Topology,
  Deformation,
  BrokenMotion,  ///< A spawn, despawn, teleport or reparenting, or motion that the view missed.
  // Colour and exposure.
  RadianceBasis,
  Primaries,
  QuantityConvention,
  ExposureKey,
};

/// From the mildest. Of several that reach a history, the strongest is done.
enum class ResetPolicy : std::uint8_t {
  Keep,          ///< Cancels the earlier resets of its cause.
  Convert,       ///< Scales the radiance that it holds.
  RejectRegion,  ///< Drops it where `reactiveMask` says.
  Bypass,        ///< The frame neither reads it nor adds to it.
  Reseed,        ///< Drops it, and starts again from this frame.
};

struct Reset {
  ResetCause cause = ResetCause::Cut;
  std::string history{};  ///< One by name, in place of all that the cause reaches.
  /// By default RejectRegion with a region, Convert with a factor, and otherwise Reseed.
  std::optional<ResetPolicy> policy{};
  double factor = 1;  ///< New radiance over old.

  bool operator==(const Reset&) const = default;
};

bool reaches(ResetCause cause, HistoryKind kind);

/// What resets, in order, come to for one history; nothing if none reaches it.
std::optional<Reset> outcomeOf(std::span<const Reset> resets, std::string_view history,
                               HistoryUse use);

}  // namespace weft
