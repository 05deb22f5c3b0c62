#pragma once

#include <span>
#include <weft/gpu/commands.hpp>
#include <weft/graph/graph.hpp>

namespace weft {

/// What a pass's execute callback records with. The pass's named accesses and uniforms are already
/// bound, and its framebuffer is being drawn to.
class PassContext : public Commands {
 public:
  /// These throw UndeclaredAccess for a resource that the pass did not declare. What they return
  /// is the pass's only until it ends.
  [[nodiscard]] const Texture& getTexture(TextureHandle handle) const;
  [[nodiscard]] const Buffer& getBuffer(BufferHandle handle) const;

  /// Of the handle's first mip.
  [[nodiscard]] Size sizeOf(TextureHandle handle) const { return graph_.sizeOf(handle); }

 private:
  friend class Executor;

  /// The real object behind a resource.
  struct Backing {
    const Texture* texture = nullptr;
    const Buffer* buffer = nullptr;
  };

  PassContext(const Commands& commands, const Graph& graph, const declared::Pass& pass,
              std::span<const Backing> backings);

  void bindDeclared();
  [[nodiscard]] const Backing& backingOf(Handle handle, declared::Kind kind) const;

  const Graph& graph_;
  const declared::Pass& pass_;
  std::span<const Backing> backings_;
};

}  // namespace weft
