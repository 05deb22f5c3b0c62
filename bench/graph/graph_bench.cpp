#include <benchmark/benchmark.h>

#include <weft/graph/plan.hpp>

#include "workload.hpp"

namespace weft::bench {
namespace {

void declareAndReusePlan(benchmark::State& state) {
  Graph graph;
  PlanCache plans;
  for ([[maybe_unused]] auto iteration : state) {
    declareChain(graph, state.range(0));
    benchmark::DoNotOptimize(plans.update(graph.declarations()));
  }
}
BENCHMARK(declareAndReusePlan)->Arg(100)->Unit(benchmark::kMicrosecond);

void compileCold(benchmark::State& state) {
  Graph graph;
  declareChain(graph, state.range(0));
  for ([[maybe_unused]] auto iteration : state) {
    benchmark::DoNotOptimize(compile(graph.declarations()));
  }
}
BENCHMARK(compileCold)->Arg(1000)->Arg(10000)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace weft::bench
