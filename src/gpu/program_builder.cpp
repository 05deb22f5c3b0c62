#include "program_builder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "device_state.hpp"
#include "native_render_state.hpp"
#include "shader_source.hpp"

namespace weft::gpu {

using wgsl::ResourceKind;
using wgsl::Stage;

namespace {

WGPUTextureViewDimension dimensionOf(std::string_view type) {
  if (type.ends_with("cube_array")) return WGPUTextureViewDimension_CubeArray;
  if (type.ends_with("cube")) return WGPUTextureViewDimension_Cube;
  if (type.ends_with("2d_array")) return WGPUTextureViewDimension_2DArray;
  return type.ends_with("3d") ? WGPUTextureViewDimension_3D : WGPUTextureViewDimension_2D;
}

WGPUTextureSampleType sampleTypeOf(const wgsl::Resource& texture, Inquiry& inquiry) {
  if (texture.arguments.empty()) return WGPUTextureSampleType_Depth;
  if (texture.arguments[0] == "u32") return WGPUTextureSampleType_Uint;
  if (texture.arguments[0] == "i32") return WGPUTextureSampleType_Sint;
  return inquiry.filters(texture.name) ? WGPUTextureSampleType_Float
                                       : WGPUTextureSampleType_UnfilterableFloat;
}

WGPUStorageTextureBindingLayout storageLayoutOf(const wgsl::Resource& texture) {
  const bool complete = texture.arguments.size() == 2;
  const WGPUTextureFormat format = nativeFormatNamed(complete ? texture.arguments[0] : "");
  if (format == WGPUTextureFormat_Undefined) {
    throw Error(
        ErrorCode::Unsupported, fmt::format("'{}' has a format that Weft lacks", texture.name),
        {.resource = texture.name, .remedy = fmt::format("write $format({})", texture.name)});
  }
  WGPUStorageTextureAccess access = WGPUStorageTextureAccess_WriteOnly;
  if (texture.arguments[1] == "read") access = WGPUStorageTextureAccess_ReadOnly;
  if (texture.arguments[1] == "read_write") access = WGPUStorageTextureAccess_ReadWrite;
  return {.access = access, .format = format, .viewDimension = dimensionOf(texture.type)};
}

Slot slotFor(const wgsl::Resource& resource, WGPUShaderStage stages, Inquiry& inquiry) {
  Slot slot{resource.name, hashText(resource.name), resource.kind,
            resource.fields.empty() ? 0 : resource.fields.front().size};
  WGPUBindGroupLayoutEntry& entry = slot.entry;
  entry = {.binding = resource.binding.value_or(0), .visibility = stages};
  switch (resource.kind) {
    case ResourceKind::Uniform:
      entry.buffer = {.type = WGPUBufferBindingType_Uniform, .hasDynamicOffset = 1};
      break;
    case ResourceKind::Storage:
      entry.buffer.type =
          resource.writable ? WGPUBufferBindingType_Storage : WGPUBufferBindingType_ReadOnlyStorage;
      break;
    case ResourceKind::Texture:
      entry.texture = {.sampleType = sampleTypeOf(resource, inquiry),
                       .viewDimension = dimensionOf(resource.type)};
      break;
    case ResourceKind::StorageTexture:
      entry.storageTexture = storageLayoutOf(resource);
      break;
    case ResourceKind::Sampler:
      entry.sampler.type = inquiry.filters(resource.name) ? WGPUSamplerBindingType_Filtering
                                                          : WGPUSamplerBindingType_NonFiltering;
      if (resource.type != "sampler") entry.sampler.type = WGPUSamplerBindingType_Comparison;
      break;
  }
  return slot;
}

/// Lavapipe 22 corrupts its own memory when a shader branches on a stage's fourth uniform buffer.
/// So that place goes to a copy of the variable, which the shader does not use.
void padFourthUniform(std::vector<GroupLayout>& groups, WGPUShaderStage stage) {
  int seen = 0;
  for (GroupLayout& group : groups) {
    for (auto slot = group.slots.begin(); slot != group.slots.end(); ++slot) {
      const bool counts =
          slot->kind == ResourceKind::Uniform && (slot->entry.visibility & stage) != 0;
      if (!counts || ++seen < 4) continue;
      Slot pad = *slot;
      pad.entry.visibility = stage;
      pad.entry.buffer.hasDynamicOffset = 0;
      if (pad.entry.binding-- == 0) return;
      Slot* const before = slot == group.slots.begin() ? nullptr : &slot[-1];
      if (before == nullptr || before->entry.binding != pad.entry.binding) {
        group.slots.insert(slot, pad);
      } else if (before->hash == pad.hash) {
        before->entry.visibility |= stage;
      }
      return;
    }
  }
}

/// A compiled module on its way to being a pipeline.
class Builder {
 public:
  Builder(DeviceState& device, const Shader& shader, Inquiry& inquiry)
      : device_(device), shader_(shader), inquiry_(inquiry), composed_(compose(shader, inquiry)) {
    const WGPUShaderSourceWGSL source{.chain = {.sType = WGPUSType_ShaderSourceWGSL},
                                      .code = toNative(composed_.text)};
    const WGPUShaderModuleDescriptor descriptor{.nextInChain = &source.chain,
                                                .label = toNative("wgsl")};
    const auto error = device.attempt(
        [&] { module_.reset(wgpuDeviceCreateShaderModule(device.device.get(), &descriptor)); });
    if (error)
      throw isLoss(*error) ? device.errorFor("compiling", *error)
                           : composed_.explain(error->message).within({.file = shader.name()});
  }

  [[nodiscard]] WGPUShaderModule module() const { return module_.get(); }
  [[nodiscard]] NativeShaderModule takeModule() { return std::move(module_); }
  [[nodiscard]] const wgsl::Module& declarations() const { return composed_.module; }

  /// The one that the shader names, or else the stage's only one; null if that is `optional`.
  [[nodiscard]] const wgsl::EntryPoint* entry(Stage stage, bool optional = false) const {
    const std::string& wanted = shader_.entries()[stage == Stage::Fragment ? 1 : 0];
    std::vector<const wgsl::EntryPoint*> found;
    for (const wgsl::EntryPoint& candidate : composed_.module.entryPoints) {
      if (candidate.stage == stage && (wanted.empty() || candidate.name == wanted))
        found.push_back(&candidate);
    }
    if (found.size() == 1) return found.front();
    if (found.empty() && wanted.empty() && optional) return nullptr;
    constexpr std::array attributes{"@vertex", "@fragment", "@compute"};
    const std::string_view attribute = attributes.at(static_cast<std::size_t>(stage));
    if (!found.empty())
      throw fault(fmt::format("it has several {} entry points", attribute),
                  "choose one with Shader::entry");
    throw fault(fmt::format("it has no {} entry point{}", attribute,
                            wanted.empty() ? "" : " named " + wanted));
  }

  /// Lays out the variables that the entry points use, and no others.
  NativePipelineLayout layOut(std::initializer_list<const wgsl::EntryPoint*> entries,
                              Program& program) {
    constexpr std::array<WGPUShaderStage, 3> flags{WGPUShaderStage_Vertex, WGPUShaderStage_Fragment,
                                                   WGPUShaderStage_Compute};
    std::vector<WGPUShaderStage> stages(composed_.module.resources.size());
    for (const wgsl::EntryPoint* point : entries) {
      if (point == nullptr) continue;
      for (const auto used : point->resources)
        stages[used] |= flags.at(static_cast<std::size_t>(point->stage));
    }
    for (std::size_t index = 0; index < stages.size(); ++index) {
      if (stages[index] == WGPUShaderStage_None) continue;
      const wgsl::Resource& resource = composed_.module.resources[index];
      const std::size_t group = resource.group.value_or(0);
      if (group > 3)
        throw fault(fmt::format("'{}' is in group {}", resource.name, group), "use groups 0 to 3");
      program.groups.resize(std::max(program.groups.size(), group + 1));
      program.groups[group].slots.push_back(slotFor(resource, stages[index], inquiry_));
    }
    for (GroupLayout& group : program.groups) {
      std::ranges::sort(group.slots, {}, [](const Slot& slot) { return slot.entry.binding; });
      if (std::cmp_greater(std::ranges::count(group.slots, ResourceKind::Uniform, &Slot::kind),
                           BoundGroup{}.offsets.size())) {
        throw fault("it has more than 12 uniform variables in a group", "gather them in a struct");
      }
    }
    if (device_.adapter.info.software && device_.adapter.info.driver.starts_with("Mesa 22.")) {
      for (const WGPUShaderStage stage : flags) padFourthUniform(program.groups, stage);
    }
    std::vector<WGPUBindGroupLayout> layouts;
    layouts.reserve(program.groups.size());
    for (GroupLayout& group : program.groups)
      layouts.push_back(group.native = device_.bindGroups.layoutFor(group.slots));
    const WGPUPipelineLayoutDescriptor descriptor{.bindGroupLayoutCount = layouts.size(),
                                                  .bindGroupLayouts = layouts.data()};
    NativePipelineLayout layout;
    link([&] { layout.reset(wgpuDeviceCreatePipelineLayout(device_.device.get(), &descriptor)); });
    return layout;
  }

  template <class Calls>
  void link(const Calls& calls) const {
    const auto error = device_.attempt(calls);
    if (error)
      throw isLoss(*error) ? device_.errorFor("linking", *error) : fault(flatten(error->message));
  }

 private:
  [[nodiscard]] bool isLoss(const NativeError& error) const {
    return device_.errorFor({}, error).code() != ErrorCode::DeviceRejected;
  }

  [[nodiscard]] Error fault(std::string cause, std::string remedy = {}) const {
    return {ErrorCode::ShaderInvalid,
            std::move(cause),
            {.file = shader_.source()->mainFile(), .remedy = std::move(remedy)}};
  }

  DeviceState& device_;
  const Shader& shader_;
  Inquiry& inquiry_;
  Composed composed_;
  NativeShaderModule module_;
};

ComputeDraft draftWith(Builder& builder) {
  const wgsl::EntryPoint* entry = builder.entry(Stage::Compute);
  ComputeDraft draft{.program = {.workgroupSize = entry->workgroupSize}, .entry = entry->name};
  draft.layout = builder.layOut({entry}, draft.program);
  draft.module = builder.takeModule();
  return draft;
}

}  // namespace

void ComputeDraft::link(WGPUDevice device) {
  const WGPUComputePipelineDescriptor descriptor{
      .layout = layout.get(), .compute = {.module = module.get(), .entryPoint = toNative(entry)}};
  program.compute.reset(wgpuDeviceCreateComputePipeline(device, &descriptor));
}

ComputeDraft draftComputeProgram(DeviceState& device, const Shader& shader, Inquiry& inquiry) {
  Builder builder(device, shader, inquiry);
  return draftWith(builder);
}

Program buildComputeProgram(DeviceState& device, const Shader& shader, Inquiry& inquiry) {
  Builder builder(device, shader, inquiry);
  ComputeDraft draft = draftWith(builder);
  builder.link([&] { draft.link(device.device.get()); });
  return std::move(draft.program);
}

Program buildRenderProgram(DeviceState& device, const Shader& shader, Inquiry& inquiry,
                           const RenderState& state, const TargetFormats& targets) {
  Builder builder(device, shader, inquiry);
  const wgsl::EntryPoint* vertex = builder.entry(Stage::Vertex);
  const wgsl::EntryPoint* fragment = builder.entry(Stage::Fragment, targets.colorCount == 0);
  Program program;
  const NativePipelineLayout layout = builder.layOut({vertex, fragment}, program);

  const NativeRenderState native(state, targets);
  const WGPUFragmentState fragmentState{
      .module = builder.module(),
      .entryPoint = toNative(fragment != nullptr ? std::string_view(fragment->name) : ""),
      .targetCount = native.colors.size(),
      .targets = native.colors.data()};
  const WGPURenderPipelineDescriptor descriptor{
      .layout = layout.get(),
      .vertex = {.module = builder.module(),
                 .entryPoint = toNative(vertex->name),
                 .bufferCount = native.streams.size(),
                 .buffers = native.streams.data()},
      .primitive = native.primitive,
      .depthStencil = targets.hasDepth ? &native.depth : nullptr,
      .multisample = {.count = 1, .mask = ~0U},
      .fragment = fragment != nullptr ? &fragmentState : nullptr};
  builder.link([&] {
    program.render.reset(wgpuDeviceCreateRenderPipeline(device.device.get(), &descriptor));
  });
  return program;
}

}  // namespace weft::gpu

weft::wgsl::Module weft::reflectChecked(const Device& device, const Shader& shader) {
  const gpu::BindingTable nothing;
  gpu::Inquiry inquiry(nothing, &device.state());
  return gpu::Builder(device.state(), shader, inquiry).declarations();
}
