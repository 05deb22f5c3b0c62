#pragma once

#include <weft/pipeline/module_context.hpp>

namespace weft {

/// Whether a signal that is asked for must know which drawable each pixel shows.
bool signalsNeedRecords(const ModuleContext& context);

/// Makes and publishes the signals that are asked for.
void addSignals(ModuleContext& context, const VisibleSurfaces& surfaces);

}  // namespace weft
