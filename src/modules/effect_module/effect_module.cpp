#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <weft/pipeline/module_order.hpp>

#include "effect_pass.hpp"

namespace weft {
namespace {

using FrameResources::presentedColor;

void checkIsTexture(Name signal) {
  static const std::vector<Read> lightingInputs = lightingReads();
  if (std::ranges::count(lightingInputs, signal, &Read::resource) == 0) return;
  throw Error(ErrorCode::UnsetBinding,
              fmt::format("the effect's texture '{}' is not set, and the frame's resource of that "
                          "name is no plain texture",
                          signal.text),
              {.resource = std::string(signal.text), .remedy = "set it, or sample another signal"});
}

class EffectModule : public RenderModule {
 public:
  EffectModule(Effect effect, EffectStage stage, std::string type)
      : RenderModule(
            {.type = std::move(type), .reads = {{pictureAt(stage)}}, .writes = {pictureAt(stage)}}),
        effect_(std::move(effect)),
        stage_(stage) {}

  Preparation prepare(const ModuleContext& context) override {
    std::vector<Name> signals = effect_.unsetTextures();
    std::erase(signals, previousOutput);
    std::erase(signals, FrameResources::sceneColor);
    std::ranges::for_each(signals, checkIsTexture);
    return {.enabled = context.frame.isLastSample(), .requirements = std::move(signals)};
  }

  void setup(ModuleContext& context) override { addEffectPasses(context, effect_, stage_, type()); }

 private:
  Effect effect_;
  EffectStage stage_;
};

template <class Task>
class TaskModule : public RenderModule {
 public:
  TaskModule(std::shared_ptr<Task> task, TaskPlace place, std::string type)
      : RenderModule({.type = std::move(type)}), task_(std::move(task)), place_(place) {}

  Preparation prepare(const ModuleContext& context) override {
    const FrameTime& frame = context.frame;
    return {.enabled = place_ == TaskPlace::Start ? frame.sample == 0 : frame.isLastSample()};
  }

  void setup(ModuleContext& context) override {
    const vec4 mouse = task_->inputs.mouse;
    task_->inputs = effectInputsAt(context.frame);
    task_->inputs.mouse = mouse;
    task_->addTo(context.graph);
  }

 private:
  std::shared_ptr<Task> task_;
  TaskPlace place_;
};

std::string unusedType(const RenderPipeline& pipeline, const std::string& wanted) {
  std::string type = wanted;
  for (int copy = 2; pipeline.has(type); ++copy) type = fmt::format("{} ({})", wanted, copy);
  return type;
}

/// Scene-linear effects go before the first module of the image pipeline, and display ones after
/// the last.
std::string anchorFor(const RenderPipeline& pipeline, EffectStage stage) {
  std::vector<std::string> types = pipeline.types();
  if (stage == EffectStage::Display) std::ranges::reverse(types);
  for (const std::string& type : types) {
    const bool exposes =
        stage == EffectStage::SceneLinear && (type == "Exposure" || type == "Bloom");
    if (exposes || writes(pipeline.get(type)->desc(), presentedColor)) return type;
  }
  throw Error(ErrorCode::UnknownAnchor, "no module of the pipeline writes 'presentedColor'",
              {.remedy = "place an effectModule() by hand"});
}

template <class Task>
std::shared_ptr<RenderModule> insertTaskModule(RenderPipeline& pipeline, std::shared_ptr<Task> task,
                                               TaskPlace place) {
  if (!task) throw Error(ErrorCode::InvalidArgument, "the task is null");
  const std::string type = unusedType(pipeline, "Task " + task->name);
  auto module = std::make_shared<TaskModule<Task>>(std::move(task), place, type);
  if (place == TaskPlace::Start) {
    pipeline.prepend(module);
  } else {
    pipeline.append(module);
  }
  return module;
}

}  // namespace

std::shared_ptr<RenderModule> effectModule(const Effect& effect, EffectStage stage,
                                           std::string type) {
  return std::make_shared<EffectModule>(effect, stage, std::move(type));
}

std::shared_ptr<RenderModule> insertEffect(RenderPipeline& pipeline, const Effect& effect,
                                           std::optional<EffectStage> stage) {
  if (!stage) {
    const bool readsDisplay = std::ranges::count(effect.unsetTextures(), Name(presentedColor)) != 0;
    stage = readsDisplay ? EffectStage::Display : EffectStage::SceneLinear;
  }
  const std::string anchor = anchorFor(pipeline, *stage);
  auto module = effectModule(effect, *stage, unusedType(pipeline, "Effect " + effect.desc().name));
  if (stage == EffectStage::Display) {
    pipeline.insertAfter(anchor, module);
  } else {
    pipeline.insertBefore(anchor, module);
  }
  return module;
}

std::shared_ptr<RenderModule> insertTask(RenderPipeline& pipeline, std::shared_ptr<EffectTask> task,
                                         TaskPlace place) {
  return insertTaskModule(pipeline, std::move(task), place);
}

std::shared_ptr<RenderModule> insertTask(RenderPipeline& pipeline,
                                         std::shared_ptr<UniformEffectTask> task, TaskPlace place) {
  return insertTaskModule(pipeline, std::move(task), place);
}

}  // namespace weft
