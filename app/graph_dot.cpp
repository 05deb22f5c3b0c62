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

std::string passNodes(const FrameSummary& summary) {
  std::map<std::string, std::string> modules;
  const std::vector<GraphReport::Pass>& passes = summary.graph().passes;
  for (std::size_t index = 0; index < passes.size(); ++index) {
    const GraphReport::Pass& pass = passes[index];
    modules[pass.module] += fmt::format(
        "    p{} [shape=box, label=\"{}\\n{}\", {}];\n", index, escaped(pass.name),
        pass.culled ? "culled" : timeText(summary.timeOf(index)),
        pass.culled ? fmt::format("style=dashed, tooltip=\"{}\"", escaped(pass.cullReason))
                    : "fillcolor=\"#f6c177\"");
  }
  std::string text;
  std::size_t cluster = 0;
  for (const auto& [module, nodes] : modules) {
    text += fmt::format("  subgraph cluster{} {{\n    label=\"{}\";\n{}  }}\n", cluster++,
                        escaped(module), nodes);
  }
  return text;
}

/// A version is known by its resource and its writer. With no writer, it entered the frame.
using Version = std::pair<std::uint32_t, std::optional<std::uint32_t>>;

std::string idOf(const Version& version) {
  return version.second ? fmt::format("r{}p{}", version.first, *version.second)
                        : fmt::format("r{}", version.first);
}

std::string resourceNodesAndEdges(const FrameReport& frame) {
  const GraphReport& graph = *frame.graph;
  std::set<Version> versions;
  std::string text;
  for (std::uint32_t pass = 0; pass < graph.passes.size(); ++pass) {
    for (const GraphReport::Access& access : graph.passes[pass].accesses) {
      if (!access.writes || access.after) {
        const Version& read = *versions.emplace(access.resource, access.after).first;
        text += fmt::format("  {} -> p{};\n", idOf(read), pass);
      }
      if (access.writes) {
        const Version& written = *versions.emplace(access.resource, pass).first;
        text += fmt::format("  p{} -> {};\n", pass, idOf(written));
      }
    }
  }
  const std::vector<Signal> signals = signalsOf(frame);
  for (const Version& version : versions) {
    const GraphReport::Resource& resource = graph.resources[version.first];
    const bool transient = resource.lifetime == declared::Lifetime::Transient;
    text += fmt::format("  {} [label=\"{}\\n{}, {}\", fillcolor=\"{}\"];\n", idOf(version),
                        escaped(resource.name), signals[version.first].format,
                        bytesText(resource.bytes), transient ? "#cfe8ef" : "#dccff0");
  }
  return text;
}

}  // namespace

std::string toDot(const FrameSummary& summary) {
  return "strict digraph frame {\n"
         "  graph [fontname=Helvetica, labeljust=l, color=gray];\n"
         "  node [fontname=Helvetica, fontsize=11, style=filled];\n" +
         passNodes(summary) + resourceNodesAndEdges(summary.conditions.frame) + "}\n";
}

}  // namespace weft::app
