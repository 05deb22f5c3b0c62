#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>
#include <weft/core/error.hpp>

namespace weft {
namespace {

constexpr auto codeNames = std::to_array<std::string_view>({
    "InvalidArgument",
    "LimitExceeded",
    "FileUnreadable",
    "FileUnwritable",
    "FileMalformed",
    "Unsupported",
    "UnknownSetting",
    "InvalidSetting",
    "InvalidConfiguration",
    "StaleHandle",
    "UndeclaredAccess",
    "MissingWriter",
    "FeedbackLoop",
    "Cycle",
    "InvalidAttachment",
    "DuplicateAllocationKey",
    "MixedExecution",
    "DuplicateModule",
    "UnknownAnchor",
    "ConflictingWriters",
    "ModuleOwned",
    "NotCloneable",
    "Disposed",
    "ShaderInvalid",
    "UnknownBinding",
    "DuplicateBinding",
    "BindingMismatch",
    "UnsetBinding",
    "NoAdapter",
    "DeviceRejected",
    "DeviceLost",
    "OutOfMemory",
});
static_assert(codeNames.size() == static_cast<std::size_t>(ErrorCode::OutOfMemory) + 1);

std::string oneLine(const std::string& cause, const ErrorContext& context) {
  std::string text = context.file;
  if (context.line != 0) text += fmt::format(":{}", context.line);
  if (context.column != 0) text += fmt::format(":{}", context.column);
  if (!text.empty()) text += ": ";
  if (!context.module.empty()) {
    text += fmt::format("module '{}'{} ", context.module, context.pass.empty() ? ':' : ',');
  }
  if (!context.pass.empty()) text += fmt::format("pass '{}': ", context.pass);
  text += cause;
  if (!context.remedy.empty()) text += "; " + context.remedy;
  // Names come from users' files, and may hold line breaks or a terminal's escape codes.
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, ' ');
  return text;
}

}  // namespace

std::string_view nameOf(ErrorCode code) {
  return codeNames.at(static_cast<std::size_t>(code));
}

Error::Error(ErrorCode code, std::string cause, ErrorContext context)
    : std::runtime_error(oneLine(cause, context)),
      code_(code),
      cause_(std::move(cause)),
      context_(std::move(context)) {}

Error Error::within(const ErrorContext& outer) const {
  ErrorContext merged = context_;
  for (const auto field :
       {&ErrorContext::module, &ErrorContext::pass, &ErrorContext::resource, &ErrorContext::file}) {
    if ((merged.*field).empty()) merged.*field = outer.*field;
  }
  return {code_, cause_, std::move(merged)};
}

}  // namespace weft
