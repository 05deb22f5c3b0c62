#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "encoder_state.hpp"
#include "resources.hpp"

namespace weft {
namespace gpu {

EncoderState::EncoderState(Device owner) : device(std::move(owner)) {
  DeviceState& state = device.state();
  state.require("starting to record", [&] {
    state.probe();
    encoder.reset(wgpuDeviceCreateCommandEncoder(state.device.get(), nullptr));
  });
  ++state.openEncoders;
}

EncoderState::Constants EncoderState::addConstants(std::span<const std::byte> bytes) {
  constexpr std::size_t alignment = 256;
  constexpr std::size_t chunkSize = 65536;
  const std::size_t length = roundUp(std::max<std::size_t>(bytes.size(), 1), alignment);
  if (constants.empty() || constants.back()->staging.size() + length > constants.back()->size) {
    constants.push_back(device.state().constants.take(std::max(chunkSize, std::bit_ceil(length))));
  }
  std::vector<std::byte>& staging = constants.back()->staging;
  const std::size_t offset = staging.size();
  staging.insert(staging.end(), bytes.begin(), bytes.end());
  staging.resize(offset + length);
  return {constants.back().get(), static_cast<std::uint32_t>(offset)};
}

void EncoderState::checkDrawing() const {
  if (!renderPass) {
    throw Error(ErrorCode::InvalidAttachment, "it draws with no attachment",
                {.remedy = "declare one with attach()"});
  }
}

WGPURenderPassEncoder EncoderState::drawing() const {
  checkDrawing();
  return renderPass.get();
}

WGPUComputePassEncoder EncoderState::computing() {
  if (!computePass) computePass.reset(wgpuCommandEncoderBeginComputePass(outsidePasses(), nullptr));
  return computePass.get();
}

WGPUCommandEncoder EncoderState::outsidePasses() {
  if (renderPass) {
    throw Error(ErrorCode::InvalidAttachment, "a pass with attachments can only draw",
                {.remedy = "dispatch or copy in a pass of its own"});
  }
  endPass();
  return encoder.get();
}

void EncoderState::endPass() {
  if (renderPass) wgpuRenderPassEncoderEnd(std::exchange(renderPass, {}).get());
  if (computePass) wgpuComputePassEncoderEnd(std::exchange(computePass, {}).get());
  program = nullptr;
  groups = {};
  drawnTo.clear();
  fillings = 0;
}

void EncoderState::use(std::shared_ptr<const Program> next) {
  if (next == program) return;
  program = std::move(next);
  appliedRevision = 0;
  if (renderPass) {
    wgpuRenderPassEncoderSetPipeline(renderPass.get(), program->render.get());
  } else {
    wgpuComputePassEncoderSetPipeline(computePass.get(), program->compute.get());
  }
}

void EncoderState::applyBindings() {
  if (!program) {
    throw Error(ErrorCode::InvalidArgument, "it draws with no program",
                {.remedy = "call setProgram first"});
  }
  if (appliedRevision == bindings.revision()) return;
  checkFeedback();
  for (std::uint32_t index = 0; index < program->groups.size(); ++index) {
    const BoundGroup group = device.state().bindGroups.resolve(program->groups[index], bindings);
    if (std::exchange(groups.at(index), group) == group) continue;
    if (renderPass) {
      wgpuRenderPassEncoderSetBindGroup(renderPass.get(), index, group.native, group.offsetCount,
                                        group.offsets.data());
    } else {
      wgpuComputePassEncoderSetBindGroup(computePass.get(), index, group.native, group.offsetCount,
                                         group.offsets.data());
    }
  }
  appliedRevision = bindings.revision();
}

void EncoderState::checkFeedback() const {
  if (drawnTo.empty()) return;
  for (const GroupLayout& group : program->groups) {
    for (const Slot& slot : group.slots) {
      const Binding* bound =
          slot.kind == wgsl::ResourceKind::Texture ? bindings.find(slot.hash) : nullptr;
      if (bound == nullptr || !bound->texture) continue;
      for (const Attached& target : drawnTo) {
        if (target.texture != bound->texture.id() || !target.range.overlaps(bound->range)) continue;
        throw Error(ErrorCode::FeedbackLoop,
                    fmt::format("'{}' is the texture that is being drawn to", slot.name),
                    {.resource = slot.name, .remedy = "draw to another texture"});
      }
    }
  }
}

}  // namespace gpu

Encoder::Encoder(const Device& device) : Encoder(std::make_unique<gpu::EncoderState>(device)) {}

Encoder::Encoder(std::unique_ptr<gpu::EncoderState> state)
    : Commands(state.get()), owned_(std::move(state)) {}

Encoder::~Encoder() {
  if (!owned_->encoder) return;
  gpu::DeviceState& owner = owned_->device.state();
  owner.attempt([&] { owned_->endPass(); });
  --owner.openEncoders;
}

void Encoder::beginRender(std::span<const RenderAttachment> attachments, std::string_view label) {
  gpu::EncoderState& self = state();
  WGPUCommandEncoder encoder = self.outsidePasses();
  if (attachments.empty())
    throw Error(ErrorCode::InvalidAttachment, "a render pass needs an attachment");
  std::array<WGPURenderPassColorAttachment, 8> colors{};
  WGPURenderPassDepthStencilAttachment depth{};
  gpu::TargetFormats formats;
  for (const RenderAttachment& attachment : attachments) {
    const gpu::TextureState& texture =
        gpu::usable(attachment.texture.state(), self.device, Usage::Attachment);
    gpu::throwIfExpired(texture);
    if (texture.ofWindow) self.windowTextures.push_back(attachment.texture);
    const Subresources range =
        Subresources{attachment.mip, 1, attachment.layer, 1}.within(texture.shape);
    WGPUTextureView view = texture.view(range, WGPUTextureViewDimension_2D);
    const WGPULoadOp load = attachment.load ? WGPULoadOp_Load : WGPULoadOp_Clear;
    const WGPUStoreOp store = attachment.store ? WGPUStoreOp_Store : WGPUStoreOp_Discard;
    const vec4 clear = attachment.clearValue;
    self.targetSize = texture.shape.size.mip(attachment.mip);
    if (!attachment.readOnly) self.drawnTo.push_back({texture.id, range});
    if (infoOf(texture.shape.format).kind == TexelKind::Depth) {
      if (formats.hasDepth)
        throw Error(ErrorCode::InvalidAttachment, "a render pass takes one depth attachment");
      depth = {.view = view, .depthReadOnly = 1};
      if (!attachment.readOnly) depth = {view, load, store, clear.x};
      formats.hasDepth = true;
      formats.depthReadOnly = attachment.readOnly;
      formats.depth = texture.shape.format;
    } else if (formats.colorCount < colors.size()) {
      colors[formats.colorCount] = {nullptr, view,  WGPU_DEPTH_SLICE_UNDEFINED,          nullptr,
                                    load,    store, {clear.x, clear.y, clear.z, clear.w}};
      formats.colors[formats.colorCount++] = texture.shape.format;
    } else {
      throw Error(ErrorCode::InvalidAttachment, "a render pass takes at most eight colours");
    }
  }
  const WGPURenderPassDescriptor descriptor{
      .label = gpu::toNative(label),
      .colorAttachmentCount = formats.colorCount,
      .colorAttachments = colors.data(),
      .depthStencilAttachment = formats.hasDepth ? &depth : nullptr};
  self.targetFormats = formats;
  self.renderPass.reset(wgpuCommandEncoderBeginRenderPass(encoder, &descriptor));
}

void Encoder::endRender() {
  state().endPass();
}

void Encoder::timestamp() {
  gpu::EncoderState& self = state();
  gpu::DeviceState& owner = self.device.state();
  if (!owner.capabilities.timestamps || self.timestamps == maxTimestamps) return;
  if (!owner.timestamps) {
    const WGPUQuerySetDescriptor queries{.type = WGPUQueryType_Timestamp,
                                         .count = 2 * maxTimestamps};
    owner.require("creating timestamps", [&] {
      owner.timestamps.reset(wgpuDeviceCreateQuerySet(owner.device.get(), &queries));
    });
  }
  // Standard WebGPU takes timestamps only at a pass's edges, so an empty pass serves. Its second
  // one is never read: lavapipe takes a timestamp only when something follows it.
  const WGPUComputePassTimestampWrites writes{owner.timestamps.get(), 2 * self.timestamps,
                                              2 * self.timestamps + 1};
  const WGPUComputePassDescriptor descriptor{.timestampWrites = &writes};
  self.computePass.reset(wgpuCommandEncoderBeginComputePass(self.outsidePasses(), &descriptor));
  self.endPass();
  ++self.timestamps;
}

Readback Encoder::readTimestamps() {
  gpu::EncoderState& self = state();
  if (self.timestamps == 0) return {};
  gpu::DeviceState& owner = self.device.state();
  const std::uint64_t size = 2 * sizeof(std::uint64_t) * self.timestamps;
  WGPUCommandEncoder encoder = self.outsidePasses();
  WGPUBuffer resolved = owner.resolves.take(size)->native.get();
  auto readback = std::make_shared<gpu::ReadbackState>(self.device, size, 1);
  wgpuCommandEncoderResolveQuerySet(encoder, owner.timestamps.get(), 0, 2 * self.timestamps,
                                    resolved, 0);
  wgpuCommandEncoderCopyBufferToBuffer(encoder, resolved, 0, readback->buffer->native.get(), 0,
                                       size);
  return Readback(self.readbacks.emplace_back(std::move(readback)));
}

void Encoder::submit() {
  gpu::EncoderState& self = state();
  gpu::DeviceState& owner = self.device.state();
  for (const Texture& texture : self.windowTextures) gpu::throwIfExpired(texture.state());
  // An encoder that fails to finish is leaked by wgpu-native, and would keep the lost device.
  owner.requireAlive("submitting");
  // Submitting an invalid command buffer aborts the process, so every error must surface here.
  gpu::NativeCommandBuffer commands;
  --owner.openEncoders;
  owner.require("recording", [&] {
    self.endPass();
    commands.reset(wgpuCommandEncoderFinish(std::exchange(self.encoder, {}).get(), nullptr));
    for (const auto& chunk : self.constants) {
      wgpuQueueWriteBuffer(owner.queue.get(), chunk->native.get(), 0, chunk->staging.data(),
                           chunk->staging.size());
    }
  });
  WGPUCommandBuffer native = commands.get();
  owner.lastSubmission =
      owner.lostSubmissions + wgpuQueueSubmitForIndex(owner.queue.get(), 1, &native);
  for (const auto& readback : std::exchange(self.readbacks, {})) readback->map();
  self.constants.clear();
  for (const Texture& texture : self.windowTextures) texture.state().drawn = true;

  if (++owner.submissions % 16 == 0) {
    for (gpu::BufferPool* pool : {&owner.constants, &owner.readbacks, &owner.resolves})
      pool->trim();
    owner.programs.trim();
  }
  owner.bindGroups.collect();
}

std::vector<double> millisecondsOf(const Readback& timestamps, const Device& device) {
  const std::vector<std::byte> bytes = timestamps.bytes();
  std::vector<std::int64_t> ticks(bytes.size() / sizeof(std::int64_t));
  std::memcpy(ticks.data(), bytes.data(), ticks.size() * sizeof(std::int64_t));
  const double period = wgpuQueueGetTimestampPeriod(device.state().queue.get()) * 1e-6;
  std::vector<double> times;
  for (std::size_t index = 0; index < ticks.size(); index += 2) {
    times.push_back(static_cast<double>(ticks[index] - ticks[0]) * period);
  }
  return times;
}

}  // namespace weft
