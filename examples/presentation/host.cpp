// A WebGPU program with a device, a texture and a pass of its own, in which Weft fills a panel.
// Halfway, it loses its device and opens another.
//
// host OUT.png
#include <wgpu.h>

#include <array>
#include <iostream>
#include <weft/gpu/webgpu.hpp>
#include <weft/io/image_file.hpp>
#include <weft/renderer/renderer.hpp>
#include <weft/scene/shapes.hpp>

namespace {

/// With wgpu-native's defaults, it would also load OpenGL, and validate every indirect call.
WGPUInstance createInstance() {
  const WGPUInstanceExtras extras{
      .chain = {.sType = static_cast<WGPUSType>(WGPUSType_InstanceExtras)},
      .backends = WGPUInstanceBackend_Primary,
      .flags = WGPUInstanceFlag_DiscardHalLabels};
  const WGPUInstanceDescriptor descriptor{.nextInChain = &extras.chain};
  return wgpuCreateInstance(&descriptor);
}

/// The part that knows only WebGPU.
struct Host {
  WGPUInstance instance = createInstance();
  WGPUAdapter adapter = nullptr;
  WGPUDevice device = nullptr;
  WGPUTexture screen = nullptr;

  Host() {
    // wgpu-native answers these requests before they return.
    wgpuInstanceRequestAdapter(
        instance, nullptr,
        {.mode = WGPUCallbackMode_AllowSpontaneous,
         .callback = [](WGPURequestAdapterStatus, WGPUAdapter found, WGPUStringView, void* result,
                        void*) { *static_cast<WGPUAdapter*>(result) = found; },
         .userdata1 = static_cast<void*>(&adapter)});
    if (adapter == nullptr) throw std::runtime_error("there is no adapter");
    open();
  }
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host() {
    close();
    wgpuAdapterRelease(adapter);
    wgpuInstanceRelease(instance);
  }

  void open() {
    const std::vector<WGPUFeatureName> features = weft::usefulFeatures(adapter);
    const WGPUDeviceDescriptor descriptor{
        .requiredFeatureCount = features.size(),
        .requiredFeatures = features.data(),
        .deviceLostCallbackInfo = {.mode = WGPUCallbackMode_AllowSpontaneous,
                                   .callback = [](const WGPUDevice*, WGPUDeviceLostReason,
                                                  WGPUStringView, void*, void*) {}},
        .uncapturedErrorCallbackInfo = {
            .callback = [](const WGPUDevice*, WGPUErrorType, WGPUStringView text, void*, void*) {
              std::cerr << std::string_view(text.data, text.length) << '\n';
            }}};
    wgpuAdapterRequestDevice(
        adapter, &descriptor,
        {.mode = WGPUCallbackMode_AllowSpontaneous,
         .callback = [](WGPURequestDeviceStatus, WGPUDevice opened, WGPUStringView, void* result,
                        void*) { *static_cast<WGPUDevice*>(result) = opened; },
         .userdata1 = static_cast<void*>(&device)});
    if (device == nullptr) throw std::runtime_error("the device cannot be opened");
    const WGPUTextureDescriptor texture{
        .usage = WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_CopySrc,
        .dimension = WGPUTextureDimension_2D,
        .size = {320, 180, 1},
        .format = WGPUTextureFormat_RGBA8UnormSrgb,
        .mipLevelCount = 1,
        .sampleCount = 1};
    screen = wgpuDeviceCreateTexture(device, &texture);
  }

  void close() const {
    wgpuTextureRelease(screen);
    wgpuDeviceRelease(device);
  }

  void drawBackground() const {
    const WGPURenderPassColorAttachment color{.view = wgpuTextureCreateView(screen, nullptr),
                                              .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                              .loadOp = WGPULoadOp_Clear,
                                              .storeOp = WGPUStoreOp_Store,
                                              .clearValue = {0.02, 0.03, 0.05, 1}};
    const WGPURenderPassDescriptor descriptor{.colorAttachmentCount = 1,
                                              .colorAttachments = &color};
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device, nullptr);
    WGPURenderPassEncoder pass = wgpuCommandEncoderBeginRenderPass(encoder, &descriptor);
    wgpuRenderPassEncoderEnd(pass);
    wgpuRenderPassEncoderRelease(pass);
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, nullptr);
    WGPUQueue queue = wgpuDeviceGetQueue(device);
    wgpuQueueSubmit(queue, 1, &commands);
    wgpuQueueRelease(queue);
    wgpuCommandBufferRelease(commands);
    wgpuCommandEncoderRelease(encoder);
    wgpuTextureViewRelease(color.view);
  }
};

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2) return 2;
  weft::Scene scene;
  scene.environment = weft::Environment::studio();
  scene.addNode(
      {.mesh = scene.addMesh(weft::shapes::sphere(),
                             {.baseColor = {1, 0.7, 0.3, 1}, .metallic = 1, .roughness = 0.3})});

  Host host;
  const weft::Device device = weft::adoptDevice({host.instance, host.adapter, host.device});
  weft::Renderer renderer(device);
  weft::View view{.camera = weft::Camera::lookAt({0, 1, 4}, {0, 0, 0}),
                  .target = weft::adoptTexture(device, host.screen),
                  .viewport = weft::Rect{100, 10, 210, 160}};
  for (int frame = 0; frame < 16; ++frame) {
    host.drawBackground();
    if (frame == 4) wgpuDeviceDestroy(host.device);
    const weft::FrameResult result = renderer.render({scene, frame / 60.0}, std::array{&view});
    if (result.status == weft::FrameResult::Status::DeviceLost) {
      host.close();
      host.open();
      weft::replaceDevice(device, {host.instance, host.adapter, host.device});
      view.target = weft::adoptTexture(device, host.screen);
    } else {
      result.check();
    }
  }
  weft::saveImage(view.output().read(), argv[1]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
