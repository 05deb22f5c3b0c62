#include "texture_probe.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <glm/common.hpp>
#include <weft/gpu/commands.hpp>

#include "viewer_shaders.hpp"

namespace weft::viewer {
namespace {

// As in probe.wgsl.
constexpr std::uint32_t blockSide = 32;

struct Block {
  vec4 least;
  vec4 greatest;
  vec4 sum;
  float leastNonZeroRed;
  std::uint32_t nans;
  std::uint32_t infinities;
  std::uint32_t firstBad;
};

/// Runs an entry point, and waits for the value that each thread stores under `name`.
template <class Value>
std::vector<Value> compute(Encoder& encoder, const Shader& shader, Size threads, Name name,
                           Buffer& buffer) {
  std::vector<Value> values(threads.area());
  const std::size_t bytes = values.size() * sizeof(Value);
  if (!buffer || buffer.size() != bytes) {
    buffer = Buffer(encoder.device(), bytes, Usage::Storage | Usage::CopySource, name.text);
  }
  encoder.bind(name, buffer);
  encoder.dispatch(shader, threads);
  const Readback result = encoder.read(buffer);
  encoder.submit();
  std::memcpy(values.data(), result.bytes().data(), bytes);
  return values;
}

Survey total(const std::vector<Block>& blocks, Size size) {
  Survey survey{.least = blocks[0].least,
                .greatest = blocks[0].greatest,
                .leastNonZeroRed = blocks[0].leastNonZeroRed};
  dvec4 sum(0);
  std::uint32_t firstBad = ~0U;
  for (const Block& block : blocks) {
    survey.least = glm::min(survey.least, block.least);
    survey.greatest = glm::max(survey.greatest, block.greatest);
    survey.leastNonZeroRed = std::min(survey.leastNonZeroRed, block.leastNonZeroRed);
    survey.nans += block.nans;
    survey.infinities += block.infinities;
    sum += block.sum;
    firstBad = std::min(firstBad, block.firstBad);
  }
  survey.mean = sum / static_cast<double>(size.area());
  if (firstBad != ~0U) survey.firstBad = uvec2(firstBad % size.width, firstBad / size.width);
  return survey;
}

}  // namespace

Look Look::fitting(const Survey& survey, Format format, std::uint32_t channel) {
  const FormatInfo& info = infoOf(format);
  Look look{.channel = info.channels == 1 ? 0 : channel};
  if (look.channel != color) {
    const auto at = static_cast<int>(look.channel);
    look.black = survey.least[at];
    look.white = survey.greatest[at];
    // Zero mostly stands for nothing, far from the values of interest.
    if (at == 0 && survey.leastNonZeroRed < 0.9999F * look.white)
      look.black = survey.leastNonZeroRed;
  } else if (info.kind != TexelKind::Normalized) {
    const auto most = [](vec3 value) { return std::max({value.r, value.g, value.b}); };
    look.black = std::min({0.0F, survey.least.r, survey.least.g, survey.least.b});
    look.white = most(survey.greatest);
    look.encodes = look.black == 0 && info.channels > 2 ? 1 : 0;
    // Radiance has highlights, which would leave the rest black.
    if (look.encodes != 0) look.white = std::min(look.white, 6 * most(survey.mean));
  }
  return look.black < look.white ? look : Look{.channel = look.channel};
}

void TextureProbe::examine(const Capture& capture) {
  capture_ = capture;
  painted_.reset();
  asked_.reset();
  const FormatInfo& info = infoOf(capture.shape.format);
  shader_ = Shader(shaders::viewer, "probe.wgsl")
                .define("CHANNELS", info.channels)
                .defineIf(info.kind == TexelKind::Uint, "INTEGER");

  const Size size = capture.bits.size();
  const Size grid{divideUp(size.width, blockSide), divideUp(size.height, blockSide)};
  Encoder encoder(capture.bits.device());
  encoder.bind("bits", capture.bits);
  survey_ = total(compute<Block>(encoder, shader_.entry("survey"), grid, "blocks", blocks_), size);
}

const Texture& TextureProbe::picture(const Look& look) {
  if (painted_ == look) return picture_;
  const Texture& bits = capture_.bits;
  if (!picture_ || picture_.size() != bits.size()) {
    picture_ = Texture::renderTarget(bits.device(), bits.size());
  }
  Encoder encoder(bits.device());
  encoder.bind("bits", bits);
  encoder.bind("picture", picture_);
  encoder.setUniform("look", look);
  encoder.dispatch(shader_.entry("paint"), bits.size());
  encoder.submit();
  painted_ = look;
  return picture_;
}

const std::vector<double>& TextureProbe::valuesAt(uvec2 texel) {
  if (asked_ == texel) return values_;
  Encoder encoder(capture_.bits.device());
  encoder.bind("bits", capture_.bits);
  encoder.setUniform("place", texel);
  const uvec4 words =
      compute<uvec4>(encoder, shader_.entry("readTexel"), {1, 1}, "texelBits", texelBits_).front();
  const FormatInfo& info = infoOf(capture_.shape.format);
  values_.clear();
  for (int channel = 0; channel < static_cast<int>(info.channels); ++channel) {
    values_.push_back(info.kind == TexelKind::Uint ? static_cast<double>(words[channel])
                                                   : std::bit_cast<float>(words[channel]));
  }
  asked_ = texel;
  return values_;
}

}  // namespace weft::viewer
