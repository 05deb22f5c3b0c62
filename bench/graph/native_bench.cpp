// The yardstick for declareAndReusePlan: the same passes, encoded by wgpu-native with nothing of
// Weft's in between. Every object is made beforehand, and submitting is not timed.
#include <benchmark/benchmark.h>
#include <wgpu.h>

#include <array>
#include <memory>
#include <vector>

namespace weft::bench {
namespace {

constexpr const char* filter = R"(
  @group(0) @binding(0) var newer: texture_2d<f32>;
  @group(0) @binding(1) var older: texture_2d<f32>;
  @group(0) @binding(2) var result: texture_storage_2d<rgba16float, write>;
  @group(0) @binding(3) var<uniform> weights: vec4f;
  @compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {
    let sum = textureLoad(newer, id.xy, 0) + textureLoad(older, id.xy, 0);
    textureStore(result, id.xy, weights * sum);
  })";

class NativeChain {
 public:
  NativeChain() {
    WGPUInstance instance = own(wgpuCreateInstance(nullptr), wgpuInstanceRelease);
    const WGPUInstanceEnumerateAdapterOptions primary{.backends = WGPUInstanceBackend_Primary};
    std::vector<WGPUAdapter> adapters(wgpuInstanceEnumerateAdapters(instance, &primary, nullptr));
    if (adapters.empty()) return;
    wgpuInstanceEnumerateAdapters(instance, &primary, adapters.data());
    for (WGPUAdapter adapter : adapters) own(adapter, wgpuAdapterRelease);
    const auto keep = [](WGPURequestDeviceStatus, WGPUDevice opened, WGPUStringView, void* result,
                         void*) { *static_cast<WGPUDevice*>(result) = opened; };
    wgpuAdapterRequestDevice(adapters.front(), nullptr,
                             {.mode = WGPUCallbackMode_AllowSpontaneous,
                              .callback = keep,
                              .userdata1 = static_cast<void*>(&device_)});
    if (device_ == nullptr) return;
    own(device_, wgpuDeviceRelease);
    queue_ = own(wgpuDeviceGetQueue(device_), wgpuQueueRelease);
    createPipeline();
    createGroups();
  }

  explicit operator bool() const { return device_ != nullptr; }

  [[nodiscard]] WGPUCommandBuffer encode(std::size_t dispatches, std::size_t perPass) const {
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device_, nullptr);
    for (std::size_t first = 0; first < dispatches; first += perPass) {
      WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(encoder, nullptr);
      wgpuComputePassEncoderSetPipeline(pass, pipeline_);
      for (std::size_t index = first; index < first + perPass; ++index) {
        wgpuComputePassEncoderSetBindGroup(pass, 0, groups_.at(index % 3), 0, nullptr);
        wgpuComputePassEncoderDispatchWorkgroups(pass, 1, 1, 1);
      }
      wgpuComputePassEncoderEnd(pass);
      wgpuComputePassEncoderRelease(pass);
    }
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, nullptr);
    wgpuCommandEncoderRelease(encoder);
    return commands;
  }

  /// Running the commands lets the driver reuse their memory, as it does in a steady frame.
  void run(WGPUCommandBuffer commands) const {
    wgpuQueueSubmit(queue_, 1, &commands);
    wgpuCommandBufferRelease(commands);
    wgpuDevicePoll(device_, 1, nullptr);
  }

 private:
  template <class Object>
  Object* own(Object* object, void (*release)(Object*)) {
    owned_.emplace_back(object, release);
    return object;
  }

  void createPipeline() {
    const WGPUShaderSourceWGSL source{{.sType = WGPUSType_ShaderSourceWGSL}, {filter, WGPU_STRLEN}};
    const WGPUShaderModuleDescriptor module{.nextInChain = &source.chain};
    const WGPUComputePipelineDescriptor pipeline{
        .compute = {
            .module = own(wgpuDeviceCreateShaderModule(device_, &module), wgpuShaderModuleRelease),
            .entryPoint = {"main", WGPU_STRLEN}}};
    pipeline_ =
        own(wgpuDeviceCreateComputePipeline(device_, &pipeline), wgpuComputePipelineRelease);
  }

  void createGroups() {
    const WGPUTextureDescriptor image{
        .usage = WGPUTextureUsage_TextureBinding | WGPUTextureUsage_StorageBinding,
        .dimension = WGPUTextureDimension_2D,
        .size = {8, 8, 1},
        .format = WGPUTextureFormat_RGBA16Float,
        .mipLevelCount = 1,
        .sampleCount = 1};
    std::array<WGPUTextureView, 3> views{};
    for (WGPUTextureView& view : views) {
      WGPUTexture texture = own(wgpuDeviceCreateTexture(device_, &image), wgpuTextureRelease);
      view = own(wgpuTextureCreateView(texture, nullptr), wgpuTextureViewRelease);
    }
    const WGPUBufferDescriptor uniform{.usage = WGPUBufferUsage_Uniform, .size = 16};
    WGPUBuffer weights = own(wgpuDeviceCreateBuffer(device_, &uniform), wgpuBufferRelease);
    WGPUBindGroupLayout layout =
        own(wgpuComputePipelineGetBindGroupLayout(pipeline_, 0), wgpuBindGroupLayoutRelease);
    for (std::size_t index = 0; index < groups_.size(); ++index) {
      const WGPUBindGroupEntry entries[] = {
          {.binding = 0, .textureView = views.at((index + 2) % 3)},
          {.binding = 1, .textureView = views.at((index + 1) % 3)},
          {.binding = 2, .textureView = views.at(index)},
          {.binding = 3, .buffer = weights, .size = 16}};
      const WGPUBindGroupDescriptor group{.layout = layout, .entryCount = 4, .entries = entries};
      groups_.at(index) = own(wgpuDeviceCreateBindGroup(device_, &group), wgpuBindGroupRelease);
    }
  }

  std::vector<std::shared_ptr<void>> owned_;
  WGPUDevice device_ = nullptr;
  WGPUQueue queue_ = nullptr;
  WGPUComputePipeline pipeline_ = nullptr;
  std::array<WGPUBindGroup, 3> groups_{};
};

void encodeNatively(benchmark::State& state) {
  const NativeChain chain;
  if (!chain) {
    state.SkipWithError("there is no adapter");
    return;
  }
  for ([[maybe_unused]] auto iteration : state) {
    WGPUCommandBuffer commands = chain.encode(state.range(0), state.range(1));
    state.PauseTiming();
    chain.run(commands);
    state.ResumeTiming();
  }
}
BENCHMARK(encodeNatively)
    ->ArgNames({"dispatches", "perPass"})
    ->Args({100, 1})
    ->Args({100, 100})
    ->Iterations(200)
    ->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace weft::bench
