#include "material_images.hpp"

#include <algorithm>
#include <bit>
#include <tuple>
#include <weft/core/error.hpp>
#include <weft/gpu/commands.hpp>

#include "draw_shaders.hpp"

namespace weft::draw {
namespace {

/// Layers are gathered in memory first, which costs more than it saves for large images.
constexpr std::uint32_t mostLayerTexels = 1024 * 1024;
constexpr std::uint32_t mostArrayTexels = 16 * mostLayerTexels;

Format sampledFormat(Format stored, bool srgb) {
  if (stored == Format::RGBA8Unorm || stored == Format::RGBA8UnormSrgb) {
    return srgb ? Format::RGBA8UnormSrgb : Format::RGBA8Unorm;
  }
  if (stored == Format::BGRA8Unorm || stored == Format::BGRA8UnormSrgb) {
    return srgb ? Format::BGRA8UnormSrgb : Format::BGRA8Unorm;
  }
  // Every device can filter these and draw their mips.
  return stored == Format::R8Unorm || stored == Format::RG8Unorm ? stored : Format::RGBA16Float;
}

/// Null for one that lives on the device.
const Image* pixelsOf(const ImageSource& source) {
  const auto* image = std::get_if<std::shared_ptr<const Image>>(&source);
  return image == nullptr ? nullptr : image->get();
}

bool canBeLayer(const Image& image) {
  const auto [width, height] = image.size();
  return sampledFormat(image.format(), false) == Format::RGBA8Unorm && std::has_single_bit(width) &&
         std::has_single_bit(height) && std::uint64_t{width} * height <= mostLayerTexels;
}

/// A dispatch for each mip, where drawing would take a pass for each layer too. An sRGB texture
/// cannot be storage, so the texels go by way of one that can.
void fillLayerMips(const Texture& layers) {
  static const Shader halve(shaders::draw, "weft/internal/halve_layers.wgsl");
  const TextureShape& shape = layers.shape();
  Encoder encoder(layers.device());
  encoder.setUniform("isSrgb", std::uint32_t{shape.format == Format::RGBA8UnormSrgb});
  for (std::uint32_t mip = 1; mip < shape.mips; ++mip) {
    const Size size = shape.size.mip(mip);
    const Texture smaller(layers.device(), {size, Format::RGBA8Unorm, 1, shape.layers},
                          Usage::Storage | Usage::CopySource, "halved layers");
    encoder.bind("larger", layers, {mip - 1, 1});
    encoder.bind("smaller", smaller);
    encoder.dispatch(halve, {size.width, size.height, shape.layers});
    encoder.copy(smaller, layers, {}, {mip, 1});
  }
  encoder.submit();
}

}  // namespace

void MaterialImages::add(const Scene& scene, std::span<const ImageUse> uses) {
  std::map<std::tuple<std::uint32_t, std::uint32_t, bool>, std::vector<ImageUse>> alike;
  for (const ImageUse& use : uses) {
    const auto [place, isNew] = places_.try_emplace(use);
    if (!isNew) continue;
    const ImageSource& source = scene.image({use.first});
    if (const Image* image = pixelsOf(source); image != nullptr && canBeLayer(*image)) {
      alike[{image->size().width, image->size().height, use.second}].push_back(use);
    } else {
      uploadAlone(source, use.second, place->second);
    }
  }
  for (const auto& [kind, group] : alike) {
    const std::size_t most = std::min(mostArrayTexels / (std::get<0>(kind) * std::get<1>(kind)),
                                      device_.capabilities().maxTextureLayers);
    for (std::size_t first = 0; first < group.size(); first += most)
      uploadTogether(scene, std::span(group).subspan(first, std::min(most, group.size() - first)));
  }
}

bool MaterialImages::update(const Scene& scene, std::uint32_t image) {
  bool moved = false;
  for (const bool srgb : {false, true}) {
    const auto found = places_.find({image, srgb});
    if (found == places_.end()) continue;
    const Texture before = found->second.texture;
    uploadAlone(scene.image({image}), srgb, found->second);
    moved = moved || found->second.texture != before;
  }
  return moved;
}

const ImagePlace& MaterialImages::placeOf(ImageUse use) const {
  const auto found = places_.find(use);
  if (found == places_.end()) {
    throw Error(ErrorCode::InvalidArgument,
                "the material has a map that no material in the scene has",
                {.remedy = "add the material to the scene as well"});
  }
  return found->second;
}

void MaterialImages::uploadAlone(const ImageSource& source, bool srgb, ImagePlace& place) {
  // Another image may show the same live texture, and keeps its own entry.
  if (const auto live = std::ranges::find(liveTextures_, place.texture);
      live != liveTextures_.end()) {
    liveTextures_.erase(live);
    place = {};
  }
  if (const auto* live = std::get_if<std::shared_ptr<const DeviceImage>>(&source)) {
    place = {liveTextures_.emplace_back(Texture::behind(*live))};
    return;
  }
  const Image& stored = *pixelsOf(source);
  const Format format = sampledFormat(stored.format(), srgb);
  const bool converts = format == Format::RGBA16Float && stored.format() != format;
  const Image converted = converts ? stored.converted(format) : Image();
  const Image& image = converts ? converted : stored;
  const TextureShape shape{image.size(), format, image.size().mipCount()};
  if (place.texture && place.texture.shape() == shape) {
    place.texture.update(image);
  } else {
    place = {Texture::fromImage(device_, image, format, true)};
  }
}

void MaterialImages::uploadTogether(const Scene& scene, std::span<const ImageUse> uses) {
  const ImageSource& source = scene.image({uses.front().first});
  const bool srgb = uses.front().second;
  if (uses.size() == 1) {
    uploadAlone(source, srgb, places_.at(uses.front()));
    return;
  }
  const Image& first = *pixelsOf(source);
  const Texture layers(device_,
                       {first.size(), sampledFormat(first.format(), srgb), first.size().mipCount(),
                        static_cast<std::uint32_t>(uses.size())},
                       Usage::Sampled | Usage::CopyTarget, "images");
  std::vector<std::byte> texels;
  texels.reserve(uses.size() * first.bytes().size());
  for (std::uint32_t layer = 0; layer < uses.size(); ++layer) {
    const std::span<const std::byte> bytes = pixelsOf(scene.image({uses[layer].first}))->bytes();
    texels.insert(texels.end(), bytes.begin(), bytes.end());
    places_.at(uses[layer]) = {layers, layer};
  }
  layers.write(texels);
  fillLayerMips(layers);
}

}  // namespace weft::draw
