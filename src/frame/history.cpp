#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <utility>
#include <weft/frame/history.hpp>

namespace weft {
namespace {

constexpr auto lifetime = declared::Lifetime::History;

bool holds(const Texture& texture, const TextureShape& shape) {
  return texture && texture.shape() == shape;
}

bool holds(const Buffer& buffer, std::uint64_t bytes) {
  return buffer && buffer.size() == std::max<std::uint64_t>(roundUp<std::uint64_t>(bytes, 16), 16);
}

/// History outlives any one plan, so it cannot have its usage derived.
Texture createTexture(const Device& device, const TextureShape& shape, std::string_view name) {
  Usage usage = Usage::Sampled | Usage::CopySource | Usage::CopyTarget;
  if (device.supports(shape.format, Usage::Storage)) usage = usage | Usage::Storage;
  if (shape.depth == 0 && device.supports(shape.format, Usage::Attachment)) {
    usage = usage | Usage::Attachment;
  }
  return {device, shape, usage, name};
}

constexpr Usage bufferUsage = Usage::Storage | Usage::Uniform | Usage::Indirect | Usage::Vertex |
                              Usage::Index | Usage::CopySource | Usage::CopyTarget;

}  // namespace

TextureHandle History::importPreviousIfCompatible(std::string_view name, const TextureDesc& desc,
                                                  HistoryUse use) {
  Entry& entry = touch(name);
  const bool fits = holds(entry.current.texture, graph().shapeOf(desc));
  judge(name, entry, use, fits);
  if (!fits || !entry.isReadable()) return {};
  return graph().importTexture(fmt::format("{} (previous)", name), entry.current.texture, lifetime);
}

TextureHandle History::createNext(std::string_view name, const TextureDesc& desc) {
  Entry& entry = touch(name);
  const TextureShape shape = graph().shapeOf(desc);
  return {claim(name, &shape, 0, {.entry = &entry, .toSpare = true, .keepsSpare = true})};
}

Kept<BufferHandle> History::keep(std::string_view name, std::uint64_t bytes, HistoryUse use) {
  Entry& entry = touch(name);
  judge(name, entry, use, holds(entry.current.buffer, bytes));
  return keepBuffer(name, bytes, 0);
}

float History::conversion(std::string_view name) const {
  const auto done = std::ranges::find(done_, name, &Reset::history);
  return done != done_.end() ? static_cast<float>(done->factor) : 1;
}

void History::judge(std::string_view name, Entry& entry, HistoryUse use, bool fits) {
  if (std::exchange(entry.isJudged, true)) return;
  entry.use = use;
  std::optional<Reset> outcome = outcomeOf(resets_, name, use);
  if (outcome) entry.policy = outcome->policy;
  if (entry.isReadable() && !fits)
    outcome = {ResetCause::Resize, std::string(name), ResetPolicy::Reseed};
  if (outcome) done_.push_back(std::move(*outcome));
}

Kept<TextureHandle> History::cache(std::string_view name, const TextureDesc& desc,
                                   std::uint64_t contents) {
  Entry& entry = touch(name);
  entry.isCache = true;
  const TextureShape shape = graph().shapeOf(desc);
  const bool fits = holds(entry.current.texture, shape);
  return {{claim(name, &shape, 0, {.entry = &entry, .toSpare = !fits, .contents = contents})},
          fits && entry.valid && entry.contents == contents};
}

Kept<BufferHandle> History::cache(std::string_view name, std::uint64_t bytes,
                                  std::uint64_t contents) {
  touch(name).isCache = true;
  return keepBuffer(name, bytes, contents);
}

Kept<BufferHandle> History::keepBuffer(std::string_view name, std::uint64_t bytes,
                                       std::uint64_t contents) {
  Entry& entry = touch(name);
  const bool fits = holds(entry.current.buffer, bytes) && !entry.skipsFrame();
  return {{claim(name, nullptr, bytes, {.entry = &entry, .toSpare = !fits, .contents = contents})},
          fits && entry.isReadable() && entry.contents == contents};
}

Handle History::claim(std::string_view name, const TextureShape* shape, std::uint64_t bytes,
                      Write write) {
  if (std::ranges::count(writes_, write.entry, &Write::entry) != 0) {
    throw Error(ErrorCode::ConflictingWriters,
                fmt::format("history '{}' is claimed twice in one frame", name),
                {.resource = std::string(name), .remedy = "give each history a name of its own"});
  }
  Memory& memory = write.toSpare ? write.entry->spare : write.entry->current;
  if (shape != nullptr) {
    if (!holds(memory.texture, *shape)) memory = {createTexture(device_, *shape, name), {}};
    write.handle = graph().importTexture(name, memory.texture, lifetime);
  } else {
    if (!holds(memory.buffer, bytes)) memory = {{}, Buffer(device_, bytes, bufferUsage, name)};
    write.handle = graph().importBuffer(name, memory.buffer, lifetime);
  }
  graph().markOutput(write.handle);
  return writes_.emplace_back(write).handle;
}

void History::onCommit(std::function<void()> action) {
  if (action) actions_.push_back(&graph().arena().make<std::function<void()>>(std::move(action)));
}

void History::reset() {
  for (auto& [name, entry] : entries_) entry.valid = entry.valid && entry.isCache;
}

void History::reset(std::string_view name) {
  if (const auto found = entries_.find(name); found != entries_.end()) found->second.valid = false;
}

std::uint64_t History::bytes() const {
  std::uint64_t total = 0;
  for (const auto& [name, entry] : entries_) {
    for (const Memory* memory : {&entry.current, &entry.spare}) {
      if (memory->texture) total += memory->texture.shape().bytes();
      if (memory->buffer) total += memory->buffer.size();
    }
  }
  return total;
}

std::uint64_t History::claimedBytes() const {
  std::uint64_t total = 0;
  for (const Write& write : writes_) {
    total += graph_->resource(write.handle).bytes * (write.keepsSpare ? 2 : 1);
  }
  return total;
}

void History::begin(Graph& graph, std::span<const Reset> resets) {
  graph_ = &graph;
  resets_ = resets;
  done_.clear();
  writes_.clear();
  actions_.clear();
  if (std::exchange(generation_, device_.generation()) != device_.generation()) entries_.clear();
  for (auto& [name, entry] : entries_) {
    entry.policy.reset();
    entry.isJudged = false;
  }
}

void History::commit() {
  for (auto& [name, entry] : entries_) {
    // What this frame did not read must not carry its past across the reset.
    if (!entry.isJudged && !entry.isCache && entry.valid) {
      const std::optional<Reset> outcome = outcomeOf(resets_, name, {.kind = entry.use.kind});
      entry.policy = outcome ? outcome->policy : std::nullopt;
    }
    entry.valid = entry.skipsFrame() ? entry.valid : entry.isReadable();
  }
  const declared::Frame& frame = graph().declarations();
  for (const Write& write : writes_) {
    Entry& entry = *write.entry;
    if (entry.policy == ResetPolicy::Bypass) {
      entry.spare.buffer = {};
      continue;
    }
    if (frame.versions[graph().resource(write.handle).latest].writer == declared::none) continue;
    if (write.toSpare) std::swap(entry.current, entry.spare);
    if (!write.keepsSpare || !holds(entry.spare.texture, entry.current.texture.shape()))
      entry.spare = {};
    entry.valid = true;
    entry.contents = write.contents;
  }
  writes_.clear();
  resets_ = {};
  ++commits_;
  runActions();
}

void History::runActions() {
  std::exception_ptr first;
  // An action may add another.
  for (std::size_t done = 0; done < actions_.size();) {
    try {
      (*actions_[done++])();
    } catch (...) {
      if (!first) first = std::current_exception();
    }
  }
  actions_.clear();
  if (first) std::rethrow_exception(first);
}

void History::releaseUnused(std::uint64_t frames) {
  std::erase_if(entries_,
                [&](const auto& entry) { return commits_ - entry.second.lastUse > frames; });
}

Graph& History::graph() const {
  if (graph_ == nullptr) {
    throw Error(ErrorCode::InvalidArgument, "history is used outside a frame",
                {.remedy = "call begin(graph) first"});
  }
  return *graph_;
}

History::Entry& History::touch(std::string_view name) {
  auto found = entries_.find(name);
  if (found == entries_.end()) found = entries_.emplace(name, Entry{}).first;
  found->second.lastUse = commits_;
  return found->second;
}

}  // namespace weft
