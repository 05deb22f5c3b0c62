#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>
#include <weft/core/error.hpp>
#include <weft/gpu/device.hpp>

#include "adapters.hpp"
#include "bind_group_cache.hpp"
#include "buffer_pool.hpp"
#include "program_cache.hpp"

namespace weft::gpu {

struct NativeError {
  WGPUErrorType type;
  std::string message;
};

/// Everything behind a Device. Its caches hold native objects only, so that nothing in them keeps
/// the device itself alive.
struct DeviceState {
  explicit DeviceState(const DeviceOptions& options);

  /// Runs calls into wgpu-native that do not throw, and returns the first error that they raise.
  template <class Calls>
  std::optional<NativeError> attempt(const Calls& calls) {
    beginAttempt();
    calls();
    return endAttempt();
  }

  /// The same, throwing the error as a failure of `what`.
  template <class Calls>
  void require(std::string_view what, const Calls& calls) {
    if (const std::optional<NativeError> error = attempt(calls)) throw errorFor(what, *error);
  }

  [[nodiscard]] Error errorFor(std::string_view what, const NativeError& error) const;
  [[nodiscard]] bool canFilter(Format format) const;
  NativeBuffer createBuffer(std::uint64_t size, WGPUBufferUsage usage, std::string_view label);
  /// Counts a buffer out, and drops the bind groups that keep it alive.
  void retireBuffer(std::uint64_t id, std::uint64_t size);

  bool lost = false;
  NativeInstance instance;
  Adapter adapter;
  NativeDevice device;
  NativeQueue queue;
  Capabilities capabilities;
  DeviceCounters counters;
  std::uint64_t submissions = 0;
  std::uint64_t lastSubmission = 0;  ///< The queue's own index.

  std::unordered_map<std::uint32_t, bool> formatSupport;
  NativeQuerySet timestamps;
  BindGroupCache bindGroups{*this};
  ProgramCache programs{*this};
  BufferPool constants{*this,
                       WGPUBufferUsage_Uniform | WGPUBufferUsage_Vertex | WGPUBufferUsage_CopyDst};
  BufferPool readbacks{*this, WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst};
  BufferPool resolves{*this, WGPUBufferUsage_QueryResolve | WGPUBufferUsage_CopySrc};

 private:
  void beginAttempt() const;
  [[nodiscard]] std::optional<NativeError> endAttempt() const;
};

/// For a texture, buffer or sampler. It is never 0, and never used twice.
std::uint64_t newObjectId();

/// wgpu's indented, many-line report as one line.
std::string flatten(std::string_view message);

}  // namespace weft::gpu
