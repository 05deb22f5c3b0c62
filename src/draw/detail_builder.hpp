#pragma once

#include <deque>
#include <future>
#include <list>
#include <memory>
#include <stop_token>
#include <weft/scene/geometry.hpp>

namespace weft::draw {

/// Triangles that may stand in for a piece's own. They use its vertices.
struct DetailLevel {
  std::uint32_t firstTriangle = 0;  ///< Counted from the piece's first.
  std::uint32_t indexCount = 0;
  float error = 0;  ///< Its Deviation, in the mesh's units.
};

/// The full piece, and then ever coarser ones.
using DetailLevels = std::vector<DetailLevel>;
/// As in weft/internal/cull.wgsl.
inline constexpr std::uint32_t maxDetailLevels = 12;

/// Simplifies pieces on other threads. A piece's levels have together no more triangles than it.
class DetailBuilder {
 public:
  struct Job {
    std::shared_ptr<const Geometry> geometry;
    std::size_t part = 0;
    std::uint32_t indexCount = 0;
    // Where the result belongs. It is dropped if the piece has gone.
    std::weak_ptr<DetailLevels> levels;
    std::uint32_t page = 0;
    std::uint32_t firstWord = 0;
    // The result.
    DetailLevels coarser{};
    std::vector<std::uint32_t> indices{};
  };

  DetailBuilder() = default;
  DetailBuilder(const DetailBuilder&) = delete;
  DetailBuilder& operator=(const DetailBuilder&) = delete;
  ~DetailBuilder() { stop_.request_stop(); }

  /// It starts in a later instant, so a mesh that is replaced in each costs nothing.
  void add(Job job) { fresh_.push_back(std::move(job)); }
  void noteRemoval() { mayHaveOrphans_ = true; }
  void endInstant();
  /// Starts what it has threads for, and returns what is finished: everything, if it `waits`.
  std::vector<Job> advance(bool waits);

 private:
  void dropOrphans();
  void start();

  std::stop_source stop_;
  std::vector<Job> fresh_;
  std::deque<Job> waiting_;
  bool mayHaveOrphans_ = false;
  std::list<std::future<std::vector<Job>>> running_;
};

}  // namespace weft::draw
