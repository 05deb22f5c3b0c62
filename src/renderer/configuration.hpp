#pragma once

#include <weft/pipeline/module_context.hpp>
#include <weft/renderer/view.hpp>

namespace weft::renderer {

/// Refuses a compiled frame that the device cannot run, or that does not do what its modules
/// claim. Module ordering has already refused missing producers and second owners.
void checkStructure(const ModuleContext& context, const RenderPipeline& pipeline,
                    const std::vector<ModuleStatus>& modules, const GraphReport& report);

/// Refuses a frame whose resident memory would pass `memory.budget_mb`.
void checkBudget(const ModuleContext& context, const GraphReport& report);

}  // namespace weft::renderer
