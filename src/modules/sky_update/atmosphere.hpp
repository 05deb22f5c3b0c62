#pragma once

#include <weft/pipeline/module_context.hpp>

namespace weft {

/// Rebuilds the tables that are out of date. Publishes `sky` and `environmentLight`, and
/// `environmentSun` unless one of the scene's lights is the sun.
void updateAtmosphere(ModuleContext& context, const Atmosphere& atmosphere);

}  // namespace weft
