#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>
#include <weft/core/error.hpp>
#include <weft/gpu/device.hpp>

#include "adapters.hpp"
#include "bind_group_cache.hpp"
#include "buffer_pool.hpp"
#include "program_cache.hpp"
#include "restorable.hpp"

namespace weft::gpu {

struct NativeError {
  WGPUErrorType type;
  std::string message;
};

/// Everything behind a Device. Its caches hold native objects only, so that nothing in them keeps
/// the device itself alive.
struct DeviceState : std::enable_shared_from_this<DeviceState> {
  /// With no native device yet.
  DeviceState() = default;
  DeviceState(const DeviceState&) = delete;
  DeviceState& operator=(const DeviceState&) = delete;
  ~DeviceState();

  /// Opens a native device as `options` say, and installs it.
  void open();
  /// Puts a native device behind every handle, in place of a lost one or of none.
  void install(Adapter nextAdapter, NativeDevice next);
  /// Asks the device, since the lost callback is late, and a host's device has none of Weft's.
  bool isLost();
  /// The cheapest call that only a lost device refuses. Make it inside `attempt`.
  void probe() const;
  /// Runs the callbacks of finished work, after waiting for a submission unless that is 0.
  void poll(std::uint64_t submission = 0);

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

  /// Throws DeviceLost, as a failure of `what`.
  void requireAlive(std::string_view what);

  [[nodiscard]] Error errorFor(std::string_view what, const NativeError& error);
  [[nodiscard]] bool canFilter(Format format) const;
  NativeBuffer createBuffer(std::uint64_t size, WGPUBufferUsage usage, std::string_view label);
  /// Counts a buffer out, and drops the bind groups that keep it alive.
  void retireBuffer(std::uint64_t id, std::uint64_t size);

  std::optional<DeviceOptions> options;  ///< None for a host's device.
  bool lost = false;
  bool destroyed = false;  ///< By simulateLoss.
  std::uint32_t generation = 0;
  std::uint32_t openEncoders = 0;
  std::uint32_t cacheScopes = 0;
  std::unordered_set<Restorable*> objects;

  NativeInstance instance;
  Adapter adapter;
  NativeDevice device;
  NativeQueue queue;
  Capabilities capabilities;
  DeviceCounters counters;
  std::uint64_t submissions = 0;
  /// The queue's own index, plus `lostSubmissions`, so that it never goes back.
  std::uint64_t lastSubmission = 0;
  std::uint64_t lostSubmissions = 0;
  std::uint64_t finishedSubmission = 0;
  /// A submission whose end the queue has been asked to report, and the flag that it will set.
  std::uint64_t watchedSubmission = 0;
  std::shared_ptr<std::atomic<bool>> watchedHasFinished;

  std::unordered_map<std::uint32_t, bool> formatSupport;
  NativeQuerySet timestamps;
  /// Never read: see Commands::startFilling. Null on a GPU.
  NativeQuerySet fillingMarks;
  static constexpr std::uint32_t mostFillings = 32;
  BindGroupCache bindGroups{*this};
  ProgramCache programs{*this};
  BufferPool constants{*this,
                       WGPUBufferUsage_Uniform | WGPUBufferUsage_Vertex | WGPUBufferUsage_CopyDst};
  BufferPool readbacks{*this, WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst};
  BufferPool resolves{*this, WGPUBufferUsage_QueryResolve | WGPUBufferUsage_CopySrc};

 private:
  void beginAttempt() const;
  [[nodiscard]] std::optional<NativeError> endAttempt() const;
  void dropCaches();
  void releaseDevice();
};

/// For a texture, buffer or sampler. It is never 0, and never used twice.
std::uint64_t newObjectId();

/// wgpu's indented, many-line report as one line.
std::string flatten(std::string_view message);

}  // namespace weft::gpu
