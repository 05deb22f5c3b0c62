#include "texture_tap.hpp"

#include <algorithm>
#include <weft/pipeline/module_context.hpp>

#include "viewer_shaders.hpp"

namespace weft::viewer {
namespace {

using declared::none;

std::uint32_t findResource(const declared::Frame& frame, const TextureChoice& choice) {
  std::uint32_t seen = 0;
  for (std::uint32_t index = 0; index < frame.resources.size(); ++index) {
    const declared::Resource& resource = frame.resources[index];
    if (resource.kind != declared::Kind::Texture || resource.name != choice.name) continue;
    if (seen++ == choice.occurrence) return index;
  }
  return none;
}

std::uint32_t findVersion(const declared::Frame& frame, const declared::Resource& resource,
                          std::string_view pass) {
  for (std::uint32_t at = resource.latest; at != none; at = frame.versions[at].previous) {
    const std::uint32_t writer = frame.versions[at].writer;
    if (writer != none && frame.passes[writer].name == pass) return at;
  }
  return resource.latest;
}

bool canSample(const declared::Frame& frame, std::uint32_t resource, TextureHandle image) {
  if (frame.resources[resource].lifetime != declared::Lifetime::Transient) {
    return includes(frame.resources[resource].allowed, Usage::Sampled);
  }
  return std::ranges::any_of(frame.accesses, [&](const declared::Access& access) {
    return frame.resourceIndex(access) == resource && access.written <= image.version &&
           access.range.overlaps(image.range);
  });
}

Texture bitsFor(const Device& device, const Texture& last, Size size, std::uint32_t channels) {
  const Format wide = channels == 2 ? Format::RG32Uint : Format::RGBA32Uint;
  const TextureShape shape{size, channels == 1 ? Format::R32Uint : wide};
  if (last && last.shape() == shape) return last;
  return {device, shape, Usage::Storage | Usage::Sampled, TextureTap::typeName};
}

void addCopy(Graph& graph, TextureHandle image, std::uint32_t slice, const Capture& capture) {
  const Shader shader =
      Shader(shaders::viewer, "tap.wgsl")
          .defineIf(capture.shape.depth > 0, "VOLUME")
          .define("TEXEL", infoOf(capture.shape.format).kind == TexelKind::Uint ? "u32" : "f32");
  graph.addPass(TextureTap::typeName, [&](PassBuilder& pass) {
    pass.sample("source", image);
    pass.setUniform("slice", slice);
    static_cast<void>(pass.store("bits", graph.importTexture(TextureTap::typeName, capture.bits)));
    pass.sideEffect();
    pass.setExecute(
        [shader, size = capture.bits.size()](PassContext& gpu) { gpu.dispatch(shader, size); });
  });
}

}  // namespace

TextureChoice TextureChoice::of(const GraphReport& report, std::size_t resource) {
  TextureChoice choice{.name = report.resources[resource].name};
  for (const GraphReport::Resource& other : std::span(report.resources).first(resource)) {
    if (other.kind == declared::Kind::Texture && other.name == choice.name) ++choice.occurrence;
  }
  return choice;
}

void TextureTap::choose(std::optional<TextureChoice> choice) {
  choice_ = std::move(choice);
  capture_ = {};
}

Preparation TextureTap::prepare(const ModuleContext& /*context*/) {
  return {.enabled = choice_.has_value()};
}

void TextureTap::setup(ModuleContext& context) {
  const declared::Frame& frame = context.graph.declarations();
  Capture next;
  if (const std::uint32_t index = findResource(frame, *choice_); index != none) {
    const declared::Resource& resource = frame.resources[index];
    next = {.shape = resource.shape, .domain = std::string(resource.domain)};
    const TextureShape& shape = next.shape;
    const std::uint32_t mip = std::min(choice_->mip, shape.mips - 1);
    const std::uint32_t layer = std::min(choice_->layer, shape.layers - 1);
    const TextureHandle image{
        {findVersion(frame, resource, choice_->afterPass), context.backbuffer.epoch},
        {mip, 1, layer, 1}};
    if (canSample(frame, index, image)) {
      next.bits = bitsFor(context.draw.device, capture_.bits, shape.size.mip(mip),
                          infoOf(shape.format).channels);
      addCopy(context.graph, image, choice_->layer, next);
    }
  }
  context.history.onCommit([this, next] { capture_ = next; });
}

}  // namespace weft::viewer
