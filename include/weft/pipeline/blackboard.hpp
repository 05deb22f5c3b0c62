#pragma once

#include <optional>
#include <span>
#include <type_traits>
#include <typeinfo>
#include <vector>
#include <weft/core/arena.hpp>
#include <weft/core/name.hpp>

namespace weft {

/// Names a value that modules pass to each other, and gives its type. Define your own like this:
///
///     inline constexpr weft::Key<weft::TextureHandle> wetness{"wetness"};
///
/// The name of a texture or buffer is also its variable's in WGSL.
template <class T>
struct Key : Name {};

/// A module's dependency on a key.
struct Read {
  enum class Version : std::uint8_t {
    Current,  ///< What the nearest earlier writer published.
    Final,    ///< What the last writer did, even if that moves this module after it.
  };

  Name resource{};
  Version version = Version::Current;
  /// It may have no writer. An optional read does not make a signal exist.
  bool optional = false;
};

/// What the modules of one frame have published. A module sees the values that its place in the
/// pipeline and its reads entitle it to, whatever order the modules really run in.
class Blackboard {
 public:
  /// Throws InvalidArgument if the key's name was published with another type.
  template <class T>
  void set(const Key<T>& key, std::type_identity_t<T> value) {
    publish(key, typeid(T), &arena_.make<T>(std::move(value)));
  }

  template <class T>
  [[nodiscard]] std::optional<T> get(const Key<T>& key) const {
    const auto* value = static_cast<const T*>(find(key, typeid(T)));
    return value != nullptr ? std::optional(*value) : std::nullopt;
  }

  /// Throws MissingWriter if there is none. The value lasts for the frame.
  template <class T>
  [[nodiscard]] const T& expect(const Key<T>& key) const {
    const auto* value = static_cast<const T*>(find(key, typeid(T)));
    if (value == nullptr) throwMissing(key);
    return *value;
  }

  template <class T>
  [[nodiscard]] bool has(const Key<T>& key) const {
    return find(key, typeid(T)) != nullptr;
  }

  // For whatever runs the modules.

  void clear();
  /// Until the next call, values are set and seen as by the module at that place in the pipeline.
  void enter(std::uint32_t place, std::span<const Read> reads);

  struct Publication {
    Name key;
    std::uint32_t place;
  };
  /// The values that no module but their own has looked at.
  [[nodiscard]] std::vector<Publication> unseen() const;

 private:
  struct Entry {
    Name key;
    std::uint32_t place;
    const std::type_info* type;
    const void* value;
    mutable bool seen = false;
  };

  void publish(Name key, const std::type_info& type, const void* value);
  [[nodiscard]] const Entry* newest(Name key, const std::type_info& type) const;
  [[nodiscard]] const void* find(Name key, const std::type_info& type) const;
  [[noreturn]] static void throwMissing(Name key);

  Arena arena_;
  std::vector<Entry> entries_;
  std::uint32_t place_ = 0;
  std::span<const Read> reads_;
};

}  // namespace weft
