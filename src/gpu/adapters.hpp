#pragma once

#include <vector>
#include <weft/gpu/device.hpp>

#include "native.hpp"

namespace weft::gpu {

struct Adapter {
  NativeAdapter native;
  AdapterInfo info;
  std::vector<WGPUFeatureName> features;  ///< Those that Weft can use.
  WGPULimits limits{};
};

/// Takes over the reference.
Adapter describe(WGPUAdapter native);

/// A reference to the process's one instance.
NativeInstance sharedInstance();

/// Throws NoAdapter.
Adapter chooseAdapter(WGPUInstance instance, const DeviceOptions& options);

constexpr WGPUFeatureName feature(WGPUNativeFeature native) {
  return static_cast<WGPUFeatureName>(native);
}

}  // namespace weft::gpu
