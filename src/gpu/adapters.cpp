#include "adapters.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <weft/core/error.hpp>
#include <weft/core/text.hpp>

namespace weft {
namespace gpu {
namespace {

struct NamedFeature {
  WGPUFeatureName feature;
  std::string_view name;
};

constexpr auto usableFeatures = std::to_array<NamedFeature>({
    {WGPUFeatureName_TimestampQuery, "timestamp-query"},
    {feature(WGPUNativeFeature_TimestampQueryInsidePasses), "timestamp-query-inside-passes"},
    {WGPUFeatureName_DepthClipControl, "depth-clip-control"},
    {WGPUFeatureName_IndirectFirstInstance, "indirect-first-instance"},
    {WGPUFeatureName_Float32Filterable, "float32-filterable"},
    {WGPUFeatureName_RG11B10UfloatRenderable, "rg11b10ufloat-renderable"},
    {feature(WGPUNativeFeature_ShaderPrimitiveIndex), "primitive-index"},
    {feature(WGPUNativeFeature_Subgroup), "subgroups"},
    {feature(WGPUNativeFeature_TextureAdapterSpecificFormatFeatures), "adapter-format-features"},
});

/// Best first.
constexpr std::array<std::string_view, 4> typeNames{"discrete", "integrated", "unknown",
                                                    "software"};

std::string_view typeName(WGPUAdapterType type) {
  if (type == WGPUAdapterType_DiscreteGPU) return typeNames[0];
  if (type == WGPUAdapterType_IntegratedGPU) return typeNames[1];
  return typeNames[type == WGPUAdapterType_CPU ? 3 : 2];
}

std::string_view backendName(WGPUBackendType backend) {
  if (backend == WGPUBackendType_Metal) return "Metal";
  return backend == WGPUBackendType_D3D12 ? "D3D12" : "Vulkan";
}

std::vector<Adapter> enumerate(WGPUInstance instance) {
  std::vector<WGPUAdapter> natives(wgpuInstanceEnumerateAdapters(instance, nullptr, nullptr));
  if (!natives.empty()) wgpuInstanceEnumerateAdapters(instance, nullptr, natives.data());
  std::vector<Adapter> adapters;
  adapters.reserve(natives.size());
  for (WGPUAdapter native : natives) adapters.push_back(describe(native));
  std::ranges::stable_sort(adapters, {}, [](const Adapter& adapter) {
    return std::ranges::find(typeNames, adapter.info.type);
  });
  return adapters;
}

}  // namespace

Adapter describe(WGPUAdapter native) {
  Adapter adapter{NativeAdapter(native)};
  WGPUAdapterInfo info{};
  wgpuAdapterGetInfo(native, &info);
  wgpuAdapterGetLimits(native, &adapter.limits);
  adapter.info = {.name = std::string(fromNative(info.device)),
                  .driver = std::string(fromNative(info.description)),
                  .backend = std::string(backendName(info.backendType)),
                  .type = std::string(typeName(info.adapterType)),
                  .software = info.adapterType == WGPUAdapterType_CPU,
                  .maxTextureSize = adapter.limits.maxTextureDimension2D,
                  .maxStorageBinding = adapter.limits.maxStorageBufferBindingSize};
  wgpuAdapterInfoFreeMembers(info);
  for (const NamedFeature& usable : usableFeatures) {
    if (wgpuAdapterHasFeature(native, usable.feature) == 0) continue;
    adapter.features.push_back(usable.feature);
    adapter.info.features.emplace_back(usable.name);
  }
  return adapter;
}

NativeInstance sharedInstance() {
  // With the default flags, every indirect call hides a validation pass.
  const WGPUInstanceExtras extras{
      .chain = {.sType = static_cast<WGPUSType>(WGPUSType_InstanceExtras)},
      .backends = WGPUInstanceBackend_Primary,
      .flags = WGPUInstanceFlag_DiscardHalLabels};
  const WGPUInstanceDescriptor descriptor{.nextInChain = &extras.chain};
  // It is never released: NVIDIA's driver fails to load after some thirty instances.
  static WGPUInstance instance = wgpuCreateInstance(&descriptor);
  wgpuInstanceAddRef(instance);
  return NativeInstance(instance);
}

Adapter chooseAdapter(WGPUInstance instance, const DeviceOptions& options) {
  std::vector<Adapter> adapters = enumerate(instance);
  if (adapters.empty()) {
    throw Error(ErrorCode::NoAdapter, "no graphics driver was found",
                {.remedy = "install a Vulkan driver; Mesa's (mesa-vulkan-drivers) needs no GPU"});
  }
  const std::string wanted = lowerCase(options.adapter);
  std::string names;
  for (std::size_t index = 0; index < adapters.size(); ++index) {
    const AdapterInfo& info = adapters[index].info;
    names += fmt::format("{}{}: {}", index == 0 ? "" : ", ", index, info.name);
    // One or two digits are an index; a longer number is a model's.
    const bool matches = parseNumber(wanted) && wanted.size() <= 2
                             ? wanted == std::to_string(index)
                             : lowerCase(info.name).find(wanted) != std::string::npos;
    if (matches && !(options.requireGpu && info.software)) return std::move(adapters[index]);
  }
  const std::string_view what = options.requireGpu ? "hardware GPU" : "adapter";
  throw Error(ErrorCode::NoAdapter,
              wanted.empty() ? fmt::format("there is no {}", what)
                             : fmt::format("no {} matches '{}'", what, options.adapter),
              {.remedy = "the adapters are " + names});
}

}  // namespace gpu

std::vector<AdapterInfo> listAdapters() {
  const gpu::NativeInstance instance = gpu::sharedInstance();
  std::vector<AdapterInfo> infos;
  for (gpu::Adapter& adapter : gpu::enumerate(instance.get())) infos.push_back(adapter.info);
  return infos;
}

}  // namespace weft
