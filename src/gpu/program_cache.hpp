#pragma once

#include <array>
#include <functional>
#include <memory>
#include <unordered_map>
#include <weft/gpu/render_state.hpp>

#include "bind_group_cache.hpp"
#include "composer.hpp"

namespace weft::gpu {

/// The formats that a render pass draws to.
struct TargetFormats {
  std::array<Format, 8> colors{};
  std::uint8_t colorCount = 0;
  bool hasDepth = false;
  bool depthReadOnly = false;
  Format depth = Format::Depth32Float;
};

/// One variant of a shader, as a pipeline.
struct Program {
  std::vector<Assumption> assumptions;
  std::vector<GroupLayout> groups;
  NativeComputePipeline compute;
  NativeRenderPipeline render;
  uvec3 workgroupSize{1};
};

/// Pipelines, each made on first use.
class ProgramCache {
 public:
  explicit ProgramCache(DeviceState& device) : device_(device) {}

  std::shared_ptr<const Program> compute(const Shader& shader, const BindingTable& table);
  std::shared_ptr<const Program> render(const Shader& shader, const BindingTable& table,
                                        const RenderState& state, const TargetFormats& targets);

  /// Makes those that are missing side by side. If one fails, `compute` will meet it and say why.
  void computeTogether(std::size_t count, const std::function<Shader(std::size_t)>& choose,
                       const BindingTable& table);

  /// Drops the programs of shaders that no longer exist, such as those replaced by a reload.
  void trim();

 private:
  struct Variants {
    std::weak_ptr<const ShaderSource> source;
    std::uint64_t lastUse = 0;
    std::vector<std::shared_ptr<const Program>> programs;

    /// Null if none suits what is bound.
    [[nodiscard]] std::shared_ptr<const Program> suiting(Inquiry& inquiry) const;
  };

  Variants& variantsOf(const Shader& shader, std::uint64_t stateHash);
  std::shared_ptr<const Program> add(Variants& variants, Program program);

  template <class Build>
  std::shared_ptr<const Program> find(const Shader& shader, const BindingTable& table,
                                      std::uint64_t stateHash, const Build& build);

  DeviceState& device_;
  std::unordered_map<std::uint64_t, Variants> variants_;
};

}  // namespace weft::gpu
