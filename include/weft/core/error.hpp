#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace weft {

/// What went wrong, for programs. The wording of a message may change; its code does not.
enum class ErrorCode : std::uint8_t {
  InvalidArgument,
  LimitExceeded,
  // Files
  FileUnreadable,
  FileUnwritable,
  FileMalformed,
  Unsupported,
  // Settings
  UnknownSetting,
  InvalidSetting,
  InvalidConfiguration,
  // Graphs
  StaleHandle,
  UndeclaredAccess,
  MissingWriter,
  FeedbackLoop,
  Cycle,
  InvalidAttachment,
  DuplicateAllocationKey,
  MixedExecution,
  // Pipelines
  DuplicateModule,
  UnknownAnchor,
  ConflictingWriters,
  ModuleOwned,
  NotCloneable,
  Disposed,
  // Shaders
  ShaderInvalid,
  UnknownBinding,
  DuplicateBinding,
  BindingMismatch,
  UnsetBinding,
  // Devices
  NoAdapter,
  DeviceRejected,
  DeviceLost,
  OutOfMemory,
};

std::string_view nameOf(ErrorCode code);

/// Whatever is known about a failure beside its cause.
struct ErrorContext {
  std::string module{};
  std::string pass{};
  std::string resource{};
  std::string file{};
  std::uint32_t line = 0;  ///< From 1; 0 when unknown.
  std::uint32_t column = 0;
  std::string remedy{};
};

/// The one exception that Weft throws. `what()` is a single line:
/// `FILE:LINE:COLUMN: module 'M', pass 'P': cause; remedy`, less the parts that are unknown.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, std::string cause, ErrorContext context = {});

  [[nodiscard]] ErrorCode code() const { return code_; }
  [[nodiscard]] const std::string& cause() const { return cause_; }
  [[nodiscard]] const ErrorContext& context() const { return context_; }

  /// This error, with the module, pass, resource and file that it lacks taken from `outer`.
  [[nodiscard]] Error within(const ErrorContext& outer) const;

 private:
  ErrorCode code_;
  std::string cause_;
  ErrorContext context_;
};

}  // namespace weft
