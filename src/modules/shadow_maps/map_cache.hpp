#pragma once

#include <span>
#include <string_view>
#include <weft/pipeline/module_context.hpp>

namespace weft::shadows {

/// An array of square depth maps that the view keeps under a name, with a layer for each camera.
/// It draws each layer whose camera is new, and the part of a layer in which casters have changed.
TextureHandle updateMaps(ModuleContext& context, std::string_view name, std::uint32_t side,
                         Format format, std::span<const Camera> cameras);

}  // namespace weft::shadows
