#include "program_cache.hpp"

#include <algorithm>
#include <type_traits>
#include <weft/core/arena.hpp>

#include "device_state.hpp"
#include "program_builder.hpp"
#include "shader_source.hpp"

namespace weft::gpu {
namespace {

template <class T>
  requires std::has_unique_object_representations_v<T>
std::uint64_t hashBytes(const T& value) {
  return hashText({reinterpret_cast<const char*>(&value), sizeof value});
}

}  // namespace

template <class Build>
std::shared_ptr<const Program> ProgramCache::find(const Shader& shader, const BindingTable& table,
                                                  std::uint64_t stateHash, const Build& build) {
  std::uint64_t key = hashMix(hashMix(shader.source()->hash, stateHash), shader.defines().hash());
  for (const std::string& entry : shader.entries()) key = hashMix(key, hashText(entry));
  Variants& variants = variants_[key];
  variants.lastUse = device_.submissions;
  if (variants.source.expired()) variants.source = shader.source();

  Inquiry inquiry(table, &device_);
  for (const std::shared_ptr<const Program>& program : variants.programs) {
    const auto holds = [&](const Assumption& assumption) { return inquiry.holds(assumption); };
    if (std::ranges::all_of(program->assumptions, holds)) return program;
  }
  Program program = build(inquiry);
  program.assumptions = inquiry.assumptions();
  ++device_.counters.created.pipelines;
  ++device_.counters.live.pipelines;
  return variants.programs.emplace_back(std::make_shared<Program>(std::move(program)));
}

std::shared_ptr<const Program> ProgramCache::compute(const Shader& shader,
                                                     const BindingTable& table) {
  return find(shader, table, 0,
              [&](Inquiry& inquiry) { return buildComputeProgram(device_, shader, inquiry); });
}

std::shared_ptr<const Program> ProgramCache::render(const Shader& shader, const BindingTable& table,
                                                    const RenderState& state,
                                                    const TargetFormats& targets) {
  return find(shader, table, hashMix(hashBytes(state), hashBytes(targets)), [&](Inquiry& inquiry) {
    return buildRenderProgram(device_, shader, inquiry, state, targets);
  });
}

void ProgramCache::trim() {
  // The wait spares a shader that its user makes afresh, from the same text, every frame.
  constexpr std::uint64_t patience = 32;
  std::erase_if(variants_, [&](const auto& entry) {
    const Variants& variants = entry.second;
    if (device_.submissions - variants.lastUse < patience || !variants.source.expired())
      return false;
    device_.counters.live.pipelines -= variants.programs.size();
    return true;
  });
}

}  // namespace weft::gpu
