#include <algorithm>
#include <weft/frame/resource_pool.hpp>

namespace weft {
namespace {

bool fits(const Plan::Slot& held, const Plan::Slot& wanted) {
  return held.kind == wanted.kind && held.shape == wanted.shape && held.bytes == wanted.bytes &&
         held.usage == wanted.usage && held.exclusive == wanted.exclusive;
}

}  // namespace

void ResourcePool::renew(Lease& lease, std::span<const Plan::Slot> slots,
                         std::span<const std::string_view> labels) {
  std::erase_if(entries_, [](const std::weak_ptr<Entry>& entry) { return entry.expired(); });
  Lease offered;
  for (const std::weak_ptr<Entry>& weak : entries_) {
    std::shared_ptr<Entry> entry = weak.lock();
    // Another plan's output must last beyond that plan's run.
    if (!entry->slot.exclusive || std::ranges::count(lease, entry) != 0) offered.push_back(entry);
  }

  lease.assign(slots.size(), nullptr);
  for (const bool byKey : {true, false}) {
    for (std::size_t index = 0; index < slots.size(); ++index) {
      const Plan::Slot& slot = slots[index];
      if (lease[index] || (byKey && slot.allocationKey == 0)) continue;
      const auto found = std::ranges::find_if(offered, [&](const std::shared_ptr<Entry>& entry) {
        return entry && fits(entry->slot, slot) &&
               (!byKey || entry->slot.allocationKey == slot.allocationKey);
      });
      if (found == offered.end()) continue;
      lease[index] = std::move(*found);
      lease[index]->slot = slot;
    }
  }
  // Old memory goes before new is taken, so a resize never holds both.
  offered.clear();

  const Device::CacheScope transient(device_);
  for (std::size_t index = 0; index < slots.size(); ++index) {
    if (lease[index]) continue;
    Entry entry{slots[index]};
    if (entry.slot.kind == declared::Kind::Texture) {
      entry.texture = Texture(device_, entry.slot.shape, entry.slot.usage, labels[index]);
    } else {
      entry.buffer = Buffer(device_, entry.slot.bytes, entry.slot.usage, labels[index]);
    }
    entries_.push_back(lease[index] = std::make_shared<Entry>(std::move(entry)));
  }
}

}  // namespace weft
