#include <fmt/core.h>

#include <algorithm>
#include <weft/graph/report.hpp>

namespace weft {

using namespace declared;

namespace {

/// For each version, some pass that needs it.
std::vector<std::uint32_t> findUsers(const Frame& frame) {
  std::vector<std::uint32_t> users(frame.versions.size(), none);
  for (std::uint32_t pass = 0; pass < frame.passes.size(); ++pass) {
    for (const Access& access : frame.passes[pass].accesses.of(frame.accesses)) {
      if (access.keeps) users[access.version] = pass;
    }
  }
  return users;
}

std::string cullReason(const Frame& frame, const Pass& pass,
                       const std::vector<std::uint32_t>& users) {
  std::string reason;
  for (const Access& access : pass.accesses.of(frame.accesses)) {
    if (access.written == none) continue;
    const std::string_view name = frame.resourceOf(access).name;
    const std::uint32_t next = frame.versions[access.written].next;
    if (!reason.empty()) reason += ", and ";
    if (const std::uint32_t user = users[access.written]; user != none) {
      reason +=
          fmt::format("only culled passes such as '{}' use '{}'", frame.passes[user].name, name);
    } else if (next != none) {
      reason += fmt::format("'{}' replaces '{}' before anything reads it",
                            frame.passes[frame.versions[next].writer].name, name);
    } else {
      reason += fmt::format("nothing reads '{}'", name);
    }
  }
  return reason.empty() ? "it writes nothing and has no side effect" : reason;
}

std::uint64_t bytesCovered(const Resource& resource, const Subresources& range) {
  if (resource.kind != Kind::Texture) return resource.bytes;
  TextureShape part = resource.shape;
  part.size = part.size.mip(range.firstMip);
  part.depth >>= range.firstMip;
  part.mips = range.mips;
  part.layers = range.layers;
  return part.bytes();
}

std::optional<std::uint32_t> unlessNone(std::uint32_t index) {
  return index == none ? std::nullopt : std::optional(index);
}

/// Those that run, in order, and then the culled ones.
std::vector<std::uint32_t> listPasses(const Plan& plan) {
  std::vector<std::uint32_t> listed = plan.order;
  for (std::uint32_t pass = 0; pass < plan.live.size(); ++pass) {
    if (!plan.live[pass]) listed.push_back(pass);
  }
  return listed;
}

void describePasses(const Frame& frame, const Plan& plan, GraphReport& report) {
  const std::vector<std::uint32_t> listed = listPasses(plan);
  std::vector<std::uint32_t> positions(listed.size());
  for (std::uint32_t position = 0; position < listed.size(); ++position) {
    positions[listed[position]] = position;
  }

  const std::vector<std::uint32_t> users = findUsers(frame);
  for (const std::uint32_t index : listed) {
    const Pass& pass = frame.passes[index];
    const bool culled = !plan.live[index];
    GraphReport::Pass described{std::string(pass.name), std::string(pass.module), culled,
                                culled ? cullReason(frame, pass, users) : "", pass.sideEffect};
    for (const Access& access : pass.accesses.of(frame.accesses)) {
      const std::uint32_t writer = access.keeps ? frame.versions[access.version].writer : none;
      const std::uint64_t bytes = bytesCovered(frame.resourceOf(access), access.range);
      const bool writes = access.written != none;
      described.accesses.push_back({frame.resourceIndex(access), access.usage, writes,
                                    unlessNone(writer == none ? none : positions[writer]), bytes});
      const bool twice = writes && access.loads && access.framebuffer != none;
      if (!culled) report.bandwidthBytes += twice ? 2 * bytes : bytes;
    }
    for (const Step& step : pass.steps.of(frame.steps)) {
      if (!step.name.empty()) described.subpasses.emplace_back(step.name);
    }
    report.passes.push_back(std::move(described));
  }
}

void describeResources(const Frame& frame, const Plan& plan, GraphReport& report) {
  std::vector<std::uint64_t> born(plan.order.size());
  std::vector<std::uint64_t> dead(plan.order.size());
  for (std::size_t index = 0; index < frame.resources.size(); ++index) {
    const Resource& resource = frame.resources[index];
    const Plan::Resource& planned = plan.resources[index];
    report.resources.push_back({std::string(resource.name), std::string(resource.domain),
                                resource.kind, resource.lifetime, resource.shape, resource.bytes,
                                planned.usage, resource.output, unlessNone(planned.first),
                                unlessNone(planned.last), unlessNone(planned.slot)});
    if (planned.slot == none) continue;
    born[planned.first] += resource.bytes;
    dead[planned.last] += resource.bytes;
  }
  std::uint64_t live = 0;
  for (std::size_t position = 0; position < born.size(); ++position) {
    live += born[position];
    report.peakLiveBytes = std::max(report.peakLiveBytes, live);
    live -= dead[position];
  }
  for (const Plan::Slot& slot : plan.slots) report.transientBytes += slot.bytes;
}

}  // namespace

GraphReport describe(const Frame& frame, const Plan& plan) {
  GraphReport report;
  describePasses(frame, plan, report);
  describeResources(frame, plan, report);
  return report;
}

}  // namespace weft
