#pragma once

#include <functional>
#include <memory>
#include <span>
#include <weft/core/arena.hpp>
#include <weft/core/name.hpp>
#include <weft/core/sampler.hpp>
#include <weft/gpu/buffer.hpp>
#include <weft/gpu/readback.hpp>
#include <weft/gpu/render_state.hpp>
#include <weft/gpu/shader.hpp>
#include <weft/gpu/texture.hpp>

namespace weft {

namespace gpu {
struct EncoderState;
}

/// Records GPU work. A shader's variables get what was last bound under their names; layouts, bind
/// groups and pipelines are derived and cached. Bind before dispatching or setting a program, since
/// what is bound selects the shader's variant.
///
/// The samplers `linearClamp`, `linearRepeat`, `nearestClamp` and `depthCompare` are always bound.
class Commands {
 public:
  /// Bindings made while it lives are undone at its end.
  class Scope {
   public:
    explicit Scope(const Commands& commands);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    gpu::EncoderState& state_;
    std::size_t outerStart_;
  };

  [[nodiscard]] const Device& device() const;

  /// `only` limits how shaders may declare it: Sampled or Storage.
  void bind(Name name, const Texture& texture, Subresources range = {}, Usage only = Usage::None);
  void bind(Name name, const Buffer& buffer, bool readOnly = false);
  void bind(Name name, const Sampler& sampler);
  /// Hides what an outer scope bound.
  void unbind(Name name);
  [[nodiscard]] bool isBound(Name name) const;
  /// Empty if no texture has that name.
  [[nodiscard]] Texture boundTexture(Name name) const;

  /// The value is copied, so each draw can have its own. It must be laid out like the WGSL type.
  template <class T>
  void setUniform(Name name, const T& value) {
    setUniformBytes(name, bytesOf(value));
  }
  void setUniformBytes(Name name, std::span<const std::byte> bytes);

  // Compute, outside a render pass.

  /// Enough workgroups to cover `threads`, so the shader must skip those beyond.
  void dispatch(const Shader& shader, uvec3 threads);
  void dispatch(const Shader& shader, Size threads) {
    dispatch(shader, {threads.width, threads.height, 1});
  }
  /// Compiles compute shaders on several threads, ahead of their dispatches. `choose` binds what
  /// the shader of that index needs, and returns it.
  void compileTogether(std::size_t count, const std::function<Shader(std::size_t)>& choose);
  void dispatchGroups(const Shader& shader, uvec3 groups);
  /// The counts are not checked: keep each at most 65,535.
  void dispatchIndirect(const Shader& shader, const Buffer& counts, std::uint64_t offset = 0);

  // Drawing, inside a render pass.

  void setProgram(const Shader& shader, const RenderState& state = {});
  void setVertexBuffer(std::uint32_t stream, const Buffer& buffer, std::uint64_t offset = 0);
  /// Copies the bytes, for data that changes every frame.
  void setVertexData(std::uint32_t stream, std::span<const std::byte> bytes);
  /// Indices have 32 bits.
  void setIndexBuffer(const Buffer& buffer);
  /// Both must lie inside the target.
  void setViewport(Rect rect);
  void setScissor(Rect rect);

  void draw(std::uint32_t vertices, std::uint32_t instances = 1, std::uint32_t firstVertex = 0,
            std::uint32_t firstInstance = 0);

  /// Laid out as an indirect buffer holds it.
  struct IndexedDraw {
    std::uint32_t indices = 0;
    std::uint32_t instances = 1;
    std::uint32_t firstIndex = 0;
    std::int32_t baseVertex = 0;
    std::uint32_t firstInstance = 0;
  };
  void drawIndexed(const IndexedDraw& draw);
  void drawIndexedIndirect(const Buffer& draws, std::uint32_t first, std::uint32_t count);
  /// Lets a software adapter fill the triangles so far on its other threads, while it sets up the
  /// next on one. It does nothing on a GPU.
  void startFilling();

  /// Of the render pass.
  [[nodiscard]] Size targetSize() const;
  [[nodiscard]] std::uint32_t colorTargets() const;
  [[nodiscard]] Format targetFormat() const;  ///< Of its first attachment, colours before depth.

  // Copies, outside a render pass.

  void clear(const Buffer& buffer);
  /// As much as both hold.
  void copy(const Buffer& source, const Buffer& target);
  /// The first mip of each range, and the source range's layers.
  void copy(const Texture& source, const Texture& target, Subresources from = {},
            Subresources to = {});
  /// Fills the range's first mip and layer from rows that start `rowBytes` apart, a multiple of
  /// 256.
  void copy(const Buffer& source, std::uint32_t rowBytes, const Texture& target,
            Subresources to = {});
  [[nodiscard]] Readback read(const Buffer& buffer);
  [[nodiscard]] Readback read(const Texture& texture, std::uint32_t mip = 0,
                              std::uint32_t layer = 0);

 protected:
  explicit Commands(gpu::EncoderState* state) : state_(state) {}
  [[nodiscard]] gpu::EncoderState& state() const;

 private:
  gpu::EncoderState* state_;
};

/// One mip of one layer, drawn to.
struct RenderAttachment {
  Texture texture{};
  std::uint32_t mip = 0;
  std::uint32_t layer = 0;
  bool load = false;
  bool store = true;
  bool readOnly = false;  ///< Of depth.
  vec4 clearValue{0};     ///< Unless it is loaded. Depth is x.
};

/// Commands that are submitted together, or not at all if it is destroyed first.
class Encoder : public Commands {
 public:
  explicit Encoder(const Device& device);
  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;
  ~Encoder();

  /// Colours in order, and at most one depth attachment anywhere among them.
  void beginRender(std::span<const RenderAttachment> attachments, std::string_view label = {});
  void endRender();

  static constexpr std::uint32_t maxTimestamps = 2048;
  /// Notes when the GPU has finished what precedes. It does nothing without
  /// Capabilities::timestamps, or past `maxTimestamps`.
  void timestamp();
  /// The timestamps so far, for `millisecondsOf`; empty if there are none.
  [[nodiscard]] Readback readTimestamps();

  /// Throws DeviceRejected, and submits nothing, if the commands are invalid.
  void submit();

 private:
  explicit Encoder(std::unique_ptr<gpu::EncoderState> state);

  std::unique_ptr<gpu::EncoderState> owned_;
};

/// Each timestamp's distance from the first. It waits for them.
std::vector<double> millisecondsOf(const Readback& timestamps, const Device& device);

}  // namespace weft
