#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <weft/graph/graph.hpp>

namespace weft {

using namespace declared;

namespace {

/// Visits the place in the table of first writes of each mip and layer in `range`.
template <class Visit>
void forEachImage(const Resource& resource, const Subresources& range, const Visit& visit) {
  if (resource.firstWrites == none) return;
  for (std::uint32_t mip = range.firstMip; mip < range.firstMip + range.mips; ++mip) {
    const std::size_t first = resource.firstWrites + mip * resource.shape.layers + range.firstLayer;
    for (std::uint32_t layer = 0; layer < range.layers; ++layer) visit(first + layer);
  }
}

}  // namespace

void Graph::reset(Size baseSize) {
  if (buildingPass_) {
    throw Error(ErrorCode::InvalidArgument, "the graph is reset while a pass is being declared",
                {.remedy = "reset it between frames"});
  }
  static std::atomic<std::uint32_t> lastEpoch = 0;
  epoch_ = 0;
  while (epoch_ == 0) epoch_ = ++lastEpoch;

  frame_.resources.clear();
  frame_.versions.clear();
  frame_.accesses.clear();
  frame_.uniforms.clear();
  frame_.steps.clear();
  frame_.passes.clear();
  imports_.clear();
  firstWrites_.clear();
  arena_.reset();
  baseSize_ = baseSize;
  module_ = {};
}

TextureShape Graph::shapeOf(const TextureDesc& desc) const {
  const dvec2 scale = desc.scale;
  if (!(scale.x > 0 && scale.y > 0 && std::isfinite(scale.x + scale.y))) {
    throw Error(ErrorCode::InvalidArgument,
                fmt::format("a texture cannot have a scale of {} by {}", scale.x, scale.y),
                {.remedy = "use finite, positive factors"});
  }
  const Size size = desc.size == Size{} ? baseSize_.scaled(scale.x, scale.y) : desc.size;
  const TextureShape shape{size, desc.format,
                           desc.mips == TextureDesc::allMips ? size.mipCount() : desc.mips,
                           desc.layers, desc.depth};
  shape.validate();
  constexpr std::uint32_t maxLayers = 65536;
  if (shape.layers > maxLayers) {
    throw Error(ErrorCode::LimitExceeded,
                fmt::format("a texture cannot have {} layers", shape.layers),
                {.remedy = "keep within Capabilities::maxTextureLayers"});
  }
  return shape;
}

TextureHandle Graph::createTexture(const TextureDesc& desc) {
  const TextureShape shape = shapeOf(desc);
  return {addResource({.name = labelOr(desc.label),
                       .allocationKey = arena_.copy(desc.allocationKey),
                       .kind = Kind::Texture,
                       .shape = shape,
                       .bytes = shape.bytes()})};
}

BufferHandle Graph::createBuffer(const BufferDesc& desc) {
  constexpr std::uint64_t granule = 256;
  return {addResource({.name = labelOr(desc.label),
                       .kind = Kind::Buffer,
                       .bytes = std::max({roundUp(desc.bytes, granule), desc.bytes, granule}),
                       .zeroed = desc.zeroed})};
}

BufferHandle Graph::upload(std::string_view label, std::span<const std::byte> bytes) {
  // A power of two, so that data of varying length seldom changes the plan.
  const BufferHandle buffer =
      createBuffer({.bytes = std::bit_ceil(bytes.size()), .label = label, .zeroed = bytes.empty()});
  frame_.resources.back().upload = arena_.copy(bytes);
  frame_.resources.back().firstWrites = none;
  return buffer;
}

void Graph::markOutput(Handle handle) {
  frame_.resources[frame_.versions[resource(handle).latest].resource].output = true;
}

void Graph::setDomain(Handle handle, std::string_view domain) {
  frame_.resources[frame_.versions[resource(handle).latest].resource].domain = arena_.copy(domain);
}

const Resource& Graph::resource(Handle handle) const {
  if (!handle) {
    throw Error(ErrorCode::StaleHandle, "the handle is empty",
                {.remedy = "test an optional handle before using it"});
  }
  if (handle.epoch != epoch_ || handle.version >= frame_.versions.size()) {
    throw Error(ErrorCode::StaleHandle, "the handle is from another frame or graph",
                {.remedy = "get handles anew each frame, and keep textures in the view's history"});
  }
  return frame_.resources[frame_.versions[handle.version].resource];
}

Size Graph::sizeOf(TextureHandle handle) const {
  const TextureShape shape = shapeOf(handle);
  return shape.size.mip(handle.range.within(shape).firstMip);
}

Handle Graph::findImport(std::uint64_t identity) const {
  for (const std::uint32_t index : imports_) {
    const Resource& imported = frame_.resources[index];
    if (imported.identity == identity) return {imported.latest, epoch_};
  }
  return {};
}

Handle Graph::addResource(Resource resource) {
  const auto index = static_cast<std::uint32_t>(frame_.resources.size());
  const bool imported = resource.lifetime != Lifetime::Transient;
  if (imported) imports_.push_back(index);
  resource.name = arena_.copy(resource.name);
  resource.latest = static_cast<std::uint32_t>(frame_.versions.size());
  if (!imported && !resource.zeroed) {
    resource.firstWrites = static_cast<std::uint32_t>(firstWrites_.size());
    firstWrites_.insert(firstWrites_.end(), resource.shape.mips * resource.shape.layers, none);
  }
  frame_.resources.push_back(resource);
  frame_.versions.push_back({.resource = index});
  return {resource.latest, epoch_};
}

// A resource's versions are numbered upwards, so its first writes answer for all of them.
bool Graph::isFilled(std::uint32_t version, const Subresources& range) const {
  bool filled = true;
  forEachImage(frame_.resources[frame_.versions[version].resource], range,
               [&](std::size_t entry) { filled = filled && firstWrites_[entry] <= version; });
  return filled;
}

void Graph::fill(std::uint32_t version, const Subresources& range) {
  forEachImage(frame_.resources[frame_.versions[version].resource], range, [&](std::size_t entry) {
    firstWrites_[entry] = std::min(firstWrites_[entry], version);
  });
}

std::string_view Graph::labelOr(std::string_view label) const {
  if (!label.empty()) return label;
  return buildingPass_ ? frame_.passes.back().name : module_;
}

}  // namespace weft
