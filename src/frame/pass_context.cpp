#include <fmt/core.h>

#include <weft/frame/pass_context.hpp>

namespace weft {

using namespace declared;

PassContext::PassContext(const Commands& commands, const Graph& graph, const Pass& pass,
                         std::span<const Backing> backings)
    : Commands(commands), graph_(graph), pass_(pass), backings_(backings) {}

const Texture& PassContext::getTexture(TextureHandle handle) const {
  return *backingOf(handle, Kind::Texture).texture;
}

const Buffer& PassContext::getBuffer(BufferHandle handle) const {
  return *backingOf(handle, Kind::Buffer).buffer;
}

void PassContext::bindDeclared() {
  const Frame& frame = graph_.declarations();
  for (const Access& access : pass_.accesses.of(frame.accesses)) {
    if (access.binding.text.empty()) continue;
    const Backing& backing = backings_[frame.resourceIndex(access)];
    if (backing.texture != nullptr) {
      bind(access.binding, *backing.texture, access.range, access.usage);
    } else {
      bind(access.binding, *backing.buffer, access.written == none);
    }
  }
  for (const Uniform& uniform : pass_.uniforms.of(frame.uniforms)) {
    setUniformBytes(uniform.binding, uniform.bytes);
  }
}

const PassContext::Backing& PassContext::backingOf(Handle handle, Kind kind) const {
  const Resource& resource = graph_.resource(handle);
  const Frame& frame = graph_.declarations();
  for (const Access& access : pass_.accesses.of(frame.accesses)) {
    const bool declares = access.version == handle.version || access.written == handle.version;
    if (declares && resource.kind == kind) return backings_[frame.resourceIndex(access)];
  }
  throw Error(ErrorCode::UndeclaredAccess,
              fmt::format("it fetches a version of '{}' that it did not declare", resource.name),
              {.resource = std::string(resource.name),
               .remedy = "declare the handle with read() or write() when adding the pass"});
}

}  // namespace weft
