#include "configuration.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace weft::renderer {
namespace {

using namespace FrameResources;
using Modules = std::vector<const ModuleDesc*>;

/// Adds a colour attachment to the bytes of a pixel, as WebGPU counts them: four narrow channels
/// take eight, and each attachment is aligned to its channels.
std::uint32_t withAttachment(std::uint32_t bytes, Format format) {
  const FormatInfo& info = infoOf(format);
  if (info.kind == TexelKind::Depth) return bytes;
  const bool packed = format == Format::RGB10A2Unorm || format == Format::RG11B10Ufloat;
  const std::uint32_t alignment = packed ? 4 : info.bytes / info.channels;
  return roundUp(bytes, alignment) + (info.channels > 2 ? std::max(info.bytes, 8U) : info.bytes);
}

void checkAttachments(const declared::Frame& frame, std::uint32_t limit) {
  for (const declared::Pass& pass : frame.passes) {
    for (std::uint32_t framebuffer = 0; framebuffer < pass.framebuffers; ++framebuffer) {
      std::uint32_t bytes = 0;
      for (const declared::Access& access : pass.accesses.of(frame.accesses)) {
        if (access.framebuffer != framebuffer) continue;
        bytes = withAttachment(bytes, frame.resourceOf(access).shape.format);
      }
      if (bytes <= limit) continue;
      throw Error(ErrorCode::LimitExceeded,
                  fmt::format("its attachments take {} bytes a pixel, and the device allows {}",
                              bytes, limit),
                  {.module = std::string(pass.module),
                   .pass = std::string(pass.name),
                   .remedy = "use narrower formats, or split the pass"});
    }
  }
}

/// Whether a pass that runs makes a texture of that name, and no pass takes anything from it.
bool isUnread(const GraphReport& report, Name key) {
  bool made = false;
  for (const GraphReport::Pass& pass : report.passes) {
    for (const GraphReport::Access& access : pass.accesses) {
      const GraphReport::Resource& resource = report.resources[access.resource];
      if (resource.name != key.text) continue;
      if (!access.writes || resource.output) return false;
      made = made || !pass.culled;
    }
  }
  return made;
}

/// A module's fixed reads are only what it may need, but what it requires for one frame it must
/// use. Velocity is excused, since a frame that finds no history has nothing to reproject.
void checkSignalsAreRead(const ModuleContext& context, const Modules& modules,
                         const GraphReport& report) {
  for (const Name key : context.assembly.required) {
    const bool fixed = std::ranges::any_of(modules, [&](const ModuleDesc* module) {
      return std::ranges::count(module->reads, key, &Read::resource) != 0;
    });
    if (fixed || key == motionVector || key == quadMotion || !isUnread(report, key)) continue;
    throw Error(ErrorCode::InvalidConfiguration,
                fmt::format("a module requires '{}', and no pass reads it", key.text),
                {.resource = std::string(key.text),
                 .remedy = "read it, or leave it out of the module's requirements"});
  }
}

/// As the enabled module at that place leaves it.
std::optional<TextureHandle> seenAt(Blackboard& blackboard, std::uint32_t place,
                                    const Key<TextureHandle>& key) {
  blackboard.enter(place, {});
  return blackboard.get(key);
}

/// Work may be culled because a later module has replaced the picture. It is a fault when an
/// effect's picture was never handed on.
void checkEffectsReachOutput(Blackboard& blackboard, const Modules& modules,
                             const GraphReport& report) {
  for (std::uint32_t place = 0; place < modules.size(); ++place) {
    const ModuleDesc& module = *modules[place];
    // The passes that run are listed first.
    const auto pass = std::ranges::find(report.passes, module.type, &GraphReport::Pass::module);
    if (pass == report.passes.end() || !pass->culled) continue;
    for (const Key<TextureHandle>& key : {sceneColor, presentedColor}) {
      const auto before = place > 0 ? seenAt(blackboard, place - 1, key) : std::nullopt;
      if (!writes(module, key) || seenAt(blackboard, place, key) != before) continue;
      throw Error(ErrorCode::InvalidConfiguration,
                  "the output cannot reach it: " + pass->cullReason,
                  {.module = module.type,
                   .pass = pass->name,
                   .resource = std::string(key.text),
                   .remedy = fmt::format("publish its result as '{}'", key.text)});
    }
  }
}

void checkUpscaled(const ModuleContext& context, const Modules& modules) {
  const auto color =
      seenAt(context.blackboard, static_cast<std::uint32_t>(modules.size()), sceneColor);
  const DrawContext& draw = context.draw;
  if (!color || draw.renderSize == draw.outputSize) return;
  if (context.graph.sizeOf(*color) == draw.outputSize) return;
  throw Error(ErrorCode::InvalidConfiguration,
              "the scene is scaled, and no module brings 'sceneColor' to the output size",
              {.resource = "sceneColor", .remedy = "keep Upscale, or set resolution.scale=1"});
}

double megabytes(std::uint64_t bytes) {
  return static_cast<double>(bytes) / (1 << 20);
}

std::string largestOf(const GraphReport& report) {
  std::vector<GraphReport::Resource> used = report.resources;
  std::erase_if(used, [](const GraphReport::Resource& resource) {
    return !resource.first || resource.lifetime == declared::Lifetime::External;
  });
  std::ranges::stable_sort(used, std::greater(), &GraphReport::Resource::bytes);
  used.resize(std::min<std::size_t>(used.size(), 3));
  std::string list;
  for (const GraphReport::Resource& resource : used) {
    list += fmt::format("{}'{}' ({:.3g} MiB)", list.empty() ? "" : ", ", resource.name,
                        megabytes(resource.bytes));
  }
  return list;
}

}  // namespace

void checkStructure(const ModuleContext& context, const RenderPipeline& pipeline,
                    const std::vector<ModuleStatus>& modules, const GraphReport& report) {
  checkAttachments(context.graph.declarations(),
                   context.draw.device.capabilities().maxAttachmentBytes);
  // Earlier samples of an image leave out whatever serves only the picture.
  if (!context.frame.isLastSample()) return;

  Modules enabled;
  for (const ModuleStatus& status : modules) {
    const auto module = pipeline.get(status.type);
    if (!module) return;  // A module has edited its own pipeline meanwhile.
    if (status.enabled) enabled.push_back(&module->desc());
  }
  checkSignalsAreRead(context, enabled, report);
  checkEffectsReachOutput(context.blackboard, enabled, report);
  checkUpscaled(context, enabled);
}

void checkBudget(const ModuleContext& context, const GraphReport& report) {
  const double budget = context.settings.get(memoryBudgetSetting);
  if (budget == 0) return;
  std::uint64_t imported = 0;
  for (const GraphReport::Resource& resource : report.resources) {
    if (resource.lifetime == declared::Lifetime::History) imported += resource.bytes;
  }
  const std::uint64_t claimed = context.history.claimedBytes() + context.shared.claimedBytes();
  const double needed = megabytes(report.transientBytes + std::max(imported, claimed) +
                                  context.finalTarget.shape().bytes());
  if (needed <= budget) return;
  throw Error(
      ErrorCode::InvalidConfiguration,
      fmt::format("this frame needs {:.4g} MiB and its budget is {}; the largest parts are {}",
                  needed, budget, largestOf(report)),
      {.remedy = "lower the size or resolution.scale, disable an effect, or raise "
                 "memory.budget_mb"});
}

}  // namespace weft::renderer
