#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>
#include <weft/core/math.hpp>
#include <weft/pipeline/blackboard.hpp>

namespace weft {

class ModuleContext;
class RenderPipeline;

/// A module's name and its dependencies, which decide when it runs. The keys must outlive it.
struct ModuleDesc {
  std::string type{};  ///< Unique within a pipeline.
  std::vector<Read> reads{};
  std::vector<Name> writes{};
  /// Keys that it writes from nothing, so that an earlier writer's work would be lost.
  std::vector<Name> creates{};
  /// How a user turns it off, such as "ao.enabled=false", for reports.
  std::string disabledBy{};
};

/// A module's decisions for one frame.
struct Preparation {
  bool enabled = true;
  /// Signals that it reads in this frame, beyond its fixed `reads`.
  std::vector<Name> requirements{};
  /// Where in each pixel to sample, from its centre. One module at most may own the jitter.
  std::optional<vec2> jitter{};
  /// Decisions that a user may want to know of, a line each, for reports.
  std::vector<std::string> notes{};
};

/// A part of the frame. Each frame, all modules are prepared and ordered, and then each enabled one
/// adds its passes. A module may serve several pipelines and views, so what it must remember goes
/// in the context's history.
class RenderModule {
 public:
  explicit RenderModule(ModuleDesc desc) : desc_(std::move(desc)) {}
  RenderModule& operator=(const RenderModule&) = delete;
  virtual ~RenderModule() = default;

  [[nodiscard]] const std::string& type() const { return desc_.type; }
  [[nodiscard]] const ModuleDesc& desc() const { return desc_; }

  /// A producer is asked again if a module prepared after it requires something that it writes.
  virtual Preparation prepare(const ModuleContext& /*context*/) { return {}; }
  virtual void setup(ModuleContext& context) = 0;

 protected:
  RenderModule(const RenderModule&) = default;

 private:
  ModuleDesc desc_;
};

/// A module that owns something, and so belongs to one pipeline at a time.
class StatefulModule : public RenderModule {
 public:
  using RenderModule::RenderModule;

  /// If it throws, the edit is undone.
  virtual void attach(RenderPipeline& /*pipeline*/) {}
  virtual void detach(RenderPipeline& /*pipeline*/) {}
  /// Called once at most, when the module is detached.
  virtual void dispose() {}
  /// A module for a cloned pipeline. Unless this is overridden, cloning throws NotCloneable.
  [[nodiscard]] virtual std::shared_ptr<StatefulModule> clone() const { return nullptr; }

 protected:
  /// A copy belongs to no pipeline.
  StatefulModule(const StatefulModule& other) : RenderModule(other) {}

 private:
  friend class RenderPipeline;
  bool attached_ = false;
  bool disposed_ = false;
};

}  // namespace weft
