#pragma once

#include <string>
#include <vector>
#include <weft/core/error.hpp>
#include <weft/gpu/reflection.hpp>
#include <weft/gpu/shader.hpp>

#include "bindings.hpp"

namespace weft::gpu {

/// Something about a binding that a variant was built on. It serves while the answer holds.
struct Assumption {
  enum class Question : std::uint8_t { Bound, Format, Filters };

  std::uint64_t name = 0;
  Question question = Question::Bound;
  std::uint32_t answer = 0;
};

/// Asks questions about what is bound, and remembers them.
class Inquiry {
 public:
  Inquiry(const BindingTable& table, const DeviceState* device) : table_(table), device_(device) {}

  bool isBound(std::string_view name);
  std::optional<Format> formatOf(std::string_view name);
  /// For a texture, whether its format can be filtered; for a sampler, whether it filters.
  bool filters(std::string_view name);

  [[nodiscard]] bool holds(const Assumption& assumption) const;
  [[nodiscard]] const std::vector<Assumption>& assumptions() const { return assumptions_; }

 private:
  std::uint32_t ask(std::string_view name, Assumption::Question question);
  [[nodiscard]] std::uint32_t answer(std::uint64_t name, Assumption::Question question) const;

  const BindingTable& table_;
  const DeviceState* device_;
  std::vector<Assumption> assumptions_;
};

/// Plain WGSL made from a Shader, and the way back to its files.
struct Composed {
  struct Origin {
    std::string_view file;
    std::uint32_t line = 0;
  };
  /// Binding attributes that were added to `text`, in bytes.
  struct Insertion {
    std::size_t position = 0;
    std::size_t length = 0;
  };

  std::string text;
  std::vector<Origin> origins;  ///< For each line.
  std::vector<Insertion> insertions;
  wgsl::Module module;  ///< Every resource has a group and a binding.

  /// The compiler's report about `text` as an error in the user's file.
  [[nodiscard]] Error explain(std::string_view report) const;
};

/// The group of a variable that names none.
inline constexpr std::uint32_t passGroup = 2;

/// Throws ShaderInvalid for a bad directive. The result refers to the shader's paths.
Composed compose(const Shader& shader, Inquiry& inquiry);

}  // namespace weft::gpu
