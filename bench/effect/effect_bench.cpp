// What an effect frame costs, against the same draw written by hand on wgpu-native. The two take
// turns, frame by frame, so that a busy machine slows both alike.
#include <benchmark/benchmark.h>
#include <wgpu.h>

#include <algorithm>
#include <chrono>
#include <string>
#include <vector>
#include <weft/effect/effect_renderer.hpp>

namespace {

constexpr std::string_view vertex = R"(
  struct EffectVertexOutput { @builtin(position) position: vec4f, @location(0) uv: vec2f }
  @vertex fn effectFullscreenVertex(@builtin(vertex_index) index: u32) -> EffectVertexOutput {
    let uv = vec2f(f32((index << 1u) & 2u), f32(index & 2u));
    return EffectVertexOutput(vec4f(uv * 2.0 - 1.0, 0.0, 1.0), uv);
  })";

constexpr std::string_view fragment = R"(
  @group(0) @binding(0) var<uniform> tint: vec4f;
  @fragment fn effectFragment(input: EffectVertexOutput) -> @location(0) vec4f {
    return tint * sin(40.0 * length(input.uv));
  })";

WGPUStringView viewOf(std::string_view text) {
  return {text.data(), text.size()};
}

WGPUDevice openByHand(const std::string& name) {
  const WGPUInstanceExtras extras{
      .chain = {.sType = static_cast<WGPUSType>(WGPUSType_InstanceExtras)},
      .backends = WGPUInstanceBackend_Primary,
      .flags = WGPUInstanceFlag_DiscardHalLabels};
  const WGPUInstanceDescriptor descriptor{.nextInChain = &extras.chain};
  WGPUInstance instance = wgpuCreateInstance(&descriptor);
  std::vector<WGPUAdapter> adapters(wgpuInstanceEnumerateAdapters(instance, nullptr, nullptr));
  wgpuInstanceEnumerateAdapters(instance, nullptr, adapters.data());
  const auto same = std::ranges::find_if(adapters, [&](WGPUAdapter adapter) {
    WGPUAdapterInfo info{};
    wgpuAdapterGetInfo(adapter, &info);
    return name == std::string_view(info.device.data, info.device.length);
  });
  WGPUDevice device = nullptr;
  wgpuAdapterRequestDevice(
      *same, nullptr,
      {.callback = [](WGPURequestDeviceStatus, WGPUDevice opened, WGPUStringView, void* result,
                      void*) { *static_cast<WGPUDevice*>(result) = opened; },
       .userdata1 = static_cast<void*>(&device)});
  return device;
}

/// Its objects last until the process ends.
class ByHand {
 public:
  ByHand(WGPUDevice device, weft::Size size) : device_(device), queue_(wgpuDeviceGetQueue(device)) {
    const std::string text = std::string(vertex) + std::string(fragment);
    const WGPUShaderSourceWGSL source{{.sType = WGPUSType_ShaderSourceWGSL}, viewOf(text)};
    const WGPUShaderModuleDescriptor shader{.nextInChain = &source.chain};
    WGPUShaderModule module = wgpuDeviceCreateShaderModule(device, &shader);
    const WGPUColorTargetState color{.format = WGPUTextureFormat_RGBA8Unorm,
                                     .writeMask = WGPUColorWriteMask_All};
    const WGPUFragmentState stage{.module = module,
                                  .entryPoint = viewOf("effectFragment"),
                                  .targetCount = 1,
                                  .targets = &color};
    const WGPURenderPipelineDescriptor pipeline{
        .vertex = {.module = module, .entryPoint = viewOf("effectFullscreenVertex")},
        .primitive = {.topology = WGPUPrimitiveTopology_TriangleList},
        .multisample = {.count = 1, .mask = ~0U},
        .fragment = &stage};
    pipeline_ = wgpuDeviceCreateRenderPipeline(device, &pipeline);

    const WGPUBufferDescriptor buffer{.usage = WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst,
                                      .size = 16};
    uniform_ = wgpuDeviceCreateBuffer(device, &buffer);
    const WGPUBindGroupEntry entry{.buffer = uniform_, .size = 16};
    const WGPUBindGroupDescriptor group{
        .layout = wgpuRenderPipelineGetBindGroupLayout(pipeline_, 0),
        .entryCount = 1,
        .entries = &entry};
    group_ = wgpuDeviceCreateBindGroup(device, &group);

    const WGPUTextureDescriptor texture{.usage = WGPUTextureUsage_RenderAttachment,
                                        .dimension = WGPUTextureDimension_2D,
                                        .size = {size.width, size.height, 1},
                                        .format = color.format,
                                        .mipLevelCount = 1,
                                        .sampleCount = 1};
    target_ = wgpuTextureCreateView(wgpuDeviceCreateTexture(device, &texture), nullptr);
  }

  void frame(weft::vec4 tint) const {
    wgpuQueueWriteBuffer(queue_, uniform_, 0, &tint, sizeof tint);
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device_, nullptr);
    const WGPURenderPassColorAttachment color{.view = target_,
                                              .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                              .loadOp = WGPULoadOp_Clear,
                                              .storeOp = WGPUStoreOp_Store,
                                              .clearValue = {0, 0, 0, 1}};
    const WGPURenderPassDescriptor descriptor{.colorAttachmentCount = 1,
                                              .colorAttachments = &color};
    WGPURenderPassEncoder pass = wgpuCommandEncoderBeginRenderPass(encoder, &descriptor);
    wgpuRenderPassEncoderSetPipeline(pass, pipeline_);
    wgpuRenderPassEncoderSetBindGroup(pass, 0, group_, 0, nullptr);
    wgpuRenderPassEncoderDraw(pass, 3, 1, 0, 0);
    wgpuRenderPassEncoderEnd(pass);
    wgpuRenderPassEncoderRelease(pass);
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, nullptr);
    wgpuQueueSubmit(queue_, 1, &commands);
    wgpuCommandBufferRelease(commands);
    wgpuCommandEncoderRelease(encoder);
    wgpuDevicePoll(device_, 1, nullptr);
  }

 private:
  WGPUDevice device_;
  WGPUQueue queue_;
  WGPURenderPipeline pipeline_ = nullptr;
  WGPUBuffer uniform_ = nullptr;
  WGPUBindGroup group_ = nullptr;
  WGPUTextureView target_ = nullptr;
};

template <class Frame>
double microsecondsOf(const Frame& frame) {
  const auto start = std::chrono::steady_clock::now();
  frame();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
      .count();
}

double median(std::vector<double> times) {
  std::ranges::sort(times);
  return times[times.size() / 2];
}

void effectFrame(benchmark::State& state) {
  static const weft::Device device;
  static WGPUDevice rawDevice = openByHand(device.adapter().name);
  const weft::Size size{static_cast<std::uint32_t>(state.range(0)),
                        static_cast<std::uint32_t>(state.range(1))};
  const ByHand byHand(rawDevice, size);
  weft::Effect effect(device, {.fragment = weft::Shader::fromText(std::string(fragment))});
  weft::EffectRenderer renderer(weft::Surface(device, size));
  renderer.add({.effect = effect});

  std::vector<double> handTimes;
  std::vector<double> weftTimes;
  while (state.KeepRunning()) {
    const weft::vec4 tint(static_cast<float>(handTimes.size() % 2), 0.5F, 1, 1);
    handTimes.push_back(microsecondsOf([&] { byHand.frame(tint); }));
    weftTimes.push_back(microsecondsOf([&] {
      effect.set("tint", tint);
      renderer.render();
      device.wait();
    }));
  }
  state.counters["by_hand_us"] = median(handTimes);
  state.counters["weft_us"] = median(weftTimes);
  state.counters["ratio"] = median(weftTimes) / median(handTimes);
  state.SetLabel(device.adapter().name);
}

BENCHMARK(effectFrame)->Args({1, 1})->Args({256, 256})->Args({1280, 720})->Iterations(300);

}  // namespace
