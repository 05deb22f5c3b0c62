#include "deformer.hpp"

#include <fmt/core.h>

#include <bit>
#include <glm/common.hpp>
#include <glm/mat4x3.hpp>
#include <utility>
#include <weft/core/error.hpp>

#include "draw_shaders.hpp"

namespace weft::draw {
namespace {

// As in weft/internal/deform.wgsl.
constexpr std::uint32_t groupSize = 64;
constexpr std::uint32_t groupsInRow = 32768;

struct Job {
  MaterialParameters parameters;
  std::uint32_t source;
  std::uint32_t vertexCount;
  std::uint32_t influences;
  std::uint32_t morphFloats;
  std::uint32_t firstVertex;
  std::uint32_t firstAttribute;
  std::uint32_t flags;
  std::uint32_t isNew;
  std::uint32_t joints;
  std::uint32_t morphs;
  std::uint32_t morphCount;
  float reach;
};

/// A list of 32-bit words, which the shader reads as the types that they were.
struct Words : std::vector<std::uint32_t> {
  template <class T>
  void add(const T& value) {
    const auto words = std::bit_cast<std::array<std::uint32_t, sizeof(T) / 4>>(value);
    insert(end(), words.begin(), words.end());
  }
  [[nodiscard]] std::uint32_t next() const { return static_cast<std::uint32_t>(size()); }
};

template <class T>
T valueOr(const std::vector<T>& attribute, std::uint32_t vertex) {
  return attribute.empty() ? T(0) : attribute[vertex];
}

std::uint32_t morphFloatsOf(const Geometry& geometry) {
  std::uint32_t floats = 3;
  for (const MorphTarget& target : geometry.morphTargets) {
    if (!target.normals.empty()) floats = std::max(floats, 6U);
    if (!target.tangents.empty()) floats = 9;
  }
  return floats;
}

}  // namespace

/// One instant's jobs, and for each dispatch the job and first vertex of each of its workgroups.
class Deformer::JobList {
 public:
  void add(const Target& target, std::span<const Piece> pieces, const Deformer& owner) {
    const std::uint32_t joints = words_.next();
    for (const mat4& joint : target.deformation.joints) words_.add(glm::mat4x3(joint));
    const std::uint32_t morphs = words_.next();
    const std::size_t targets = owner.sources_[target.sources.front()].morphBounds.size();
    const std::vector<float>& weights = target.deformation.morphWeights;
    for (std::uint32_t index = 0; index < std::min(targets, weights.size()); ++index) {
      if (weights[index] != 0) words_.add(Influence{index, weights[index]});
    }
    const std::uint32_t morphCount = (words_.next() - morphs) / 2;

    for (std::size_t index = 0; index < pieces.size(); ++index) {
      const Piece& piece = pieces[index];
      const Source& source = owner.sources_[target.sources[index]];
      std::vector<uvec2>& groups = dispatches_[{piece.page, target.displacement.get()}];
      for (std::uint32_t first = 0; first < piece.vertexCount; first += groupSize)
        groups.emplace_back(words_.next(), first);
      words_.add(Job{target.parameters, source.words.first, piece.vertexCount, source.influences,
                     source.morphFloats, piece.vertices.first, piece.words.first, piece.flags,
                     target.isNew ? 1U : 0U, joints, morphs, morphCount, target.reach});
    }
  }

  void submit(Deformer& owner, double time) {
    static const Shader deform(shaders::draw, "weft/internal/deform.wgsl");
    if (dispatches_.empty()) return;
    std::uint32_t firstGroup = words_.next();
    for (const auto& [key, groups] : dispatches_) {
      for (const uvec2 group : groups) words_.add(group);
    }
    std::ranges::copy(words_, owner.jobWords_.stage<std::uint32_t>(0, words_.size()).begin());
    owner.jobWords_.flush();
    owner.sourceWords_.flush();

    Encoder encoder(owner.device_);
    encoder.bind("sources", owner.sourceWords_.buffer());
    encoder.bind("jobs", owner.jobWords_.buffer());
    for (const auto& [key, groups] : dispatches_) {
      const auto count = static_cast<std::uint32_t>(groups.size());
      const Page& page = owner.geometry_.page(key.first);
      encoder.bind("deformedVertices", page.vertices.buffer());
      encoder.bind("deformedWords", page.words.buffer());
      encoder.setUniform(
          "deforming",
          uvec3(firstGroup, count, std::bit_cast<std::uint32_t>(static_cast<float>(time))));
      encoder.dispatchGroups(
          key.second != nullptr ? key.second->specialize(deform).define("DISPLACES") : deform,
          {std::min(count, groupsInRow), divideUp(count, groupsInRow), 1});
      firstGroup += 2 * count;
    }
    encoder.submit();
  }

 private:
  Words words_;
  std::map<std::pair<std::uint32_t, const MaterialVariant*>, std::vector<uvec2>> dispatches_;
};

Deformer::Deformer(const Device& device, GeometryStore& geometry)
    : device_(device),
      geometry_(geometry),
      sourceSpace_(static_cast<std::uint32_t>(maxSceneBuffer(device) / sizeof(std::uint32_t))),
      sourceWords_(device, "rest poses"),
      jobWords_(device, "deformation jobs") {}

void Deformer::add(std::uint32_t geometry, const Deformation& deformation) {
  const GeometryStore::Stored& stored = geometry_.stored(geometry);
  Target& target = targets_[geometry];
  for (std::size_t piece = 0; piece < stored.pieces.size(); ++piece) {
    target.sources.push_back(
        sources_.acquire({stored.uploaded.get(), piece, deformation.joints.size()},
                         [&] { return pack(stored, piece, deformation); }));
  }
}

void Deformer::remove(std::uint32_t geometry) {
  const auto found = targets_.find(geometry);
  if (found == targets_.end()) return;
  for (const std::uint32_t source : found->second.sources) {
    sources_.release(source, [&](const Source& unused) { sourceSpace_.free(unused.words); });
  }
  targets_.erase(found);
}

Deformer::Source Deformer::pack(const GeometryStore::Stored& stored, std::size_t piece,
                                const Deformation& deformation) {
  const Geometry& geometry = *stored.uploaded;
  const std::vector<std::uint32_t>& vertices = stored.pieceVertices[piece];
  Source source{.geometry = stored.uploaded,
                .influences = static_cast<std::uint32_t>(
                    std::max<std::size_t>(geometry.influencesForEachVertex(), 1)),
                .morphFloats = morphFloatsOf(geometry),
                .jointBounds = std::vector<Bounds>(deformation.joints.size())};
  Words words;
  std::vector<Influence> influences;
  for (const std::uint32_t vertex : vertices) {
    words.add(geometry.positions[vertex]);
    words.add(valueOr(geometry.normals, vertex));
    words.add(valueOr(geometry.tangents, vertex));
    deformation.findInfluences(geometry, vertex, influences);
    for (const Influence& influence : influences)
      source.jointBounds[influence.joint].add(dvec3(geometry.positions[vertex]));
    influences.resize(source.influences);
    for (const Influence& influence : influences) words.add(influence);
  }
  for (const MorphTarget& target : geometry.morphTargets) {
    Bounds& offsets = source.morphBounds.emplace_back();
    for (const std::uint32_t vertex : vertices) {
      offsets.add(dvec3(valueOr(target.positions, vertex)));
      words.add(valueOr(target.positions, vertex));
      if (source.morphFloats > 3) words.add(valueOr(target.normals, vertex));
      if (source.morphFloats > 6) words.add(valueOr(target.tangents, vertex));
    }
  }
  if (!sourceSpace_.canAllocate(words.size())) {
    throw Error(
        ErrorCode::LimitExceeded,
        fmt::format("skins and morph targets need more than {} bytes, which is this device's limit",
                    maxSceneBuffer(device_)));
  }
  source.words = sourceSpace_.allocate(words.next());
  std::ranges::copy(words,
                    sourceWords_.stage<std::uint32_t>(source.words.first, words.size()).begin());
  return source;
}

void Deformer::pose(std::uint32_t geometry, const Deformation& deformation,
                    const Material& material, const MaterialState& state, bool jumps) {
  Target& target = targets_.at(geometry);
  target.deformation = deformation;
  target.displacement = state.variant->displaces ? state.variant : nullptr;
  target.parameters = material.parameters;
  target.isPosed = !target.sources.empty();
  target.isNew |= jumps;

  // A skinned vertex is a mean of its joints' images of it, so their boxes hold it.
  std::vector<Bounds> posed(target.sources.size());
  Bounds all;
  for (std::size_t piece = 0; piece < posed.size(); ++piece) {
    const Source& source = sources_[target.sources[piece]];
    Bounds morphed{dvec3(0), dvec3(0)};
    for (std::size_t index = 0;
         index < std::min(source.morphBounds.size(), deformation.morphWeights.size()); ++index) {
      const double weight = deformation.morphWeights[index];
      const Bounds& offsets = source.morphBounds[index];
      morphed.min += glm::min(weight * offsets.min, weight * offsets.max);
      morphed.max += glm::max(weight * offsets.min, weight * offsets.max);
    }
    for (std::size_t joint = 0; joint < source.jointBounds.size(); ++joint) {
      const Bounds& box = source.jointBounds[joint];
      posed[piece].add(Bounds{box.min + morphed.min, box.max + morphed.max}.transformed(
          deformation.joints[joint]));
    }
    all.add(posed[piece]);
  }
  target.reach =
      target.displacement ? material.maxDisplacement.value_or(static_cast<float>(all.radius())) : 0;
  for (std::size_t piece = 0; piece < posed.size(); ++piece) {
    const dvec3 reach(target.reach);
    geometry_.setBounds(geometry, piece, {posed[piece].min - reach, posed[piece].max + reach});
  }
}

void Deformer::flush(double time) {
  JobList jobs;
  hasMotion_ = false;
  for (auto& [geometry, target] : targets_) {
    if (!target.isPosed && !target.hasMoved) continue;
    jobs.add(target, geometry_.pieces(geometry), *this);
    target.hasMoved = target.isPosed && !target.isNew;
    target.isPosed = target.isNew = false;
    hasMotion_ = hasMotion_ || target.hasMoved;
  }
  jobs.submit(*this, time);
}

}  // namespace weft::draw
