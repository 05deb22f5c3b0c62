#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <typeindex>
#include <vector>
#include <weft/frame/reset.hpp>
#include <weft/gpu/buffer.hpp>
#include <weft/gpu/texture.hpp>
#include <weft/graph/graph.hpp>

namespace weft {

/// A resource that is updated in place from frame to frame.
template <class HandleType>
struct Kept {
  HandleType handle{};
  bool valid = false;  ///< It holds what an earlier frame left. Otherwise, write all of it.
};

/// Named resources and state that outlast a frame. They never share memory, a frame that fails
/// leaves them as they were, and one that a frame does not ask for is released. All of it goes
/// when the device is lost.
///
///     auto previous = history.importPreviousIfCompatible("trails", desc);  // May be empty.
///     auto next = history.createNext("trails", desc);  // Write all of it in some pass.
class History {
 public:
  explicit History(Device device) : device_(std::move(device)) {}

  /// What the last successful frame wrote to `createNext`; empty on the first frame, after a reset,
  /// and when the format, size, mips or layers differ. `use` decides which resets reach it.
  [[nodiscard]] TextureHandle importPreviousIfCompatible(std::string_view name,
                                                         const TextureDesc& desc,
                                                         HistoryUse use = {});
  /// A texture for the next frame to import. The passes that write it are never culled.
  [[nodiscard]] TextureHandle createNext(std::string_view name, const TextureDesc& desc);

  /// A single buffer that carries a running state, until a reset.
  [[nodiscard]] Kept<BufferHandle> keep(std::string_view name, std::uint64_t bytes,
                                        HistoryUse use = {});

  /// The factor on the radiance that a history stands for, once it has been imported or kept with
  /// HistoryUse::converts. It is 1 unless this frame converts it.
  [[nodiscard]] float conversion(std::string_view name) const;

  /// A result that depends only on what `contents` is a hash of. It is valid while that is
  /// unchanged, resets or not.
  [[nodiscard]] Kept<TextureHandle> cache(std::string_view name, const TextureDesc& desc,
                                          std::uint64_t contents);
  [[nodiscard]] Kept<BufferHandle> cache(std::string_view name, std::uint64_t bytes,
                                         std::uint64_t contents);

  /// A default-constructed T that lasts while frames ask for it. Resets leave it alone, and so
  /// does failure: make changes that depend on the frame's success in `onCommit`.
  template <class T>
  T& state(std::string_view name) {
    Entry& entry = touch(name);
    if (entry.stateType != typeid(T)) {
      entry.state = std::make_shared<T>();
      entry.stateType = typeid(T);
    }
    return *static_cast<T*>(entry.state.get());
  }

  /// Calls `action` once this frame has been submitted, and never if it fails.
  void onCommit(std::function<void()> action);

  /// Forgets earlier frames, for all names or for one.
  void reset();
  void reset(std::string_view name);

  /// Of its textures and buffers.
  [[nodiscard]] std::uint64_t bytes() const;
  /// What a run of frames like the one being built will hold, with both halves of each pair.
  [[nodiscard]] std::uint64_t claimedBytes() const;

  // For the owner, once for each frame.

  /// The resets must last until `commit`. Each is done as a history that it reaches is asked for.
  void begin(Graph& graph, std::span<const Reset> resets = {});
  /// After the graph was submitted, and before it is reset. If an action throws, the rest still
  /// run, and the first exception is thrown at the end.
  void commit();
  /// Of the frame that was last begun, in the order of their readers.
  [[nodiscard]] const std::vector<Reset>& resetsDone() const { return done_; }
  /// Releases what none of the last `frames` committed frames asked for.
  void releaseUnused(std::uint64_t frames = 1);

 private:
  struct Memory {
    Texture texture;
    Buffer buffer;
  };

  struct Entry {
    Memory current;
    Memory spare;  ///< What the frame writes, if that is not `current`.
    bool valid = false;
    bool isCache = false;
    std::uint64_t contents = 0;
    std::shared_ptr<void> state;
    std::type_index stateType = typeid(void);
    std::uint64_t lastUse = 0;
    HistoryUse use;
    /// What this frame does to it.
    std::optional<ResetPolicy> policy;
    bool isJudged = false;

    [[nodiscard]] bool isReadable() const { return valid && policy < ResetPolicy::Bypass; }
    /// A reprojected history cannot skip a frame, since velocity spans only one.
    [[nodiscard]] bool skipsFrame() const {
      return policy == ResetPolicy::Bypass && !isReprojected(use.kind);
    }
  };

  struct Write {
    Entry* entry;
    Handle handle;
    bool toSpare;
    bool keepsSpare;
    std::uint64_t contents;
  };

  [[nodiscard]] Graph& graph() const;
  Entry& touch(std::string_view name);
  /// Settles what this frame does to the entry, which `fits` what is asked for or not.
  void judge(std::string_view name, Entry& entry, HistoryUse use, bool fits);
  void runActions();
  Handle claim(std::string_view name, const TextureShape* shape, std::uint64_t bytes, Write write);
  Kept<BufferHandle> keepBuffer(std::string_view name, std::uint64_t bytes, std::uint64_t contents);

  Device device_;
  std::uint32_t generation_ = device_.generation();
  Graph* graph_ = nullptr;
  std::span<const Reset> resets_;
  std::vector<Reset> done_;
  std::map<std::string, Entry, std::less<>> entries_;
  std::vector<Write> writes_;
  /// In the graph's arena, so that a frame that fails lets go of what they hold.
  std::vector<const std::function<void()>*> actions_;
  std::uint64_t commits_ = 0;
};

}  // namespace weft
