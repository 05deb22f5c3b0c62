#pragma once

#include <weft/pipeline/module_context.hpp>

namespace weft {

/// Declares what grading.wgsl needs for the `grade.*` and `lut.*` settings, and returns its
/// defines.
Defines declareGrading(ModuleContext& context, PassBuilder& pass);

}  // namespace weft
