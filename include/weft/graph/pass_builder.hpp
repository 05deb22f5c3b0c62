#pragma once

#include <array>
#include <concepts>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <weft/core/arena.hpp>
#include <weft/core/error.hpp>
#include <weft/graph/declarations.hpp>
#include <weft/graph/handles.hpp>

namespace weft {

class Graph;

struct TextureDesc {
  static constexpr std::uint32_t allMips = ~0U;

  Format format = Format::RGBA16Float;
  std::string_view label{};  ///< By default the pass's name.
  dvec2 scale{1};            ///< Of the graph's base size: max(1, floor(size * scale)).
  Size size{};               ///< If not empty, an absolute size in place of `scale`.
  std::uint32_t mips = 1;
  std::uint32_t layers = 1;
  std::uint32_t depth = 0;  ///< Above 0 for a 3D texture.
  /// Prefers the pooled texture that had this key before. Unique within a frame.
  std::string_view allocationKey{};
};

struct BufferDesc {
  std::uint64_t bytes = 0;  ///< The real buffer may be longer.
  std::string_view label{};
  bool zeroed = false;  ///< Otherwise it starts with whatever its memory last held.
};

struct WriteOptions {
  /// The pass replaces everything that the handle covers, so earlier writers need not run for it.
  bool discard = false;
};

/// With neither option, an attachment keeps what it holds, or starts at zero if that is nothing.
struct Attachment {
  TextureHandle texture{};
  std::optional<vec4> clear{};  ///< Depth is x.
  bool discard = false;         ///< Every pixel will be drawn.
  bool readOnly = false;        ///< Depth that is tested and not written.
};

struct FramebufferDesc {
  std::initializer_list<Attachment> colors{};
  Attachment depth{};
};

/// A set of attachments, with the versions that drawing to them leaves.
struct Framebuffer {
  static constexpr std::size_t maxColors = 8;

  std::array<TextureHandle, maxColors> colors{};
  TextureHandle depth{};
  std::uint32_t index = declared::none;
  Handle owner{};  ///< The pass.
};

/// Declares what one pass uses. Each access is declared once, with a verb; usage flags, load and
/// store operations and order follow from it. `binding` is the name of the WGSL variable that gets
/// the resource. A pass with attachments is a render pass, and any other a compute or copy pass.
///
/// A write returns the whole resource's next version, in the same memory: a pass cannot sample
/// what it writes.
class PassBuilder {
 public:
  PassBuilder(const PassBuilder&) = delete;
  PassBuilder& operator=(const PassBuilder&) = delete;
  ~PassBuilder();

  [[nodiscard]] TextureHandle createTexture(const TextureDesc& desc);
  [[nodiscard]] BufferHandle createBuffer(const BufferDesc& desc);
  /// A token that this pass has written.
  [[nodiscard]] Token createToken(std::string_view label = {});

  /// For a `texture_*` variable, with a sampler or `textureLoad`.
  void sample(Name binding, TextureHandle texture);
  /// For `var<storage>`.
  void load(Name binding, BufferHandle buffer);
  /// For `var<uniform>`.
  void loadUniform(Name binding, BufferHandle buffer);
  /// For a `texture_storage_*` variable. The handle must cover one mip. A new texture holds
  /// whatever its memory last did, so its first store must write every texel.
  [[nodiscard]] TextureHandle store(Name binding, TextureHandle texture, WriteOptions options = {});
  /// For `var<storage, read_write>`.
  [[nodiscard]] BufferHandle store(Name binding, BufferHandle buffer, WriteOptions options = {});

  /// The same with no binding, for resources that the execute callback binds itself.
  void read(TextureHandle texture) { sample({}, texture); }
  /// `usage` may be Indirect, Vertex or Index too.
  void read(BufferHandle buffer, Usage usage = Usage::Storage);
  void read(Token token);
  [[nodiscard]] TextureHandle write(TextureHandle texture, WriteOptions options = {});
  [[nodiscard]] BufferHandle write(BufferHandle buffer, WriteOptions options = {});
  [[nodiscard]] Token write(Token token);

  void copyFrom(TextureHandle texture);
  void copyFrom(BufferHandle buffer);
  [[nodiscard]] TextureHandle copyTo(TextureHandle texture, WriteOptions options = {});
  [[nodiscard]] BufferHandle copyTo(BufferHandle buffer, WriteOptions options = {});

  /// Adds one mip of one layer to the pass's first framebuffer, as colour or depth by its format.
  [[nodiscard]] TextureHandle attach(const Attachment& attachment);
  [[nodiscard]] TextureHandle attach(TextureHandle texture) { return attach({.texture = texture}); }
  /// Attaches depth for testing alone.
  void testDepth(TextureHandle depth);
  /// A further set of attachments, for subpasses.
  [[nodiscard]] Framebuffer createFramebuffer(const FramebufferDesc& desc);

  /// For `var<uniform>`. The value is copied, and must be laid out like the WGSL type.
  template <class T>
  void setUniform(Name binding, const T& value) {
    setUniformBytes(binding, bytesOf(value));
  }
  void setUniformBytes(Name binding, std::span<const std::byte> bytes);

  /// Runs the pass even if nothing uses what it writes.
  void sideEffect();

  /// `execute` runs later in the frame, if at all, so it must not refer to the caller's locals.
  /// It draws to the first framebuffer. Without one, the pass only clears its attachments.
  template <std::invocable<PassContext&> Execute>
  void setExecute(Execute execute) {
    addStep({}, nullptr, false, stepOf(std::move(execute)));
  }

  /// Subpasses run in order, in place of an execute callback.
  template <std::invocable<PassContext&> Execute>
  void addSubpass(std::string_view name, Execute execute) {
    addStep(name, nullptr, true, stepOf(std::move(execute)));
  }
  template <std::invocable<PassContext&> Execute>
  void addSubpass(std::string_view name, const Framebuffer& framebuffer, Execute execute) {
    addStep(name, &framebuffer, true, stepOf(std::move(execute)));
  }

  [[nodiscard]] Graph& graph() const { return graph_; }

 private:
  friend class Graph;
  PassBuilder(Graph& graph, std::string_view name);

  template <class Execute>
  declared::Step stepOf(Execute execute) {
    return {.callback = &arena().make<Execute>(std::move(execute)),
            .call = [](void* callback, PassContext& context) {
              (*static_cast<Execute*>(callback))(context);
            }};
  }

  struct Use;
  Handle use(const Use& use);
  Handle record(const Use& use);
  void checkBinding(Name binding) const;
  void checkOverlap(const declared::Access& access) const;
  void checkAttachment(const declared::Access& access) const;
  void checkWritten(const declared::Access& access) const;
  std::uint32_t writeNextVersion(const declared::Access& access);
  TextureHandle attachTo(std::uint32_t framebuffer, const Attachment& attachment);
  void addStep(std::string_view name, const Framebuffer* framebuffer, bool subpass,
               declared::Step step);
  [[nodiscard]] ErrorContext where(std::string_view resource = {}, std::string remedy = {}) const;
  [[nodiscard]] Arena& arena() const;
  [[nodiscard]] declared::Pass& pass() const;

  Graph& graph_;
  std::uint32_t index_;
  bool hasExecute_ = false;
};

}  // namespace weft
