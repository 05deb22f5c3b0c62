#pragma once

#include <concepts>
#include <span>
#include <string_view>
#include <weft/core/arena.hpp>
#include <weft/graph/declarations.hpp>
#include <weft/graph/handles.hpp>
#include <weft/graph/pass_builder.hpp>

namespace weft {

/// One frame's passes and the resources between them. It is declared afresh every frame, which
/// takes nothing from the heap once its tables have grown.
///
///     auto blurred = graph.addPass("Blur", [&](PassBuilder& pass) {
///       pass.sample("source", color);
///       auto result = pass.store("result", pass.createTexture({.format = Format::RGBA16Float}));
///       pass.setExecute([=](PassContext& gpu) { gpu.dispatch(blur, gpu.sizeOf(result)); });
///       return result;
///     });
class Graph {
 public:
  explicit Graph(Size baseSize = {1, 1}) { reset(baseSize); }

  /// Forgets every declaration, which makes all handles stale. Relative textures will be sized
  /// from `baseSize`.
  void reset(Size baseSize);
  [[nodiscard]] Size baseSize() const { return baseSize_; }

  /// Calls `build` at once, and returns what it returns. If that throws, abandon the frame.
  template <std::invocable<PassBuilder&> Build>
  decltype(auto) addPass(std::string_view name, const Build& build) {
    PassBuilder pass(*this, name);
    try {
      return build(pass);
    } catch (const Error& error) {
      throw error.within(pass.where());
    }
  }

  /// A texture that some later pass will write.
  [[nodiscard]] TextureHandle createTexture(const TextureDesc& desc);
  [[nodiscard]] BufferHandle createBuffer(const BufferDesc& desc);
  /// A buffer that starts with a copy of `bytes`, and may be longer.
  [[nodiscard]] BufferHandle upload(std::string_view label, std::span<const std::byte> bytes);

  /// Brings a Texture into the frame, and keeps it alive until `reset`. Importing it again gives
  /// its latest version. A pass that only writes it needs `sideEffect` or `markOutput`.
  template <class Texture>
  TextureHandle importTexture(std::string_view label, const Texture& texture,
                              declared::Lifetime lifetime = declared::Lifetime::External) {
    return {import({.name = label,
                    .kind = declared::Kind::Texture,
                    .lifetime = lifetime,
                    .shape = texture.shape(),
                    .bytes = texture.shape().bytes()},
                   texture)};
  }

  template <class Buffer>
  BufferHandle importBuffer(std::string_view label, const Buffer& buffer,
                            declared::Lifetime lifetime = declared::Lifetime::External) {
    return {import({.name = label,
                    .kind = declared::Kind::Buffer,
                    .lifetime = lifetime,
                    .bytes = buffer.size()},
                   buffer)};
  }

  /// Keeps the passes that make the resource's last version, and gives it memory of its own.
  void markOutput(Handle handle);
  /// Says in reports what the values mean, such as "scene-linear radiance".
  void setDomain(Handle handle, std::string_view domain);

  [[nodiscard]] const declared::Resource& resource(Handle handle) const;
  [[nodiscard]] TextureShape shapeOf(TextureHandle handle) const { return resource(handle).shape; }
  /// Of the handle's first mip.
  [[nodiscard]] Size sizeOf(TextureHandle handle) const;
  /// What a description comes to in this frame.
  [[nodiscard]] TextureShape shapeOf(const TextureDesc& desc) const;

  /// Names the module that the next passes belong to, in errors and reports.
  void setModule(std::string_view type) { module_ = arena_.copy(type); }

  /// For values that execute callbacks need: it lasts until `reset`.
  [[nodiscard]] Arena& arena() { return arena_; }
  [[nodiscard]] const declared::Frame& declarations() const { return frame_; }

 private:
  friend class PassBuilder;

  template <class Object>
  Handle import(declared::Resource resource, const Object& object) {
    if (const Handle known = findImport(object.id())) return known;
    resource.allowed = object.usage();
    resource.identity = object.id();
    resource.object = &arena_.make<Object>(object);
    return addResource(resource);
  }

  [[nodiscard]] Handle findImport(std::uint64_t identity) const;
  Handle addResource(declared::Resource resource);
  /// Whether the version, or an earlier one, wrote every mip and layer of `range`.
  [[nodiscard]] bool isFilled(std::uint32_t version, const Subresources& range) const;
  void fill(std::uint32_t version, const Subresources& range);
  [[nodiscard]] std::string_view labelOr(std::string_view label) const;

  declared::Frame frame_;
  std::vector<std::uint32_t> imports_;
  std::vector<std::uint32_t> firstWrites_;  ///< A version for each layer of each mip, or none.
  Arena arena_;
  Size baseSize_;
  std::uint32_t epoch_ = 0;
  std::string_view module_;
  bool buildingPass_ = false;
};

}  // namespace weft
