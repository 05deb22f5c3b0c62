#include "checks.hpp"

#include <fmt/core.h>

#include <string>
#include <weft/core/error.hpp>

namespace weft {

void refuse(std::string_view kind, std::string_view name, std::string_view rule) {
  throw Error(
      ErrorCode::InvalidArgument,
      name.empty() ? fmt::format("invalid {}", kind) : fmt::format("invalid {} '{}'", kind, name),
      {.resource = std::string(name), .remedy = std::string(rule)});
}

}  // namespace weft
