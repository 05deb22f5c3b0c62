#pragma once

#include <concepts>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>
#include <weft/pipeline/render_module.hpp>

namespace weft {

/// Names a module in a pipeline: the object itself, or its type.
struct Anchor {
  std::string type;
  const RenderModule* module = nullptr;

  Anchor(std::string name) : type(std::move(name)) {}
  Anchor(std::string_view name) : type(name) {}
  Anchor(const char* name) : type(name) {}
  Anchor(const RenderModule& object) : type(object.type()), module(&object) {}
  template <std::derived_from<RenderModule> Module>
  Anchor(const std::shared_ptr<Module>& object)
      : type(object ? object->type() : ""), module(object.get()) {}
};

/// An ordered list of modules, which a view turns into a graph each frame.
///
///     auto pipeline = createForwardPlusPipeline();
///     pipeline->insertAfter(ForwardPlusModules::lightPass(), std::make_shared<Outline>());
///     view.pipeline = pipeline;
///
/// Edits throw UnknownAnchor, DuplicateModule, ModuleOwned for a stateful module that another
/// pipeline holds, and Disposed. One that throws changes nothing, unless it was a module's `detach`
/// that threw: that module is gone all the same. A module's `attach` cannot edit the pipeline.
class RenderPipeline {
 public:
  using Module = std::shared_ptr<RenderModule>;

  RenderPipeline() = default;
  RenderPipeline(const RenderPipeline&) = delete;
  RenderPipeline& operator=(const RenderPipeline&) = delete;
  /// Disposes of it.
  ~RenderPipeline();

  RenderPipeline& append(Module module);
  RenderPipeline& prepend(Module module);
  RenderPipeline& insertBefore(const Anchor& anchor, Module module);
  RenderPipeline& insertAfter(const Anchor& anchor, Module module);
  /// These two detach the old module, and leave it fit for use elsewhere.
  RenderPipeline& replace(const Anchor& anchor, Module module);
  RenderPipeline& remove(const Anchor& anchor);

  /// Null if there is none.
  [[nodiscard]] Module get(const Anchor& anchor);
  [[nodiscard]] std::shared_ptr<const RenderModule> get(const Anchor& anchor) const;
  [[nodiscard]] bool has(const Anchor& anchor) const { return get(anchor) != nullptr; }
  /// In authored order.
  [[nodiscard]] std::vector<std::string> types() const;

  /// Shares the plain modules and clones the stateful ones.
  [[nodiscard]] std::shared_ptr<RenderPipeline> clone() const;

  /// Removes the module if it is here, and disposes of it.
  void disposeModule(const Module& module);
  /// Detaches and disposes of every module, last first. If any throws, the rest still go, and the
  /// first exception is thrown at the end. Afterwards it can be neither edited nor rendered.
  void dispose();

 private:
  friend class FrameAssembler;

  [[nodiscard]] std::size_t find(const Anchor& anchor) const;
  [[nodiscard]] std::size_t require(const Anchor& anchor) const;
  void checkUsable() const;
  void checkEditable() const;
  void admit(const Module& module, const RenderModule* replaced);
  RenderPipeline& insert(std::size_t place, Module module);
  void release(RenderModule& module);

  std::vector<Module> modules_;
  const RenderModule* attaching_ = nullptr;
  bool disposed_ = false;
};

}  // namespace weft
