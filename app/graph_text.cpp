#include <fmt/core.h>

#include <algorithm>

#include "graph_reports.hpp"
#include "signals.hpp"
#include "text_table.hpp"

namespace weft::app {
namespace {

using Resource = GraphReport::Resource;

std::string orDash(const std::string& text) {
  return text.empty() ? "-" : text;
}

std::string modulesText(const std::vector<ModuleStatus>& modules) {
  TextTable table("lll");
  for (const ModuleStatus& module : modules) {
    const bool canDisable = module.enabled && !module.disabledBy.empty();
    table.add({module.type, module.enabled ? "on" : "off",
               canDisable ? "turn off with " + module.disabledBy : ""});
    for (const std::string& note : module.notes) table.add({"", "", note});
  }
  return table.text("Modules");
}

std::string passesText(const FrameSummary& summary) {
  TextTable running("rllrl");
  TextTable culled("lll");
  const std::vector<GraphReport::Pass>& passes = summary.graph().passes;
  for (std::size_t index = 0; index < passes.size(); ++index) {
    const GraphReport::Pass& pass = passes[index];
    if (pass.culled) {
      culled.add({pass.name, pass.module, pass.cullReason});
    } else {
      running.add({std::to_string(index), pass.name, pass.module, timeText(summary.timeOf(index)),
                   joined(pass.subpasses)});
    }
  }
  return running.text(fmt::format("Passes, with GPU times [{}]",
                                  tag::ofGpuTime(!summary.passTimes.empty()))) +
         (culled.empty() ? "" : culled.text("Culled passes"));
}

/// A row for each resource, with a letter for each pass that runs.
std::vector<std::string> lifetimeBars(const GraphReport& graph, std::size_t running) {
  std::vector<std::string> bars;
  for (const Resource& resource : graph.resources) {
    const bool transient = resource.lifetime == declared::Lifetime::Transient;
    std::string& bar = bars.emplace_back(running, transient ? '.' : '-');
    if (!resource.first) continue;
    std::fill(bar.begin() + *resource.first, bar.begin() + resource.last.value() + 1, '-');
  }
  for (std::size_t pass = 0; pass < running; ++pass) {
    for (const GraphReport::Access& access : graph.passes[pass].accesses) {
      char& mark = bars[access.resource][pass];
      mark = access.writes || mark == 'W' ? 'W' : 'R';
    }
  }
  return bars;
}

std::string lifetimesText(const GraphReport& graph) {
  const auto running =
      static_cast<std::size_t>(std::ranges::count(graph.passes, false, &GraphReport::Pass::culled));
  std::string ruler;
  for (std::size_t pass = 0; pass < running; pass += 5) ruler += fmt::format("{:<5}", pass);
  TextTable table("llrr");
  table.add({"pass", ruler, "bytes", "slot"});
  const std::vector<std::string> bars = lifetimeBars(graph, running);
  for (std::size_t index = 0; index < bars.size(); ++index) {
    const Resource& resource = graph.resources[index];
    if (!resource.first) continue;
    table.add({resource.name, bars[index], bytesText(resource.bytes),
               resource.slot ? std::to_string(*resource.slot) : ""});
  }
  return table.text("Lifetimes: W written, R read, - held; those in one slot share memory");
}

std::string shapeText(const Resource& resource) {
  if (resource.kind != declared::Kind::Texture) return "-";
  const TextureShape& shape = resource.shape;
  std::string text = sizeText(shape.size);
  if (shape.depth > 0) text += fmt::format("x{}", shape.depth);
  if (shape.layers > 1) text += fmt::format(", {} layers", shape.layers);
  if (shape.mips > 1) text += fmt::format(", {} mips", shape.mips);
  return text;
}

/// The long columns have a table of their own, so that both fit a terminal.
std::string signalsText(const FrameReport& frame) {
  TextTable storage("lllllrl");
  TextTable uses("llll");
  storage.add({"signal", "format", "size", "lifetime", "history", "bytes", "domain"});
  uses.add({"signal", "producer", "to disable", "consumers"});
  const std::vector<Signal> signals = signalsOf(frame);
  for (std::size_t index = 0; index < signals.size(); ++index) {
    const Resource& resource = frame.graph->resources[index];
    const Signal& signal = signals[index];
    if (!resource.first) continue;
    const bool history = resource.lifetime == declared::Lifetime::History;
    storage.add({resource.name, signal.format, shapeText(resource),
                 fmt::format("{} {}-{}", signal.lifetime, *resource.first, resource.last.value()),
                 history ? "yes" : "no", bytesText(resource.bytes), orDash(resource.domain)});
    const std::string outside = history ? "an earlier frame" : "outside the graph";
    uses.add({resource.name, signal.producers.empty() ? outside : signal.producers.front(),
              signal.disabledBy, orDash(joined(signal.consumers))});
  }
  return storage.text(fmt::format("Signals [{}]", tag::derived)) + uses.text("Uses of signals");
}

std::string memoryText(const FrameReport& frame) {
  const GraphReport& graph = *frame.graph;
  TextTable table("lrl");
  table.add({"resident", bytesText(frame.residentBytes()),
             fmt::format("{} transient, {} history, {} output", bytesText(graph.transientBytes),
                         bytesText(frame.historyBytes), bytesText(frame.outputBytes))});
  table.add({"peak live", bytesText(graph.peakLiveBytes), "transient, at the fullest pass"});
  table.add({"bandwidth", bytesText(graph.bandwidthBytes),
             "for a frame, if each declared access touches each texel once"});
  return table.text(fmt::format("Memory [{}]", tag::derived));
}

}  // namespace

std::string toText(const FrameSummary& summary) {
  const FrameReport& frame = summary.conditions.frame;
  return toText(summary.conditions) + modulesText(frame.modules) + passesText(summary) +
         lifetimesText(summary.graph()) + signalsText(frame) + memoryText(frame);
}

}  // namespace weft::app
