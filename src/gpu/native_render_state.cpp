#include "native_render_state.hpp"

namespace weft::gpu {
namespace {

/// The entry of a table that follows the enumerators' order.
template <class Enum, class... Values>
auto pick(Enum value, Values... table) {
  return std::array{table...}.at(static_cast<std::size_t>(value));
}

WGPUBlendFactor toNative(BlendFactor factor) {
  return pick(factor, WGPUBlendFactor_Zero, WGPUBlendFactor_One, WGPUBlendFactor_Src,
              WGPUBlendFactor_OneMinusSrc, WGPUBlendFactor_SrcAlpha,
              WGPUBlendFactor_OneMinusSrcAlpha, WGPUBlendFactor_Dst, WGPUBlendFactor_OneMinusDst,
              WGPUBlendFactor_DstAlpha, WGPUBlendFactor_OneMinusDstAlpha,
              WGPUBlendFactor_SrcAlphaSaturated);
}

WGPUBlendComponent toNative(const BlendEquation& equation) {
  return {pick(equation.operation, WGPUBlendOperation_Add, WGPUBlendOperation_Subtract,
               WGPUBlendOperation_ReverseSubtract, WGPUBlendOperation_Min, WGPUBlendOperation_Max),
          toNative(equation.source), toNative(equation.target)};
}

constexpr WGPUStencilFaceState noStencil{WGPUCompareFunction_Always, WGPUStencilOperation_Keep,
                                         WGPUStencilOperation_Keep, WGPUStencilOperation_Keep};

}  // namespace

NativeRenderState::NativeRenderState(const RenderState& state, const TargetFormats& targets)
    : primitive{.topology = pick(state.mode, WGPUPrimitiveTopology_TriangleList,
                                 WGPUPrimitiveTopology_TriangleStrip,
                                 WGPUPrimitiveTopology_LineList, WGPUPrimitiveTopology_PointList),
                .frontFace = state.frontIsClockwise ? WGPUFrontFace_CW : WGPUFrontFace_CCW,
                .cullMode =
                    pick(state.cull, WGPUCullMode_None, WGPUCullMode_Back, WGPUCullMode_Front),
                .unclippedDepth = state.depthClamp ? 1U : 0U},
      depth{.format = gpu::toNative(targets.depth),
            .depthWriteEnabled = state.depthWrite && !targets.depthReadOnly
                                     ? WGPUOptionalBool_True
                                     : WGPUOptionalBool_False,
            .depthCompare = pick(state.depthTest, WGPUCompareFunction_Always,
                                 WGPUCompareFunction_Greater, WGPUCompareFunction_GreaterEqual,
                                 WGPUCompareFunction_Equal, WGPUCompareFunction_Less),
            .stencilFront = noStencil,
            .stencilBack = noStencil},
      blend{toNative(state.blend.color), toNative(state.blend.alpha)} {
  for (std::size_t index = 0; index < targets.colorCount; ++index) {
    colors.push_back({.format = gpu::toNative(targets.colors.at(index)),
                      .blend = index == 0 && state.blend != Blend{} ? &blend : nullptr,
                      .writeMask = WGPUColorWriteMask_All});
  }
  std::uint32_t location = 0;
  for (const VertexStream& stream : state.streams) {
    if (stream.stride == 0) break;
    WGPUVertexBufferLayout layout{
        stream.perInstance ? WGPUVertexStepMode_Instance : WGPUVertexStepMode_Vertex, stream.stride,
        0, &attributes.at(location)};
    std::uint64_t offset = 0;
    for (const VertexFormat format : stream.attributes) {
      if (format == VertexFormat::None) break;
      attributes.at(location) = {
          pick(format, WGPUVertexFormat_Uint32, WGPUVertexFormat_Uint32, WGPUVertexFormat_Unorm8x4,
               WGPUVertexFormat_Float32x2, WGPUVertexFormat_Float32x3, WGPUVertexFormat_Float32x4),
          offset, location};
      offset += pick(format, 0U, 4U, 4U, 8U, 12U, 16U);
      ++location;
      ++layout.attributeCount;
    }
    streams.push_back(layout);
  }
}

}  // namespace weft::gpu
