#include <weft/core/error.hpp>
#include <weft/pipeline/pick.hpp>

namespace weft {

std::optional<PickHit> Pick::hit() const {
  if (!answered()) {
    throw Error(ErrorCode::InvalidArgument, "no frame has answered the pick",
                {.remedy = "render the view first, with GPUPicking in its pipeline"});
  }
  return state_->decode(state_->data.bytes());
}

}  // namespace weft
