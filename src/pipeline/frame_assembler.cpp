#include <fmt/core.h>

#include <algorithm>
#include <weft/pipeline/frame_assembler.hpp>

namespace weft {
namespace {

template <class Action>
void within(const RenderModule& module, const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    throw error.within({.module = module.type()});
  }
}

}  // namespace

std::optional<vec2> FrameAssembler::prepare(const RenderPipeline& pipeline,
                                            const ModuleContext& context) {
  pipeline.checkUsable();
  entries_.clear();
  assembly_.modules.clear();
  for (const auto& module : pipeline.modules_) {
    entries_.push_back({module});
    assembly_.modules.push_back(&module->desc());
  }
  assembly_.required.clear();
  prepareAll(context);

  statuses_.resize(entries_.size());
  uses_.clear();
  enabled_.clear();
  const Entry* jitterOwner = nullptr;
  for (std::uint32_t place = 0; place < entries_.size(); ++place) {
    const Entry& entry = entries_[place];
    statuses_[place].type = entry.module->type();
    statuses_[place].enabled = entry.preparation.enabled;
    statuses_[place].disabledBy = entry.module->desc().disabledBy;
    statuses_[place].notes = entry.preparation.notes;
    if (!entry.preparation.enabled) continue;
    uses_.push_back({&entry.module->desc(), entry.preparation.requirements});
    enabled_.push_back(place);
    if (!entry.preparation.jitter) continue;
    if (jitterOwner != nullptr) {
      throw Error(ErrorCode::ConflictingWriters,
                  fmt::format("it and '{}' both jitter the camera", jitterOwner->module->type()),
                  {.module = entry.module->type(), .remedy = "disable or remove one of them"});
    }
    jitterOwner = &entry;
  }
  orderIfChanged();
  return jitterOwner != nullptr ? jitterOwner->preparation.jitter : std::nullopt;
}

void FrameAssembler::orderIfChanged() {
  const auto hashOf = [](const Entry& entry) {
    std::uint64_t hash = 0;
    for (const Name key : entry.preparation.requirements) hash = hashMix(hash, key.hash);
    return hash;
  };
  const auto isSame = [&](std::uint32_t place, const Ordered& before) {
    const Entry& entry = entries_[place];
    return entry.module == before.module.lock() && hashOf(entry) == before.requirements;
  };
  if (!enabled_.empty() && std::ranges::equal(enabled_, orderedFor_, isSame)) return;
  order_ = orderModules(uses_, FrameResources::presentedColor);
  orderedFor_.clear();
  for (const std::uint32_t place : enabled_)
    orderedFor_.push_back({entries_[place].module, hashOf(entries_[place])});
}

// Consumers mostly stand after their producers, so going backwards mostly takes one round.
void FrameAssembler::prepareAll(const ModuleContext& context) {
  for (auto entry = entries_.rbegin(); entry != entries_.rend();
       entry = std::ranges::find_if(entries_.rbegin(), entries_.rend(), &Entry::due)) {
    entry->due = false;
    within(*entry->module, [&] { entry->preparation = entry->module->prepare(context); });
    if (!entry->preparation.enabled) continue;
    for (const Read& read : entry->module->desc().reads) {
      if (!read.optional) require(read.resource, *entry);
    }
    for (const Name key : entry->preparation.requirements) require(key, *entry);
  }
}

void FrameAssembler::require(Name key, const Entry& by) {
  if (std::ranges::count(assembly_.required, key) != 0) return;
  assembly_.required.push_back(key);
  for (Entry& entry : entries_)
    entry.due = entry.due || (&entry != &by && writes(entry.module->desc(), key));
}

std::optional<TextureHandle> FrameAssembler::setup(ModuleContext& context) {
  // The backbuffer is drawn to directly only if no module goes on to read or replace the picture.
  const Name sink = FrameResources::presentedColor;
  const auto touchesSinkAfter = [&](std::size_t index) {
    for (std::size_t other = 0; other < uses_.size(); ++other) {
      const ModuleDesc& desc = *uses_[other].desc;
      const auto read = std::ranges::find(desc.reads, sink, &Read::resource);
      const bool reads = read != desc.reads.end();
      if (other > index &&
          (reads || writes(desc, sink) || std::ranges::count(uses_[other].requirements, sink) != 0))
        return true;
      if (other < index && reads && read->version == Read::Version::Final) return true;
    }
    return false;
  };

  for (const std::uint32_t index : order_) {
    RenderModule& module = *entries_[enabled_[index]].module;
    assembly_.presentsLast = writes(module.desc(), sink) && !touchesSinkAfter(index);
    context.blackboard.enter(index, module.desc().reads);
    context.graph.setModule(module.type());
    within(module, [&] { module.setup(context); });
  }
  assembly_.presentsLast = true;
  context.blackboard.enter(static_cast<std::uint32_t>(uses_.size()), {});
  context.graph.setModule({});
  const std::optional<TextureHandle> presented =
      context.blackboard.get(FrameResources::presentedColor);
  checkUndeclaredWrites(uses_, context.blackboard);
  return presented;
}

void FrameAssembler::finish() {
  uses_.clear();
  assembly_.modules.clear();
  entries_.clear();
}

}  // namespace weft
