#pragma once

#include <weft/pipeline/module_context.hpp>
#include <weft/pipeline/module_order.hpp>
#include <weft/pipeline/render_pipeline.hpp>

namespace weft {

/// What a module said of itself and of one frame.
struct ModuleStatus {
  std::string type{};
  bool enabled = false;
  std::string disabledBy{};
  std::vector<std::string> notes{};
};

/// Turns a pipeline into a graph, in two steps with the view's constants settled between them.
class FrameAssembler {
 public:
  /// For the context.
  [[nodiscard]] const ModuleContext::Assembly& assembly() const { return assembly_; }

  /// Prepares and orders the modules. Returns the jitter, if one of them asks for it.
  std::optional<vec2> prepare(const RenderPipeline& pipeline, const ModuleContext& context);

  /// Has each enabled module add its passes. Returns the last `presentedColor`, if any.
  std::optional<TextureHandle> setup(ModuleContext& context);

  /// Lets go of the modules, which it holds so that a pass may edit its own pipeline.
  void finish();

  /// Of the last frame that was prepared, in authored order.
  [[nodiscard]] const std::vector<ModuleStatus>& statuses() const { return statuses_; }

 private:
  struct Entry {
    std::shared_ptr<RenderModule> module;
    Preparation preparation;
    bool due = true;
  };

  /// What an enabled module's place in the order depends on.
  struct Ordered {
    std::weak_ptr<RenderModule> module;
    std::uint64_t requirements = 0;  ///< A hash.
  };

  void orderIfChanged();
  void prepareAll(const ModuleContext& context);
  void require(Name key, const Entry& by);

  ModuleContext::Assembly assembly_;
  std::vector<Entry> entries_;
  std::vector<ModuleUse> uses_;
  std::vector<std::uint32_t> enabled_;
  std::vector<std::uint32_t> order_;
  std::vector<Ordered> orderedFor_;
  std::vector<ModuleStatus> statuses_;
};

}  // namespace weft
