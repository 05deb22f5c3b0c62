#pragma once

#include <weft/renderer/renderer.hpp>

// What is settled about a frame, in the order in which it is settled. None changes afterwards.

namespace weft::renderer {

/// A frame state whose scene is on the GPU, with each instance's last two presented poses.
struct FrozenFrame {
  const FrameState& state;
  const GpuScene& gpuScene;
  float preExposure;
  dvec3 origin = state.scene.origin();
  std::uint64_t nodeRevision = state.scene.nodeTable().log.revision();
};

/// A camera at one instant, with all that the view's next frame compares itself with.
struct ViewState {
  Camera camera;
  dvec3 origin;  ///< The scene's, which the camera is relative to.
  Size size;
  double time;
  float preExposure;
  std::uint64_t scene;
  std::uint64_t instant;
  std::uint64_t nodeRevision;
  std::uint32_t solverVersion;
  LightingConversion lighting;
  std::uint32_t deviceGeneration;

  static ViewState of(const FrozenFrame& frame, const Camera& camera, Size size,
                      const Device& device);
};

/// Resets in order, with the regions of those that have one.
struct ResetList {
  std::vector<Reset> resets;
  std::vector<RejectedRegion> regions;

  /// Throws InvalidArgument if the policy, the factor and the region disagree, or the mask is
  /// unfit.
  void add(Reset reset, ResetRegion region = {});
};

/// All that decides a view's frame but its settings and modules.
struct SealedView {
  ViewState current;
  ViewState previous;  ///< In the current origin. After a cut, its camera is the current one.
  ResetList resets{};  ///< Those that Weft has found, and then the caller's.
  bool followsCut = true;
  // How many of the caller's it has taken.
  std::size_t requestedResets = 0;
  std::size_t requestedRegions = 0;
};

/// Throws InvalidArgument if the frame's lighting contradicts the view's last.
SealedView seal(const FrozenFrame& frame, const ViewState& current,
                const std::optional<ViewState>& previous, const ResetList& requested);

}  // namespace weft::renderer
