#include <fmt/core.h>

#include <algorithm>
#include <glm/common.hpp>

#include "encoder_state.hpp"
#include "resources.hpp"

namespace weft {

using gpu::usable;

namespace {

constexpr std::uint32_t maxGroups = 65535;

/// Opens a compute pass with the shader's program and bindings set.
const gpu::Program& prepareCompute(gpu::EncoderState& self, const Shader& shader) {
  self.computing();
  self.use(self.device.state().programs.compute(shader, self.bindings));
  self.applyBindings();
  return *self.program;
}

void runGroups(gpu::EncoderState& self, uvec3 groups) {
  if (std::max({groups.x, groups.y, groups.z}) > maxGroups) {
    throw Error(ErrorCode::LimitExceeded,
                fmt::format("it dispatches {}x{}x{} workgroups, and each count may be {}", groups.x,
                            groups.y, groups.z, maxGroups),
                {.remedy = "spread the work over two dimensions"});
  }
  wgpuComputePassEncoderDispatchWorkgroups(self.computing(), groups.x, groups.y, groups.z);
}

WGPURenderPassEncoder prepareDraw(gpu::EncoderState& self) {
  WGPURenderPassEncoder pass = self.drawing();
  self.applyBindings();
  return pass;
}

void checkInside(Rect rect, Size size) {
  if (std::uint64_t{rect.x} + rect.width > size.width ||
      std::uint64_t{rect.y} + rect.height > size.height) {
    throw Error(ErrorCode::InvalidArgument,
                fmt::format("{}x{} pixels at ({}, {}) leave the {}x{} target", rect.width,
                            rect.height, rect.x, rect.y, size.width, size.height));
  }
}

/// wgpu-native's own check of such a range can overflow.
WGPUBuffer checkedRange(const Buffer& buffer, const Device& device, Usage usage,
                        std::uint64_t offset, std::uint64_t length) {
  const gpu::BufferState& state = usable(buffer.state(), device, usage);
  if (offset % 4 != 0 || offset > state.size || length > state.size - offset) {
    throw Error(ErrorCode::InvalidArgument,
                fmt::format("cannot read {} bytes at {} from '{}', which has {}", length, offset,
                            state.label, state.size),
                {.resource = state.label, .remedy = "stay inside it, at a multiple of four bytes"});
  }
  return state.native.get();
}

WGPUTexelCopyTextureInfo copyInfo(const gpu::TextureState& texture, const Subresources& range) {
  return {texture.native.get(), range.firstMip, {0, 0, range.firstLayer}, WGPUTextureAspect_All};
}

}  // namespace

Commands::Scope::Scope(const Commands& commands)
    : state_(commands.state()), outerStart_(state_.bindings.enter()) {}

Commands::Scope::~Scope() {
  state_.bindings.leave(outerStart_);
}

gpu::EncoderState& Commands::state() const {
  if (!state_->encoder) throw Error(ErrorCode::InvalidArgument, "the commands have been submitted");
  return *state_;
}

const Device& Commands::device() const {
  return state_->device;
}

void Commands::bind(Name name, const Texture& texture, Subresources range, Usage only) {
  usable(texture.state(), device(), Usage::None);
  state().bindings.set({.name = name.hash,
                        .texture = texture,
                        .range = range.within(texture.shape()),
                        .only = only});
}

void Commands::bind(Name name, const Buffer& buffer, bool readOnly) {
  usable(buffer.state(), device(), Usage::None);
  state().bindings.set({.name = name.hash, .buffer = buffer, .readOnly = readOnly});
}

void Commands::bind(Name name, const Sampler& sampler) {
  state().bindings.set({.name = name.hash, .sampler = sampler});
}

void Commands::unbind(Name name) {
  state().bindings.set({.name = name.hash});
}

bool Commands::isBound(Name name) const {
  return state().bindings.find(name.hash) != nullptr;
}

Texture Commands::boundTexture(Name name) const {
  const gpu::Binding* bound = state().bindings.find(name.hash);
  return bound != nullptr ? bound->texture : Texture();
}

void Commands::setUniformBytes(Name name, std::span<const std::byte> bytes) {
  constexpr std::size_t maxUniform = 65536;
  if (bytes.empty() || bytes.size() > maxUniform) {
    throw Error(ErrorCode::LimitExceeded,
                fmt::format("uniform '{}' has {} bytes, and may have 1 to {}", name.text,
                            bytes.size(), maxUniform),
                {.resource = std::string(name.text), .remedy = "put more in a storage buffer"});
  }
  const auto [buffer, offset] = state().addConstants(bytes);
  state().bindings.set({.name = name.hash,
                        .constants = buffer,
                        .offset = offset,
                        .size = static_cast<std::uint32_t>(bytes.size())});
}

void Commands::dispatch(const Shader& shader, uvec3 threads) {
  const uvec3 size = prepareCompute(state(), shader).workgroupSize;
  if (size.x * size.y * size.z == 0) {
    throw Error(ErrorCode::ShaderInvalid, "the shader's workgroup size is an expression",
                {.remedy = "write it as numbers, or use dispatchGroups"});
  }
  runGroups(state(), threads / size + glm::min(threads % size, 1U));
}

void Commands::compileTogether(std::size_t count,
                               const std::function<Shader(std::size_t)>& choose) {
  device().state().programs.computeTogether(count, choose, state().bindings);
}

void Commands::dispatchGroups(const Shader& shader, uvec3 groups) {
  prepareCompute(state(), shader);
  runGroups(state(), groups);
}

void Commands::dispatchIndirect(const Shader& shader, const Buffer& counts, std::uint64_t offset) {
  prepareCompute(state(), shader);
  wgpuComputePassEncoderDispatchWorkgroupsIndirect(
      state().computing(), checkedRange(counts, device(), Usage::Indirect, offset, sizeof(uvec3)),
      offset);
}

void Commands::setProgram(const Shader& shader, const RenderState& renderState) {
  gpu::EncoderState& self = state();
  self.checkDrawing();
  self.use(
      device().state().programs.render(shader, self.bindings, renderState, self.targetFormats));
}

void Commands::setVertexBuffer(std::uint32_t stream, const Buffer& buffer, std::uint64_t offset) {
  wgpuRenderPassEncoderSetVertexBuffer(state().drawing(), stream,
                                       checkedRange(buffer, device(), Usage::Vertex, offset, 0),
                                       offset, WGPU_WHOLE_SIZE);
}

void Commands::setVertexData(std::uint32_t stream, std::span<const std::byte> bytes) {
  const auto [buffer, offset] = state().addConstants(bytes);
  wgpuRenderPassEncoderSetVertexBuffer(state().drawing(), stream, buffer->native.get(), offset,
                                       std::max<std::size_t>(bytes.size(), 4));
}

void Commands::setIndexBuffer(const Buffer& buffer) {
  wgpuRenderPassEncoderSetIndexBuffer(state().drawing(),
                                      usable(buffer.state(), device(), Usage::Index).native.get(),
                                      WGPUIndexFormat_Uint32, 0, WGPU_WHOLE_SIZE);
}

void Commands::setViewport(Rect rect) {
  checkInside(rect, targetSize());
  const vec4 box(rect.x, rect.y, rect.width, rect.height);
  wgpuRenderPassEncoderSetViewport(state().drawing(), box.x, box.y, box.z, box.w, 0, 1);
}

void Commands::setScissor(Rect rect) {
  checkInside(rect, targetSize());
  wgpuRenderPassEncoderSetScissorRect(state().drawing(), rect.x, rect.y, rect.width, rect.height);
}

void Commands::draw(std::uint32_t vertices, std::uint32_t instances, std::uint32_t firstVertex,
                    std::uint32_t firstInstance) {
  wgpuRenderPassEncoderDraw(prepareDraw(state()), vertices, instances, firstVertex, firstInstance);
}

void Commands::drawIndexed(const IndexedDraw& draw) {
  wgpuRenderPassEncoderDrawIndexed(prepareDraw(state()), draw.indices, draw.instances,
                                   draw.firstIndex, draw.baseVertex, draw.firstInstance);
}

void Commands::drawIndexedIndirect(const Buffer& draws, std::uint32_t first, std::uint32_t count) {
  const std::uint64_t offset = first * sizeof(IndexedDraw);
  WGPUBuffer native =
      checkedRange(draws, device(), Usage::Indirect, offset, count * sizeof(IndexedDraw));
  wgpuRenderPassEncoderMultiDrawIndexedIndirect(prepareDraw(state()), native, offset, count);
}

// Lavapipe hands triangles to its other threads when the pass ends or takes a timestamp.
void Commands::startFilling() {
  gpu::EncoderState& self = state();
  WGPUQuerySet marks = device().state().fillingMarks.get();
  if (marks != nullptr && self.fillings < gpu::DeviceState::mostFillings)
    wgpuRenderPassEncoderWriteTimestamp(self.drawing(), marks, self.fillings++);
}

Size Commands::targetSize() const {
  state().checkDrawing();
  return state().targetSize;
}

Format Commands::targetFormat() const {
  state().checkDrawing();
  const gpu::TargetFormats& formats = state().targetFormats;
  return formats.colorCount > 0 ? formats.colors[0] : formats.depth;
}

std::uint32_t Commands::colorTargets() const {
  return state().renderPass ? state().targetFormats.colorCount : 0;
}

void Commands::clear(const Buffer& buffer) {
  wgpuCommandEncoderClearBuffer(state().outsidePasses(),
                                usable(buffer.state(), device(), Usage::CopyTarget).native.get(), 0,
                                buffer.size());
}

void Commands::copy(const Buffer& source, const Buffer& target) {
  wgpuCommandEncoderCopyBufferToBuffer(
      state().outsidePasses(), usable(source.state(), device(), Usage::CopySource).native.get(), 0,
      usable(target.state(), device(), Usage::CopyTarget).native.get(), 0,
      std::min(source.size(), target.size()));
}

void Commands::copy(const Texture& source, const Texture& target, Subresources from,
                    Subresources to) {
  from = from.within(source.shape());
  const auto read = copyInfo(usable(source.state(), device(), Usage::CopySource), from);
  const auto written =
      copyInfo(usable(target.state(), device(), Usage::CopyTarget), to.within(target.shape()));
  const Size size = source.size().mip(from.firstMip);
  const WGPUExtent3D extent{size.width, size.height,
                            std::max(from.layers, source.shape().depth >> from.firstMip)};
  wgpuCommandEncoderCopyTextureToTexture(state().outsidePasses(), &read, &written, &extent);
}

void Commands::copy(const Buffer& source, std::uint32_t rowBytes, const Texture& target,
                    Subresources to) {
  to = to.within(target.shape());
  const Size size = target.size().mip(to.firstMip);
  const WGPUTexelCopyBufferInfo read{
      {0, rowBytes, size.height}, usable(source.state(), device(), Usage::CopySource).native.get()};
  const auto written = copyInfo(usable(target.state(), device(), Usage::CopyTarget), to);
  const WGPUExtent3D extent{size.width, size.height, 1};
  wgpuCommandEncoderCopyBufferToTexture(state().outsidePasses(), &read, &written, &extent);
}

Readback Commands::read(const Buffer& buffer) {
  auto readback = std::make_shared<gpu::ReadbackState>(device(), buffer.size(), 1);
  wgpuCommandEncoderCopyBufferToBuffer(
      state().outsidePasses(), usable(buffer.state(), device(), Usage::CopySource).native.get(), 0,
      readback->buffer->native.get(), 0, buffer.size());
  return Readback(state().readbacks.emplace_back(std::move(readback)));
}

Readback Commands::read(const Texture& texture, std::uint32_t mip, std::uint32_t layer) {
  const auto source = copyInfo(usable(texture.state(), device(), Usage::CopySource),
                               Subresources{mip, 1, layer, 1}.within(texture.shape()));
  const Size size = texture.size().mip(mip);
  auto readback = std::make_shared<gpu::ReadbackState>(
      device(), std::uint64_t{size.width} * infoOf(texture.format()).bytes, size.height);
  readback->format = texture.format();
  const WGPUTexelCopyBufferInfo target{
      {0, static_cast<std::uint32_t>(readback->rowPitch), size.height},
      readback->buffer->native.get()};
  const WGPUExtent3D extent{size.width, size.height, 1};
  wgpuCommandEncoderCopyTextureToBuffer(state().outsidePasses(), &source, &target, &extent);
  return Readback(state().readbacks.emplace_back(std::move(readback)));
}

}  // namespace weft
