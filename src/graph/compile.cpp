#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <unordered_map>
#include <weft/core/error.hpp>
#include <weft/core/ordering.hpp>
#include <weft/graph/plan.hpp>

namespace weft {

using namespace declared;

namespace {

/// A pass lives if it has a side effect, or makes a version that an output or a live pass needs.
void cull(const Frame& frame, Plan& plan) {
  plan.live.assign(frame.passes.size(), false);
  plan.wanted.assign(frame.versions.size(), false);
  std::vector<std::uint32_t> pending;
  const auto keep = [&](std::uint32_t pass) {
    if (pass == none || plan.live[pass]) return;
    plan.live[pass] = true;
    pending.push_back(pass);
  };
  const auto want = [&](std::uint32_t version) {
    plan.wanted[version] = true;
    keep(frame.versions[version].writer);
  };

  for (const Resource& resource : frame.resources) {
    if (resource.output) want(resource.latest);
  }
  for (std::uint32_t pass = 0; pass < frame.passes.size(); ++pass) {
    if (frame.passes[pass].sideEffect) keep(pass);
  }
  while (!pending.empty()) {
    const Pass& pass = frame.passes[pending.back()];
    pending.pop_back();
    for (const Access& access : pass.accesses.of(frame.accesses)) {
      if (access.keeps) want(access.version);
      const bool outlivesFrame = frame.resourceOf(access).lifetime != Lifetime::Transient;
      if (access.written != none && outlivesFrame) plan.wanted[access.written] = true;
    }
  }
}

/// A version's writer runs before its readers, and they all before the next writer that lives.
std::vector<Edge> findHazards(const Frame& frame, const Plan& plan) {
  std::vector<std::uint32_t> overwriter(frame.versions.size(), none);
  for (std::size_t version = frame.versions.size(); version-- > 0;) {
    const std::uint32_t next = frame.versions[version].next;
    if (next == none) continue;
    const std::uint32_t writer = frame.versions[next].writer;
    overwriter[version] = plan.live[writer] ? writer : overwriter[next];
  }

  std::vector<Edge> edges;
  edges.reserve(2 * frame.accesses.size());
  for (std::uint32_t pass = 0; pass < frame.passes.size(); ++pass) {
    if (!plan.live[pass]) continue;
    for (const Access& access : frame.passes[pass].accesses.of(frame.accesses)) {
      const bool reads = access.written == none;
      const std::uint32_t resource = frame.resourceIndex(access);
      const std::uint32_t before = reads ? frame.versions[access.version].writer : none;
      const std::uint32_t after = overwriter[reads ? access.version : access.written];
      if (before != none) edges.push_back({before, pass, resource});
      if (after != none && after != pass) edges.push_back({pass, after, resource});
    }
  }
  return edges;
}

Error cycleError(const Frame& frame, const std::vector<Edge>& cycle) {
  std::string steps;
  for (const Edge& edge : cycle) {
    steps += fmt::format("{}'{}' must precede '{}' for '{}'", steps.empty() ? "" : ", ",
                         frame.passes[edge.before].name, frame.passes[edge.after].name,
                         frame.resources[edge.reason].name);
  }
  const Pass& pass = frame.passes[cycle.front().before];
  return {ErrorCode::Cycle,
          "passes form a cycle: " + steps,
          {.module = std::string(pass.module),
           .pass = std::string(pass.name),
           .resource = std::string(frame.resources[cycle.front().reason].name),
           .remedy = "read the newest version, or write a new texture so that the old one lasts"}};
}

void order(const Frame& frame, Plan& plan) {
  Ordering ordering = orderStably(frame.passes.size(), findHazards(frame, plan));
  if (!ordering.cycle.empty()) throw cycleError(frame, ordering.cycle);
  plan.order = std::move(ordering.order);
  std::erase_if(plan.order, [&](std::uint32_t pass) { return !plan.live[pass]; });
}

void findLifetimes(const Frame& frame, Plan& plan) {
  plan.resources.resize(frame.resources.size());
  for (std::uint32_t position = 0; position < plan.order.size(); ++position) {
    for (const Access& access : frame.passes[plan.order[position]].accesses.of(frame.accesses)) {
      const Resource& resource = frame.resourceOf(access);
      Plan::Resource& planned = plan.resources[frame.resourceIndex(access)];
      planned.usage = planned.usage | access.usage;
      if (resource.zeroed || !resource.upload.empty()) {
        planned.usage = planned.usage | Usage::CopyTarget;
      }
      // Uploads land before the first pass.
      planned.first = resource.upload.empty() ? std::min(planned.first, position) : 0;
      planned.last = resource.output ? static_cast<std::uint32_t>(plan.order.size() - 1) : position;
    }
  }
}

void checkAllocationKeys(const Frame& frame) {
  std::unordered_map<std::string_view, const Resource*> owners;
  for (const Resource& resource : frame.resources) {
    if (resource.allocationKey.empty()) continue;
    const auto [owner, isNew] = owners.emplace(resource.allocationKey, &resource);
    if (isNew) continue;
    const std::uint32_t writer = frame.versions[resource.latest].writer;
    const Pass pass = writer == none ? Pass{} : frame.passes[writer];
    throw Error(ErrorCode::DuplicateAllocationKey,
                fmt::format("'{}' and '{}' have the allocation key '{}'", owner->second->name,
                            resource.name, resource.allocationKey),
                {.module = std::string(pass.module),
                 .pass = std::string(pass.name),
                 .resource = std::string(resource.name),
                 .remedy = "give each a key of its own, or none"});
  }
}

/// Equal for resources that can take turns in one slot.
using Fit = std::array<std::uint64_t, 4>;

Fit fitOf(const Resource& resource, Usage usage) {
  const auto pair = [](std::uint64_t high, std::uint32_t low) { return (high << 32U) | low; };
  const TextureShape& shape = resource.shape;
  const std::uint32_t tags = (static_cast<std::uint32_t>(usage) << 16U) | (shape.mips << 10U) |
                             (static_cast<std::uint32_t>(shape.format) << 2U) |
                             static_cast<std::uint32_t>(resource.kind);
  return {resource.bytes, pair(shape.size.width, shape.size.height),
          pair(shape.layers, shape.depth), tags};
}

/// A stable counting sort of resources, by a position in the plan's order.
std::vector<std::uint32_t> sortedBy(std::uint32_t Plan::Resource::* position,
                                    const std::vector<std::uint32_t>& resources, const Plan& plan) {
  std::vector<std::uint32_t> starts(plan.order.size() + 1);
  for (const std::uint32_t index : resources) ++starts[plan.resources[index].*position + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::uint32_t> sorted(resources.size());
  for (const std::uint32_t index : resources)
    sorted[starts[plan.resources[index].*position]++] = index;
  return sorted;
}

/// Interval colouring, which needs no more slots of a kind than are ever live at once.
void assignSlots(const Frame& frame, const CompileOptions& options, Plan& plan) {
  std::vector<std::uint32_t> byFirst;
  for (std::uint32_t index = 0; index < frame.resources.size(); ++index) {
    const Resource& resource = frame.resources[index];
    if (resource.lifetime == Lifetime::Transient && resource.kind != Kind::Token &&
        plan.resources[index].first != none) {
      byFirst.push_back(index);
    }
  }
  const std::vector<std::uint32_t> byLast = sortedBy(&Plan::Resource::last, byFirst, plan);
  byFirst = sortedBy(&Plan::Resource::first, byFirst, plan);

  std::map<Fit, std::vector<std::uint32_t>> freeSlots;
  const auto freeFor = [&](std::uint32_t index) -> std::vector<std::uint32_t>& {
    return freeSlots[fitOf(frame.resources[index], plan.resources[index].usage)];
  };
  auto ended = byLast.begin();
  for (const std::uint32_t index : byFirst) {
    const Resource& resource = frame.resources[index];
    Plan::Resource& planned = plan.resources[index];
    for (; plan.resources[*ended].last < planned.first; ++ended) {
      freeFor(*ended).push_back(plan.resources[*ended].slot);
    }
    std::vector<std::uint32_t>& free = freeFor(index);
    if (options.aliasing && !resource.output && !free.empty()) {
      planned.slot = free.back();
      free.pop_back();
    } else {
      planned.slot = static_cast<std::uint32_t>(plan.slots.size());
      plan.slots.push_back(
          {resource.kind, resource.shape, resource.bytes, planned.usage, 0, resource.output});
    }
    std::uint64_t& key = plan.slots[planned.slot].allocationKey;
    if (key == 0 && !resource.allocationKey.empty()) key = hashText(resource.allocationKey);
  }
}

/// Everything that compile() and describe() read, and nothing that varies from frame to frame.
void writeStructure(const Frame& frame, std::vector<std::uint64_t>& words) {
  const auto add = [&](auto... values) {
    (words.push_back(static_cast<std::uint64_t>(values)), ...);
  };
  add(frame.resources.size(), frame.passes.size());
  for (const Resource& resource : frame.resources) {
    for (const std::uint64_t word : fitOf(resource, Usage::None)) add(word);
    add(hashText(resource.name), hashText(resource.domain), hashText(resource.allocationKey),
        resource.latest, resource.lifetime, resource.output, resource.zeroed,
        resource.upload.empty());
  }
  for (const Pass& pass : frame.passes) {
    add(hashText(pass.name), hashText(pass.module), pass.sideEffect, pass.accesses.count,
        pass.steps.count);
  }
  for (const Access& access : frame.accesses) {
    add(frame.resourceIndex(access), access.version, access.written, access.usage, access.keeps,
        access.loads, access.range.firstMip, access.range.mips, access.range.layers);
  }
  for (const Step& step : frame.steps) add(hashText(step.name));
}

}  // namespace

Plan compile(const Frame& frame, const CompileOptions& options) {
  Plan plan;
  checkAllocationKeys(frame);
  cull(frame, plan);
  order(frame, plan);
  findLifetimes(frame, plan);
  assignSlots(frame, options, plan);
  return plan;
}

bool PlanCache::update(const Frame& frame, const CompileOptions& options) {
  candidate_.assign(1, options.aliasing ? 1 : 0);
  writeStructure(frame, candidate_);
  if (candidate_ == structure_) return false;
  plan_ = compile(frame, options);
  structure_ = candidate_;
  return true;
}

}  // namespace weft
