#pragma once

#include <optional>
#include <string>
#include <weft/effect/effect.hpp>
#include <weft/effect/scissor.hpp>
#include <weft/effect/uniform_effect.hpp>
#include <weft/graph/handles.hpp>

namespace weft {

class Graph;

/// One draw of an effect to a texture. Change any member between frames.
template <class EffectType>
struct BasicEffectTask {
  std::string name = "Effect";  ///< Of its pass.
  EffectType effect{};
  Texture target{};
  bool clear = true;  ///< All of the target, whatever the scissor. Otherwise it is drawn over.
  vec4 clearColor{0, 0, 0, 1};
  /// Limits the pixels that are drawn, and leaves their UVs as they are.
  std::optional<NormalizedRect> scissor{};
  EffectInputs inputs{};
  /// How many draws it made when it last ran: 1, or 0 if the scissor left no pixel.
  std::uint32_t draws = 0;

  /// Submits it at once, and returns `draws`.
  std::uint32_t execute();
  /// The same, as a render pass of `encoder`.
  std::uint32_t record(Encoder& encoder);

  /// Adds it as a pass that is never culled, and returns the target as it leaves it. The task must
  /// stay in place until the graph has run, since that is when the scissor and uniforms are read.
  TextureHandle addTo(Graph& graph) &;
};

using EffectTask = BasicEffectTask<Effect>;
using UniformEffectTask = BasicEffectTask<UniformEffect>;

}  // namespace weft
