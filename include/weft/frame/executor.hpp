#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>
#include <weft/frame/pass_context.hpp>
#include <weft/frame/resource_pool.hpp>
#include <weft/graph/report.hpp>

namespace weft {

/// What to measure on a device with timestamps. Timing each pass keeps passes from being merged,
/// which costs CPU time.
enum class Timing : std::uint8_t { None, Frame, Passes };

struct GpuTimes {
  struct Pass {
    std::string name{};
    std::string module{};
    double milliseconds = 0;
  };

  std::uint64_t run = 0;    ///< Which of the executor's successful runs, from 0.
  double milliseconds = 0;  ///< From the first pass's start to the last one's end.
  std::vector<Pass> passes{};
};

struct RunOptions {
  Timing timing = Timing::None;
  CompileOptions compile{};
  /// Sees the compiled graph before it gets any memory, and throws to refuse it. `isNew` is false
  /// if the last run had the same structure and passed.
  std::function<void(const GraphReport& report, bool isNew)> check{};
};

/// Runs a series of similar graphs, such as one view's, and keeps their plan and memory between
/// frames.
class Executor {
 public:
  explicit Executor(std::shared_ptr<ResourcePool> pool) : pool_(std::move(pool)) {}
  explicit Executor(const Device& device) : Executor(std::make_shared<ResourcePool>(device)) {}

  /// Compiles the graph if its structure is new, records it and submits. Passes see what is bound
  /// on `encoder`. If anything throws, nothing is submitted.
  void run(const Graph& graph, Encoder& encoder, const RunOptions& options = {});
  void run(const Graph& graph, const RunOptions& options = {});

  /// Of the graph that was last compiled; null before the first.
  [[nodiscard]] std::shared_ptr<const GraphReport> report() const { return report_; }

  /// The newest times that have arrived. With `wait`, those of the last run that was timed.
  const std::optional<GpuTimes>& times(bool wait = false);

 private:
  struct PendingTimes {
    Readback timestamps;
    std::shared_ptr<const GraphReport> passes;
    std::uint64_t run;
    std::uint32_t generation;
  };

  void prepare(const declared::Frame& frame, const RunOptions& options);
  void record(const Graph& graph, std::uint32_t position, Encoder& encoder);
  void beginRender(const declared::Frame& frame, const declared::Pass& pass,
                   std::uint32_t framebuffer, Encoder& encoder);

  std::shared_ptr<ResourcePool> pool_;
  PlanCache plans_;
  bool leased_ = false;
  ResourcePool::Lease lease_;
  std::shared_ptr<const GraphReport> report_;
  std::vector<PassContext::Backing> backings_;
  std::vector<const declared::Access*> attached_;  ///< By the current pass, so far.
  std::uint64_t runs_ = 0;
  std::deque<PendingTimes> pendingTimes_;
  std::optional<GpuTimes> times_;
};

}  // namespace weft
