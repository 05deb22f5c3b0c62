#pragma once

#include <memory>
#include <weft/modules/accumulate.hpp>
#include <weft/modules/ambient_occlusion.hpp>
#include <weft/modules/bloom.hpp>
#include <weft/modules/cluster_lights.hpp>
#include <weft/modules/composite_tail.hpp>
#include <weft/modules/debug_lines.hpp>
#include <weft/modules/depth_prepass.hpp>
#include <weft/modules/exposure.hpp>
#include <weft/modules/fxaa.hpp>
#include <weft/modules/gpu_picking.hpp>
#include <weft/modules/hi_z.hpp>
#include <weft/modules/light_pass.hpp>
#include <weft/modules/reactive_mask_pass.hpp>
#include <weft/modules/scene_color_grab.hpp>
#include <weft/modules/screen_space_light.hpp>
#include <weft/modules/shadow_maps.hpp>
#include <weft/modules/shadow_mask_pass.hpp>
#include <weft/modules/signal_view.hpp>
#include <weft/modules/sky_pass.hpp>
#include <weft/modules/sky_update.hpp>
#include <weft/modules/subsurface.hpp>
#include <weft/modules/taa.hpp>
#include <weft/modules/transmission_depth.hpp>
#include <weft/modules/transparent_pass.hpp>
#include <weft/pipeline/render_pipeline.hpp>

namespace weft {

/// A new pipeline with the built-in modules, for the caller to edit.
std::shared_ptr<RenderPipeline> createForwardPlusPipeline();

/// The pipeline of every view that has none of its own. It cannot be edited; clone it.
const std::shared_ptr<const RenderPipeline>& defaultForwardPlusPipeline();

}  // namespace weft
