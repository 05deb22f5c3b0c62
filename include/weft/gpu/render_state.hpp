#pragma once

#include <array>
#include <cstdint>

namespace weft {

enum class DrawMode : std::uint8_t { Triangles, TriangleStrip, Lines, Points };
enum class Cull : std::uint8_t { None, Back, Front };

/// Which fragments pass, against the depth already there. Depth is reversed, so nearer is greater.
enum class DepthTest : std::uint8_t { Always, Nearer, NearerOrEqual, Equal, Farther };

enum class BlendFactor : std::uint8_t {
  Zero,
  One,
  Source,
  OneMinusSource,
  SourceAlpha,
  OneMinusSourceAlpha,
  Target,
  OneMinusTarget,
  TargetAlpha,
  OneMinusTargetAlpha,
  SourceAlphaSaturated,
};

enum class BlendOperation : std::uint8_t { Add, Subtract, ReverseSubtract, Min, Max };

struct BlendEquation {
  BlendFactor source = BlendFactor::One;
  BlendFactor target = BlendFactor::Zero;
  BlendOperation operation = BlendOperation::Add;

  bool operator==(const BlendEquation&) const = default;
};

/// A default one replaces the target.
struct Blend {
  BlendEquation color{};
  BlendEquation alpha{};

  static constexpr Blend premultiplied() {
    constexpr BlendEquation over{BlendFactor::One, BlendFactor::OneMinusSourceAlpha};
    return {over, over};
  }
  static constexpr Blend straightAlpha() {
    return {{BlendFactor::SourceAlpha, BlendFactor::OneMinusSourceAlpha}, premultiplied().alpha};
  }
  static constexpr Blend additive() {
    return {{BlendFactor::One, BlendFactor::One}, premultiplied().alpha};
  }

  bool operator==(const Blend&) const = default;
};

enum class VertexFormat : std::uint8_t { None, Uint32, Unorm8x4, Float32x2, Float32x3, Float32x4 };

/// One vertex buffer. Attributes are packed in order, and take the next free shader locations.
struct VertexStream {
  std::uint8_t stride = 0;  ///< 0 for no stream.
  bool perInstance = false;
  std::array<VertexFormat, 6> attributes{};
};

/// The fixed-function part of a render pipeline. Target formats come from the render pass.
struct RenderState {
  DrawMode mode = DrawMode::Triangles;
  Cull cull = Cull::None;
  bool frontIsClockwise = false;
  DepthTest depthTest = DepthTest::Always;
  bool depthWrite = false;  ///< Unless the attachment is read-only.
  bool depthClamp = false;  ///< In place of clipping; needs Capabilities::depthClamp.
  Blend blend{};            ///< Of the first colour attachment.
  std::array<VertexStream, 2> streams{};
};

}  // namespace weft
