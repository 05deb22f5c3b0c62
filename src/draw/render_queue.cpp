#include <algorithm>
#include <array>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <numeric>
#include <ranges>
#include <utility>
#include <weft/core/error.hpp>
#include <weft/draw/detail_levels.hpp>
#include <weft/draw/render_queue.hpp>
#include <weft/draw/view_uniforms.hpp>

#include "detail_choice.hpp"
#include "scene_tables.hpp"

namespace weft {

using draw::CullBox;

namespace {

/// Planes around what a camera sees, for positions relative to the camera.
class Frustum {
 public:
  Frustum(const Camera& camera, double aspect) {
    const dmat4 rows = glm::transpose(clipFromWorld(camera, aspect, camera.position()));
    // Jitter moves the picture by under a pixel, which this covers down to small targets.
    const dvec4 edge = rows[3] * 1.04;
    planes_ = {edge + rows[0], edge - rows[0],    edge + rows[1],
               edge - rows[1], rows[3] - rows[2], rows[2]};
  }

  [[nodiscard]] bool touches(vec3 center, vec3 halfExtent) const {
    return std::ranges::all_of(planes_, [&](const vec4& plane) {
      const vec3 normal(plane);
      return glm::dot(normal, center) + glm::dot(glm::abs(normal), halfExtent) + plane.w >= 0;
    });
  }

 private:
  std::array<vec4, 6> planes_{};
};

/// Steps of an eighth of an octave, from a millimetre up.
constexpr std::uint32_t depthSteps = 256;

std::uint32_t depthStep(float depth) {
  constexpr float nearest = 1e-3F;
  const std::uint32_t above = std::bit_cast<std::uint32_t>(std::max(nearest, depth)) -
                              std::bit_cast<std::uint32_t>(nearest);
  return std::min(above >> 20U, depthSteps - 1);
}

/// The coarsest level whose error is allowed, as weft/internal/cull.wgsl chooses it. `depth` is
/// that of the drawable's centre.
std::uint32_t levelFor(const draw::DrawableStore& drawables, std::uint32_t record, float allowed,
                       const Lens& lens, const vec3& forward, float depth) {
  if (allowed == 0) return 0;
  const draw::Piece& piece = drawables.batch(drawables.boxes()[record].batch).piece;
  const draw::DetailLevels& levels = *piece.levels;
  const draw::InstanceRecord& pose = drawables.poseOf(record);
  if (lens.projection == Projection::Perspective) {
    const vec3 inMesh(pose.rows[0] * forward.x + pose.rows[1] * forward.y +
                      pose.rows[2] * forward.z);
    allowed *= depth - glm::dot(glm::abs(inMesh), vec3(piece.bounds.halfExtent()));
  }
  allowed /= pose.largestScale();
  std::uint32_t level = 0;
  while (level + 1 < levels.size() && levels[level + 1].error < allowed) ++level;
  return level;
}

}  // namespace

void RenderQueue::add(NodeId node) {
  add(Drawable{node, all, all});
}

void RenderQueue::add(const Drawable& drawable) {
  added_.push_back(drawable);
  camera_.reset();
  sorted_.structure = 0;
  sorted_.opaqueDueFrom = nullptr;
}

void RenderQueue::clear() {
  *this = {};
}

void RenderQueue::cull(const GpuScene& scene, const Camera& camera, double aspect,
                       const DrawableFilter& filter, double tolerance) {
  added_.clear();
  camera_ = camera;
  aspect_ = aspect;
  filter_ = filter;
  sorted_.allowedError = draw::allowedError(scene, camera.lens, aspect, tolerance);
  findCandidates(scene, scene.tables().drawables.transparent(), false);
  sortTransparent(scene.tables());
  sorted_.opaqueDueFrom = &scene;
}

std::span<const std::uint32_t> RenderQueue::records() const {
  static_cast<void>(opaque());
  return sorted_.records;
}

std::span<const RenderQueue::Draw> RenderQueue::opaque() const {
  if (const GpuScene* scene = std::exchange(sorted_.opaqueDueFrom, nullptr)) {
    findCandidates(*scene, std::views::iota(0U, scene->drawableCount()), true);
    sortOpaque(scene->tables());
  }
  return sorted_.opaque;
}

void RenderQueue::refresh(const GpuScene& scene, const Camera& camera, double aspect,
                          double tolerance) const {
  const bool current = sorted_.structure == scene.tables().drawables.structure();
  if (camera_ && !current) {
    throw Error(ErrorCode::StaleHandle, "the queue was culled before the scene changed",
                {.remedy = "cull each frame, or fill a persistent queue with add()"});
  }
  if (camera_) return;
  // Only blended surfaces and detail levels depend on the camera.
  const float allowed =
      hasDetailLevels(scene) ? draw::allowedError(scene, camera.lens, aspect, tolerance) : 0;
  const bool wasFull = std::exchange(sorted_.allowedError, allowed) == 0;
  if (current && sorted_.transparent.empty() && wasFull && allowed == 0) return;
  findAdded(scene.tables(), camera, false);
  sortTransparent(scene.tables());
  findAdded(scene.tables(), camera, true);
  sortOpaque(scene.tables());
}

template <class Records>
void RenderQueue::findCandidates(const GpuScene& scene, const Records& records, bool opaque) const {
  const Frustum frustum(*camera_, aspect_);
  const dvec3 eye = camera_->position();
  const vec3 forward = -camera_->orientation()[2];
  const draw::DrawableStore& drawables = scene.tables().drawables;
  const std::span<const CullBox> boxes = drawables.boxes().all();
  sorted_.candidates.clear();
  for (const std::uint32_t record : records) {
    const CullBox& box = boxes[record];
    const vec3 center = box.center - eye;
    if (box.batch == CullBox::vacant || !frustum.touches(center, box.halfExtent)) continue;
    if (drawables.batch(box.batch).isOpaque() != opaque) continue;
    if (filter_ && !filter_(drawables.drawable(record))) continue;
    const float depth = glm::dot(center, forward);
    if (!opaque) {
      sorted_.candidates.push_back({record, box.batch, depth});
      continue;
    }
    // Sorted by their far ends, a ground or a wall comes after what stands before it.
    const float reach = glm::dot(glm::abs(forward), box.halfExtent);
    sorted_.candidates.push_back(
        {record, box.batch, depth + reach,
         levelFor(drawables, record, sorted_.allowedError, camera_->lens, forward, depth)});
  }
}

void RenderQueue::findAdded(const draw::SceneTables& tables, const Camera& camera,
                            bool opaque) const {
  const draw::DrawableStore& drawables = tables.drawables;
  const dvec3 forward = -camera.orientation()[2];
  sorted_.candidates.clear();
  for (const Drawable& wanted : added_) {
    const draw::Range records = drawables.recordsOf(wanted.node);
    for (std::uint32_t record = records.first; record < records.end(); ++record) {
      const Drawable& found = drawables.drawable(record);
      const bool matches = found.primitive == wanted.primitive && found.instance == wanted.instance;
      const CullBox& box = drawables.boxes()[record];
      if ((wanted.primitive != all && !matches) || drawables.batch(box.batch).isOpaque() != opaque)
        continue;
      const auto depth = static_cast<float>(glm::dot(box.center - camera.position(), forward));
      sorted_.candidates.push_back(
          {record, box.batch, depth,
           levelFor(drawables, record, sorted_.allowedError, camera.lens, forward, depth)});
    }
  }
}

void RenderQueue::sortTransparent(const draw::SceneTables& tables) const {
  std::ranges::sort(sorted_.candidates, {}, [&](const Candidate& candidate) {
    const draw::Batch& batch = tables.drawables.batch(candidate.batch);
    const bool blends = batch.alphaMode == AlphaMode::Blend || batch.transmits;
    return std::tuple(blends, blends ? -candidate.depth : static_cast<float>(candidate.batch),
                      candidate.record);
  });
  sorted_.records.clear();
  sorted_.instances.clear();
  sorted_.transparent.clear();
  sorted_.hasGlass = false;
  for (const Candidate& candidate : sorted_.candidates) {
    sorted_.hasGlass = sorted_.hasGlass || tables.drawables.batch(candidate.batch).transmits;
    if (sorted_.transparent.empty() || sorted_.transparent.back().batch != candidate.batch) {
      sorted_.transparent.push_back(
          {candidate.batch, static_cast<std::uint32_t>(sorted_.records.size()), 0});
    }
    ++sorted_.transparent.back().count;
    sorted_.records.push_back(candidate.record);
    sorted_.instances.emplace_back(candidate.record, 0);
  }
  sorted_.structure = tables.drawables.structure();
}

// Two counting sorts: by depth, and then by batch, with batches in the order of their nearest.
void RenderQueue::sortOpaque(const draw::SceneTables& tables) const {
  const std::vector<Candidate>& candidates = sorted_.candidates;
  std::array<std::uint32_t, depthSteps> starts{};
  for (const Candidate& candidate : candidates) ++starts.at(depthStep(candidate.depth));
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
  sorted_.byDepth.resize(candidates.size());
  for (const Candidate& candidate : candidates)
    sorted_.byDepth[starts.at(depthStep(candidate.depth))++] = candidate;

  std::vector<Draw>& draws = sorted_.opaque;
  draws.clear();
  const std::size_t levels = sorted_.allowedError > 0 ? draw::maxDetailLevels : 1;
  sorted_.drawOfBatch.assign(levels * tables.drawables.batchLimit(), all);
  for (const Candidate& candidate : sorted_.byDepth) {
    std::uint32_t& draw = sorted_.drawOfBatch[levels * candidate.batch + candidate.level];
    if (draw == all) {
      draw = static_cast<std::uint32_t>(draws.size());
      draws.push_back({.batch = candidate.batch, .level = candidate.level});
    }
    ++draws[draw].count;
  }
  auto next = static_cast<std::uint32_t>(sorted_.records.size());
  sorted_.records.resize(next + candidates.size());
  sorted_.instances.resize(sorted_.records.size());
  for (Draw& draw : draws) {
    draw.first = next;
    next += std::exchange(draw.count, 0);
  }
  for (const Candidate& candidate : sorted_.byDepth) {
    Draw& draw = draws[sorted_.drawOfBatch[levels * candidate.batch + candidate.level]];
    const draw::DetailLevel& level = (*tables.drawables.batch(draw.batch).piece.levels)[draw.level];
    sorted_.instances[draw.first + draw.count] = {candidate.record, level.firstTriangle};
    sorted_.records[draw.first + draw.count++] = candidate.record;
  }
}

}  // namespace weft
