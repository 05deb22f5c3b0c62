#include "geometry_store.hpp"

#include <bit>
#include <cstring>
#include <glm/common.hpp>
#include <glm/packing.hpp>

#include "corner_indices.hpp"
#include "surface_topology.hpp"

namespace weft::draw {
namespace {

struct Vertex {
  vec3 position;
  std::uint32_t normal;
};

std::uint32_t packDirection(vec3 direction) {
  const vec3 size = glm::abs(direction);
  const float length = size.x + size.y + size.z;
  if (!(length > 0) || !std::isfinite(length)) return 0;
  vec2 point = vec2(direction) / length;
  if (direction.z < 0) {
    point = vec2(std::copysign(1 - std::abs(point.y), point.x),
                 std::copysign(1 - std::abs(point.x), point.y));
  }
  return glm::packSnorm2x16(point);
}

std::uint32_t flagsOf(const Geometry& geometry) {
  const auto when = [](bool condition, std::uint32_t bits) { return condition ? bits : 0; };
  const std::uint32_t pairs = when(!geometry.uvs[0].empty(), flag::uv0) |
                              when(!geometry.uvs[1].empty(), flag::uv1) |
                              when(!geometry.colors.empty(), flag::color);
  const bool tangents = !geometry.tangents.empty() && !geometry.normals.empty();
  const auto stride = static_cast<std::uint32_t>(2 * std::popcount(pairs)) + when(tangents, 1);
  const bool surface = geometry.topology == Topology::Triangles;
  return pairs | when(tangents, flag::tangent) | (stride << flag::strideShift) |
         when(geometry.normals.empty(), surface ? flag::flat : flag::unlit);
}

std::uint32_t* packAttributes(const Geometry& geometry, std::uint32_t flags, std::uint32_t vertex,
                              std::uint32_t* words) {
  for (const std::vector<vec2>& uvs : geometry.uvs) {
    if (uvs.empty()) continue;
    std::memcpy(words, &uvs[vertex], sizeof(vec2));
    words += 2;
  }
  if ((flags & flag::color) != 0) {
    const vec4 color = geometry.colors[vertex];
    *words++ = glm::packUnorm2x16({color.r, color.g});
    *words++ = glm::packUnorm2x16({color.b, color.a});
  }
  if ((flags & flag::tangent) != 0) {
    // The lowest bit carries the handedness.
    const vec4 tangent = geometry.tangents[vertex];
    *words++ = (packDirection(tangent) & ~1U) | (tangent.w < 0 ? 1U : 0U);
  }
  return words;
}

/// A deformed mesh has none, since their errors would not hold once it bends.
bool getsDetailLevels(const Piece& piece, bool deformed) {
  constexpr std::uint32_t fewestTriangles = 64;
  // Where each face has vertices of its own, no edge can collapse.
  const bool sharesVertices =
      2 * piece.vertexCount < piece.indexCount || (piece.flags & flag::flat) != 0;
  return !deformed && piece.topology == Topology::Triangles &&
         piece.indexCount >= 3 * fewestTriangles && sharesVertices;
}

/// Small meshes are the ones that come in crowds, and a large one would take long to check.
bool isKnownSolid(const Geometry& geometry, const GeometryPart& part) {
  constexpr std::size_t mostTriangles = 1024;
  return geometry.topology == Topology::Triangles && part.indices.size() <= 3 * mostTriangles &&
         enclosesSolids(geometry, part);
}

}  // namespace

Page::Page(const Device& device)
    : vertexSpace(static_cast<std::uint32_t>(maxSceneBuffer(device) / sizeof(Vertex))),
      wordSpace(static_cast<std::uint32_t>(maxSceneBuffer(device) / sizeof(std::uint32_t))),
      vertices(device, "vertices", Usage::Storage | Usage::Vertex),
      words(device, "indices and attributes", Usage::Storage | Usage::Index),
      corners(device, "corner indices", Usage::Index) {}

void Page::bind(Commands& commands) const {
  commands.bind("pageVertices", vertices.buffer());
  commands.bind("pageWords", words.buffer());
}

std::uint32_t GeometryStore::acquire(const std::shared_ptr<const Geometry>& geometry,
                                     std::optional<std::uint32_t> tangentUvSet, bool deformed) {
  if ((flagsOf(*geometry) & flag::tangent) != 0 || geometry->topology != Topology::Triangles) {
    tangentUvSet.reset();
  }
  const Variant variant{geometry.get(), tangentUvSet};
  return stored_.acquire({variant, deformed ? ++deformedCount_ : 0}, [&] {
    Stored stored{.source = geometry,
                  .uploaded = tangentUvSet ? withTangents_[variant].lock() : geometry};
    if (!stored.uploaded) {
      stored.uploaded =
          std::make_shared<const Geometry>(withTangents(*geometry, tangentUvSet.value_or(0)));
      withTangents_[variant] = stored.uploaded;
    }
    split(stored, tangentUvSet ? flag::generatedTangent : 0, deformed);
    if (!deformed) stored.uploaded = nullptr;
    return stored;
  });
}

void GeometryStore::release(std::uint32_t index) {
  stored_.release(index, [&](const Stored& stored) {
    for (const Piece& piece : stored.pieces) {
      pages_[piece.page].vertexSpace.free(piece.vertices);
      pages_[piece.page].wordSpace.free(piece.words);
    }
    builder_.noteRemoval();
  });
}

void GeometryStore::flush() {
  withTangents_.clear();
  builder_.endInstant();
  for (Page& page : pages_) {
    page.vertices.flush();
    page.words.flush(page.wordSpace.end() * sizeof(std::uint32_t));
    if (hasCorners()) page.corners.flush(page.wordSpace.end() * sizeof(std::uint32_t));
  }
}

void GeometryStore::makeDetailLevels(bool waits) {
  for (const DetailBuilder::Job& job : builder_.advance(waits)) {
    const std::shared_ptr<DetailLevels> levels = job.levels.lock();
    if (!levels || job.coarser.empty()) continue;
    levels->insert(levels->end(), job.coarser.begin(), job.coarser.end());
    Page& page = pages_[job.page];
    const std::size_t count = job.indices.size();
    const auto indices = page.words.stage<std::uint32_t>(job.firstWord, count);
    std::ranges::copy(job.indices, indices.begin());
    if (hasCorners()) {
      writeCornerIndices(indices, job.indexCount,
                         page.corners.stage<std::uint32_t>(job.firstWord, count));
    }
    ++detailRevision_;
  }
}

void GeometryStore::split(Stored& stored, std::uint32_t flags, bool deformed) {
  const Geometry& geometry = *stored.uploaded;
  for (std::size_t index = 0; index < GeometryPart::countIn(geometry); ++index) {
    GeometryPart part = GeometryPart::of(geometry, index);
    const Piece& piece =
        stored.pieces.emplace_back(place(geometry, part, flags | flagsOf(geometry), deformed));
    if (deformed) stored.pieceVertices.push_back(std::move(part.vertices));
    if (getsDetailLevels(piece, deformed)) {
      builder_.add({stored.uploaded, index, piece.indexCount, piece.levels, piece.page,
                    piece.firstIndex + piece.indexCount});
    }
  }
}

Piece GeometryStore::place(const Geometry& geometry, const GeometryPart& part, std::uint32_t flags,
                           bool deformed) {
  const auto vertexCount = static_cast<std::uint32_t>(part.vertices.size());
  const auto indexCount = static_cast<std::uint32_t>(part.indices.size());
  const std::uint32_t vertexSlots = deformed ? 2 * vertexCount : vertexCount;
  Piece piece{.vertexCount = vertexCount,
              .indexCount = indexCount,
              .flags = flags,
              .topology = geometry.topology,
              .isSolid = !deformed && isKnownSolid(geometry, part),
              .levels = std::make_shared<DetailLevels>(1, DetailLevel{0, indexCount})};
  const std::uint32_t attributeWords = vertexCount * (flags >> flag::strideShift);
  const std::uint32_t room = getsDetailLevels(piece, deformed) ? indexCount : 0;
  const std::uint32_t wordCount = attributeWords + indexCount + room;
  for (;; ++piece.page) {
    if (piece.page == pages_.size()) pages_.emplace_back(device_);
    const Page& candidate = pages_[piece.page];
    if (candidate.vertexSpace.canAllocate(vertexSlots) &&
        candidate.wordSpace.canAllocate(wordCount))
      break;
  }
  Page& page = pages_[piece.page];
  piece.vertices = page.vertexSpace.allocate(vertexSlots);
  piece.words = page.wordSpace.allocate(wordCount);
  piece.firstIndex = piece.words.first + attributeWords;
  triangleBits_ =
      std::max<std::uint32_t>(triangleBits_, std::bit_width((indexCount + room - 1) / 3));

  // Writing over a small room is cheaper than starting another write after it.
  constexpr std::uint32_t smallRoom = 16384;
  const std::uint32_t written = room > smallRoom ? wordCount - room : wordCount;
  Vertex* packed = page.vertices.stage<Vertex>(piece.vertices.first, vertexSlots).data();
  std::uint32_t* words = page.words.stage<std::uint32_t>(piece.words.first, written).data();
  std::ranges::copy(part.indices, words + attributeWords);
  if (hasCorners() && piece.topology == Topology::Triangles) {
    const auto corners = page.corners.stage<std::uint32_t>(piece.words.first, written);
    writeCornerIndices({words + attributeWords, indexCount}, 0, corners.subspan(attributeWords));
  }
  for (const std::uint32_t vertex : part.vertices) {
    const vec3 position = geometry.positions[vertex];
    *packed++ = {position, geometry.normals.empty() ? 0 : packDirection(geometry.normals[vertex])};
    words = packAttributes(geometry, flags, vertex, words);
    piece.bounds.add(dvec3(position));
  }
  return piece;
}

}  // namespace weft::draw
