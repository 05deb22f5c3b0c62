#pragma once

#include <weft/gpu/device.hpp>

namespace weft::gpu {

/// An object that its device makes anew after a loss.
class Restorable {
 public:
  explicit Restorable(Device owner);
  Restorable(const Restorable&) = delete;
  Restorable& operator=(const Restorable&) = delete;
  virtual ~Restorable();

  /// Replaces its native object with one of the new device's.
  virtual void restore() = 0;

  Device device;
  bool keepsCopy;  ///< Of what the CPU writes to it.
};

}  // namespace weft::gpu
