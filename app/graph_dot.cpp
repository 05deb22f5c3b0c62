#include <fmt/core.h>

#include <map>
#include <set>

#include "graph_reports.hpp"
#include "json_reports.hpp"
#include "signals.hpp"
#include "text_table.hpp"

namespace weft::app {
namespace {

/// Within quotes, Graphviz gives a meaning to backslashes and to HTML entities.
std::string escaped(const std::string& text) {
  std::string result;
  for (const char letter : oneLine(validUtf8(text))) {
    if (letter == '"' || letter == '\\') result += '\\';
    result += letter;
    if (letter == '&') result += "amp;";
  }
  return result;
}

/// A version is known by its resource and its writer. With no writer, it entered the frame.
using Version = std::pair<std::uint32_t, std::optional<std::uint32_t>>;

/// The statements for the nodes within each module. Those of no module are under "".
using Clusters = std::map<std::string, std::string>;

std::string idOf(const Version& version) {
  return version.second ? fmt::format("r{}p{}", version.first, *version.second)
                        : fmt::format("r{}", version.first);
}

void addPasses(const FrameSummary& summary, Clusters& clusters) {
  const std::vector<GraphReport::Pass>& passes = summary.graph().passes;
  for (std::size_t index = 0; index < passes.size(); ++index) {
    const GraphReport::Pass& pass = passes[index];
    clusters[pass.module] += fmt::format(
        "    p{} [shape=box, label=\"{}\\n{}\", {}];\n", index, escaped(pass.name),
        pass.culled ? "culled" : timeText(summary.timeOf(index)),
        pass.culled ? fmt::format("style=dashed, tooltip=\"{}\"", escaped(pass.cullReason))
                    : "fillcolor=\"#f6c177\"");
  }
}

void addVersions(const FrameReport& frame, const std::set<Version>& versions, Clusters& clusters) {
  const std::vector<Signal> signals = signalsOf(frame);
  for (const Version& version : versions) {
    const auto& [index, writer] = version;
    const GraphReport::Resource& resource = frame.graph->resources[index];
    const bool transient = resource.lifetime == declared::Lifetime::Transient;
    clusters[writer ? frame.graph->passes[*writer].module : ""] +=
        fmt::format("    {} [label=\"{}\\n{}, {}\", fillcolor=\"{}\"];\n", idOf(version),
                    escaped(resource.name), signals[index].format, bytesText(resource.bytes),
                    transient ? "#cfe8ef" : "#dccff0");
  }
}

/// Also collects the versions that the edges join.
std::string edgesOf(const GraphReport& graph, std::set<Version>& versions) {
  std::string text;
  for (std::uint32_t pass = 0; pass < graph.passes.size(); ++pass) {
    for (const GraphReport::Access& access : graph.passes[pass].accesses) {
      if (consumes(access)) {
        const Version& read = *versions.emplace(access.resource, access.after).first;
        text += fmt::format("  {} -> p{};\n", idOf(read), pass);
      }
      if (access.writes) {
        const Version& written = *versions.emplace(access.resource, pass).first;
        text += fmt::format("  p{} -> {};\n", pass, idOf(written));
      }
    }
  }
  return text;
}

}  // namespace

std::string toDot(const FrameSummary& summary) {
  std::set<Version> versions;
  const std::string edges = edgesOf(summary.graph(), versions);
  Clusters clusters;
  addPasses(summary, clusters);
  addVersions(summary.conditions.frame, versions, clusters);

  std::string text =
      "strict digraph frame {\n"
      "  graph [fontname=Helvetica, labeljust=l, color=gray];\n"
      "  node [fontname=Helvetica, fontsize=11, style=filled];\n";
  std::size_t number = 0;
  for (const auto& [module, nodes] : clusters) {
    text += module.empty() ? nodes
                           : fmt::format("  subgraph cluster{} {{\n    label=\"{}\";\n{}  }}\n",
                                         number++, escaped(module), nodes);
  }
  return text + edges + "}\n";
}

}  // namespace weft::app
