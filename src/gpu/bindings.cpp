#include "bindings.hpp"

#include <array>

namespace weft::gpu {

const Binding* BindingTable::find(std::uint64_t name) const {
  for (std::size_t index = names_.size(); index-- > 0;) {
    if (names_[index] != name) continue;
    const Binding& found = bindings_[index];
    const bool holds = found.texture || found.buffer || found.constants != nullptr || found.sampler;
    return holds ? &found : nullptr;
  }

  constexpr Sampler clamp{.wrapU = Wrap::Clamp, .wrapV = Wrap::Clamp};
  static const auto samplers = std::to_array<Binding>({
      {.name = hashText("linearClamp"), .sampler = clamp},
      {.name = hashText("linearRepeat"), .sampler = Sampler{}},
      {.name = hashText("nearestClamp"),
       .sampler = Sampler{Filter::Nearest, Filter::Nearest, Filter::Nearest, true, Wrap::Clamp,
                          Wrap::Clamp}},
      {.name = hashText("depthCompare"),
       .sampler =
           Sampler{.mips = false, .wrapU = Wrap::Clamp, .wrapV = Wrap::Clamp, .compare = true}},
  });
  for (const Binding& sampler : samplers) {
    if (sampler.name == name) return &sampler;
  }
  return nullptr;
}

}  // namespace weft::gpu
