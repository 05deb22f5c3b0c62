#pragma once

#include <memory>
#include <optional>
#include <string>
#include <weft/effect/effect_task.hpp>
#include <weft/pipeline/render_pipeline.hpp>

namespace weft {

/// Which picture an effect in a frame replaces. Its shader finds that picture as `sceneColor`.
enum class EffectStage : std::uint8_t {
  SceneLinear,  ///< Premultiplied radiance, after antialiasing and before exposure and bloom.
  Display,      ///< The finished picture, encoded as the target stores it.
};

/// An effect as a module, to place by hand. A texture that the effect has not been given is the
/// frame's resource of that name, whose producer is switched on, or `previous`, the effect's last
/// output in this view. An offline image runs it once, on the accumulated samples.
std::shared_ptr<RenderModule> effectModule(const Effect& effect, EffectStage stage,
                                           std::string type);

/// Inserts that module at its stage, after the effects that are there already, and returns it.
/// With no stage, it is Display if the shader samples `presentedColor`, and otherwise SceneLinear.
std::shared_ptr<RenderModule> insertEffect(RenderPipeline& pipeline, const Effect& effect,
                                           std::optional<EffectStage> stage = {});

enum class TaskPlace : std::uint8_t {
  Start,  ///< Before everything, so that materials show the target in the same frame.
  End,
};

/// Runs the task in each of the pipeline's frames, with the frame's time, and returns its module.
/// An offline image runs it once.
std::shared_ptr<RenderModule> insertTask(RenderPipeline& pipeline, std::shared_ptr<EffectTask> task,
                                         TaskPlace place = TaskPlace::Start);
std::shared_ptr<RenderModule> insertTask(RenderPipeline& pipeline,
                                         std::shared_ptr<UniformEffectTask> task,
                                         TaskPlace place = TaskPlace::Start);

}  // namespace weft
