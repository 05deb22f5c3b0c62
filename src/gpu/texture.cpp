#include <fmt/core.h>

#include <utility>
#include <weft/core/log.hpp>
#include <weft/gpu/commands.hpp>

#include "device_state.hpp"
#include "gpu_shaders.hpp"
#include "resources.hpp"
#include "shrink.hpp"

namespace weft {
namespace gpu {

NativeTexture createNativeTexture(const DeviceState& device, const TextureShape& shape, Usage usage,
                                  std::string_view label) {
  const auto flag = [&](Usage wanted, WGPUTextureUsage native) {
    return includes(usage, wanted) ? native : WGPUTextureUsage_None;
  };
  const WGPUTextureDescriptor descriptor{
      .label = toNative(label),
      .usage = flag(Usage::Sampled, WGPUTextureUsage_TextureBinding) |
               flag(Usage::Storage, WGPUTextureUsage_StorageBinding) |
               flag(Usage::Attachment, WGPUTextureUsage_RenderAttachment) |
               flag(Usage::CopySource, WGPUTextureUsage_CopySrc) |
               flag(Usage::CopyTarget, WGPUTextureUsage_CopyDst),
      .dimension = shape.depth > 0 ? WGPUTextureDimension_3D : WGPUTextureDimension_2D,
      .size = {shape.size.width, shape.size.height, std::max(shape.depth, shape.layers)},
      .format = toNative(shape.format),
      .mipLevelCount = shape.mips,
      .sampleCount = 1};
  return NativeTexture(wgpuDeviceCreateTexture(device.device.get(), &descriptor));
}

void throwUnusable(std::string_view label, bool foreign) {
  throw Error(ErrorCode::InvalidArgument,
              fmt::format("'{}' {}", label,
                          foreign ? "belongs to another device" : "was not created for this use"),
              {.resource = std::string(label),
               .remedy = foreign ? "create it on the device that renders"
                                 : "declare the access with the right verb, or add the usage"});
}

TextureState::TextureState(Device owner, NativeTexture texture, const TextureShape& textureShape,
                           Usage allowed, std::string_view name)
    : Restorable(std::move(owner)),
      native(std::move(texture)),
      shape(textureShape),
      usage(allowed),
      label(name),
      id(newObjectId()) {
  DeviceCounters& counters = device.state().counters;
  ++counters.created.textures;
  ++counters.live.textures;
  counters.textureBytes += shape.bytes();
}

TextureState::~TextureState() {
  DeviceCounters& counters = device.state().counters;
  --counters.live.textures;
  counters.live.textureViews -= views_.size();
  counters.textureBytes -= shape.bytes();
  device.state().bindGroups.forget(id);
}

void TextureState::expire() {
  device.state().counters.live.textureViews -= views_.size();
  views_.clear();
  native.reset();
}

void throwIfExpired(const TextureState& texture) {
  if (texture.native) return;
  throw Error(ErrorCode::StaleHandle, "the window's texture has been presented",
              {.resource = texture.label,
               .remedy = "submit before presenting, and acquire a texture for each frame"});
}

WGPUTextureView TextureState::view(const Subresources& range,
                                   WGPUTextureViewDimension dimension) const {
  for (const View& known : views_) {
    if (known.range == range && known.dimension == dimension) return known.native.get();
  }
  const WGPUTextureViewDescriptor descriptor{.format = toNative(shape.format),
                                             .dimension = dimension,
                                             .baseMipLevel = range.firstMip,
                                             .mipLevelCount = range.mips,
                                             .baseArrayLayer = range.firstLayer,
                                             .arrayLayerCount = range.layers,
                                             .aspect = WGPUTextureAspect_All};
  NativeView made;
  DeviceState& state = device.state();
  state.require(fmt::format("viewing '{}' as the shader declares it", label),
                [&] { made.reset(wgpuTextureCreateView(native.get(), &descriptor)); });
  ++state.counters.created.textureViews;
  ++state.counters.live.textureViews;
  return views_.emplace_back(View{range, dimension, std::move(made)}).native.get();
}

}  // namespace gpu

namespace {

void checkLimits(const Device& device, const TextureShape& shape, Usage usage,
                 std::string_view label) {
  const Capabilities& limits = device.capabilities();
  const std::uint32_t side = shape.depth > 0 ? limits.maxTextureSize3d : limits.maxTextureSize;
  if (std::max({shape.size.width, shape.size.height, shape.depth}) > side ||
      shape.layers > limits.maxTextureLayers) {
    throw Error(
        ErrorCode::LimitExceeded,
        fmt::format("'{}' is {}x{}x{}, and the device allows {} texels a side and {} layers", label,
                    shape.size.width, shape.size.height, std::max(shape.depth, shape.layers), side,
                    limits.maxTextureLayers),
        {.resource = std::string(label)});
  }
  if (!device.supports(shape.format, usage)) {
    throw Error(ErrorCode::Unsupported,
                fmt::format("the device cannot use '{}' in this way, as its format is {}", label,
                            infoOf(shape.format).name),
                {.resource = std::string(label),
                 .remedy = "choose a format with Device::supports or Device::firstStorable"});
  }
}

void fillMips(const Texture& texture) {
  static const Shader halve(shaders::gpu, "weft/internal/halve.wgsl");
  Encoder encoder(texture.device());
  for (std::uint32_t mip = 1; mip < texture.shape().mips; ++mip) {
    const RenderAttachment target{.texture = texture, .mip = mip};
    encoder.bind("larger", texture, {mip - 1, 1});
    encoder.beginRender({&target, 1});
    encoder.setProgram(halve);
    encoder.draw(3);
    encoder.endRender();
  }
  encoder.submit();
}

}  // namespace

void gpu::TextureState::restore() {
  // Releasing a window's texture that a lost device cannot present aborts the process.
  if (ofWindow) std::ignore = native.release();
  NativeTexture next;
  if (!ofHost && !ofWindow) {
    device.state().require(fmt::format("restoring '{}'", label), [&] {
      next = createNativeTexture(device.state(), shape, usage, label);
    });
  }
  expire();
  native = std::move(next);
  if (writtenMips.empty()) return;
  const Texture self(shared_from_this());
  if (hasFilteredMips) {
    self.write(std::vector(writtenMips[0]));
    fillMips(self);
  }
  for (const auto& [mip, texels] : std::map(writtenMips)) self.write(texels, mip);
}

Texture::Texture(const Device& device, const TextureShape& shape, Usage usage,
                 std::string_view label) {
  if (label.empty()) label = "texture";
  shape.validate();
  checkLimits(device, shape, usage, label);
  gpu::DeviceState& state = device.state();
  state.bindGroups.collect();
  gpu::NativeTexture native;
  state.require(fmt::format("creating '{}'", label),
                [&] { native = gpu::createNativeTexture(state, shape, usage, label); });
  state_ = std::make_shared<gpu::TextureState>(device, std::move(native), shape, usage, label);
}

Texture Texture::renderTarget(const Device& device, Size size, Format format) {
  Usage usage = Usage::Attachment | Usage::Sampled | Usage::CopySource | Usage::CopyTarget;
  if (device.supports(format, Usage::Storage)) usage = usage | Usage::Storage;
  return {device, {size, format}, usage, "render target"};
}

Texture Texture::fromImage(const Device& device, const Image& image, bool mips) {
  return fromImage(device, image, image.format(), mips);
}

Texture Texture::fromImage(const Device& device, const Image& image, Format format, bool mips) {
  const std::uint32_t limit = device.capabilities().maxTextureSize;
  if (std::max(image.size().width, image.size().height) > limit && gpu::canShrink(format)) {
    const Image smaller = gpu::shrunk(image, limit, format);
    warn(fmt::format("a {}x{} image is scaled down to {}x{}, as the device allows {} pixels a side",
                     image.size().width, image.size().height, smaller.size().width,
                     smaller.size().height, limit));
    return fromImage(device, smaller, format, mips);
  }
  const TextureShape shape{image.size(), format, mips ? image.size().mipCount() : 1};
  Texture texture(device, shape,
                  Usage::Sampled | Usage::CopyTarget | Usage::CopySource |
                      (shape.mips > 1 ? Usage::Attachment : Usage::None),
                  "image");
  texture.update(image);
  return texture;
}

const Device& Texture::device() const {
  return state().device;
}

const TextureShape& Texture::shape() const {
  return state().shape;
}

Usage Texture::usage() const {
  return state().usage;
}

std::uint64_t Texture::id() const {
  return state().id;
}

void Texture::write(std::span<const std::byte> texels, std::uint32_t mip) const {
  const gpu::TextureState& texture = gpu::usable(state(), device(), Usage::CopyTarget);
  const Size size = shape().size.mip(Subresources{mip, 1}.within(shape()).firstMip);
  const WGPUExtent3D extent{size.width, size.height,
                            std::max(shape().depth >> mip, shape().layers)};
  const WGPUTexelCopyBufferLayout layout{0, size.width * infoOf(format()).bytes, size.height};
  const std::size_t length =
      std::size_t{layout.bytesPerRow} * size.height * extent.depthOrArrayLayers;
  if (texels.size() != length) {
    throw Error(ErrorCode::InvalidArgument, fmt::format("mip {} of '{}' takes {} bytes, not {}",
                                                        mip, texture.label, length, texels.size()));
  }
  if (texture.keepsCopy) texture.writtenMips[mip].assign(texels.begin(), texels.end());
  const WGPUTexelCopyTextureInfo target{texture.native.get(), mip, {}, WGPUTextureAspect_All};
  gpu::DeviceState& owner = device().state();
  owner.require("writing a texture", [&] {
    wgpuQueueWriteTexture(owner.queue.get(), &target, texels.data(), length, &layout, &extent);
  });
}

void Texture::update(const Image& image) const {
  if (image.size() != size()) {
    throw Error(ErrorCode::InvalidArgument,
                fmt::format("'{}' is {}x{}, and the image is {}x{}", state().label, size().width,
                            size().height, image.size().width, image.size().height));
  }
  write(image.bytes());
  std::erase_if(state().writtenMips, [](const auto& written) { return written.first > 0; });
  state().hasFilteredMips = shape().mips > 1;
  if (shape().mips > 1) fillMips(*this);
}

Image Texture::read(std::uint32_t mip, std::uint32_t layer) const {
  Encoder encoder(device());
  const Readback pixels = encoder.read(*this, mip, layer);
  encoder.submit();
  return pixels.image();
}

std::shared_ptr<const DeviceImage> Texture::asImage() const {
  return {state_, &state()};
}

Texture Texture::behind(const std::shared_ptr<const DeviceImage>& image) {
  return Texture(std::static_pointer_cast<const gpu::TextureState>(image));
}

const gpu::TextureState& Texture::state() const {
  if (!state_) throw Error(ErrorCode::InvalidArgument, "the texture is empty");
  return *state_;
}

}  // namespace weft
