#include "program_cache.hpp"

#include <algorithm>
#include <type_traits>
#include <weft/core/arena.hpp>
#include <weft/core/parallel.hpp>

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

std::shared_ptr<const Program> ProgramCache::Variants::suiting(Inquiry& inquiry) const {
  const auto holds = [&](const Assumption& assumption) { return inquiry.holds(assumption); };
  for (const std::shared_ptr<const Program>& program : programs) {
    if (std::ranges::all_of(program->assumptions, holds)) return program;
  }
  return nullptr;
}

ProgramCache::Variants& ProgramCache::variantsOf(const Shader& shader, std::uint64_t stateHash) {
  std::uint64_t key = hashMix(hashMix(shader.source()->hash, stateHash), shader.defines().hash());
  for (const std::string& entry : shader.entries()) key = hashMix(key, hashText(entry));
  Variants& variants = variants_[key];
  variants.lastUse = device_.submissions;
  if (variants.source.expired()) variants.source = shader.source();
  return variants;
}

std::shared_ptr<const Program> ProgramCache::add(Variants& variants, Program program) {
  ++device_.counters.created.pipelines;
  ++device_.counters.live.pipelines;
  return variants.programs.emplace_back(std::make_shared<Program>(std::move(program)));
}

template <class Build>
std::shared_ptr<const Program> ProgramCache::find(const Shader& shader, const BindingTable& table,
                                                  std::uint64_t stateHash, const Build& build) {
  Variants& variants = variantsOf(shader, stateHash);
  Inquiry inquiry(table, &device_);
  if (auto program = variants.suiting(inquiry)) return program;
  Program program = build(inquiry);
  program.assumptions = inquiry.assumptions();
  return add(variants, std::move(program));
}

std::shared_ptr<const Program> ProgramCache::compute(const Shader& shader,
                                                     const BindingTable& table) {
  return find(shader, table, 0,
              [&](Inquiry& inquiry) { return buildComputeProgram(device_, shader, inquiry); });
}

void ProgramCache::computeTogether(std::size_t count,
                                   const std::function<Shader(std::size_t)>& choose,
                                   const BindingTable& table) {
  std::vector<Variants*> owners;
  std::vector<ComputeDraft> drafts;
  for (std::size_t index = 0; index < count; ++index) {
    const Shader shader = choose(index);
    Variants& variants = variantsOf(shader, 0);
    Inquiry inquiry(table, &device_);
    if (variants.suiting(inquiry) || std::ranges::count(owners, &variants) != 0) continue;
    drafts.push_back(draftComputeProgram(device_, shader, inquiry));
    drafts.back().program.assumptions = inquiry.assumptions();
    owners.push_back(&variants);
  }

  // Error scopes belong to the device, so this one catches every thread's errors.
  const auto error = device_.attempt([&] {
    forEachInParallel(drafts.size(),
                      [&](std::size_t index) { drafts[index].link(device_.device.get()); });
  });
  if (error) return;
  for (std::size_t index = 0; index < drafts.size(); ++index)
    add(*owners[index], std::move(drafts[index].program));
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
