#pragma once

#include <weft/gpu/readback.hpp>

#include "effect_files.hpp"

/// The modules that a batch adds to a frame.
namespace weft::app {

/// While it is on, it reads back the exposure that the meter chose.
class ExposureProbe : public RenderModule {
 public:
  ExposureProbe();

  Preparation prepare(const ModuleContext& /*context*/) override { return {.enabled = on}; }
  void setup(ModuleContext& context) override;
  /// Waits for the last frame's.
  [[nodiscard]] double stops() const;

  bool on = false;

 private:
  Readback reading_;
  double preExposure_ = 1;
};

/// Whether it samples its own last output.
bool feedsBack(const Effect& effect);

/// Gives an effect its output for the last image as `previous`, since an offline image has no
/// history. It goes right after the effect's module.
class Feedback : public RenderModule {
 public:
  explicit Feedback(const PlacedEffect& placed);

  /// Makes `previous` zero, for images of that size.
  void restart(const Device& device, Size size);

  Preparation prepare(const ModuleContext& context) override;
  void setup(ModuleContext& context) override;

 private:
  Effect effect_;
  Texture previous_;
};

/// For a pipeline that makes only data, the picture that it must have.
std::shared_ptr<RenderModule> blankPicture();

}  // namespace weft::app
