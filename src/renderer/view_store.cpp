#include "view_store.hpp"

#include <algorithm>
#include <utility>

namespace weft::renderer {
namespace {

bool isFree(const std::shared_ptr<const Texture>& output) {
  return output.use_count() == 1;
}

}  // namespace

std::shared_ptr<const Texture> Outputs::choose(const Device& device, Size size,
                                               Format format) const {
  const auto serves = [&](const std::shared_ptr<const Texture>& output) {
    return isFree(output) && output->shape() == TextureShape{size, format};
  };
  if (serves(last_)) return last_;
  if (const auto found = std::ranges::find_if(earlier_, serves); found != earlier_.end())
    return *found;
  return std::make_shared<const Texture>(Texture::renderTarget(device, size, format));
}

void Outputs::commit(std::shared_ptr<const Texture> drawn) {
  std::erase(earlier_, drawn);
  if (last_ && last_ != drawn) earlier_.push_back(std::move(last_));
  last_ = std::move(drawn);
  std::erase_if(earlier_, isFree);
}

ViewStore& ViewStore::of(View& view, const Shared& shared) {
  std::unique_ptr<ViewStore>& store = view.memory.store_;
  if (!store || store->pool != shared.pool) store = std::make_unique<ViewStore>(shared);
  return *store;
}

}  // namespace weft::renderer
