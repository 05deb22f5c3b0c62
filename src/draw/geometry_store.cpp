#include "geometry_store.hpp"

#include <bit>
#include <cstring>
#include <glm/common.hpp>
#include <glm/packing.hpp>

namespace weft::draw {
namespace {

struct Vertex {
  vec3 position;
  std::uint32_t normal;
};

/// With all attributes and no shared vertex, this many still fit the smallest binding, 128 MiB.
constexpr std::uint32_t maxPiecePrimitives = 1U << 20U;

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

}  // namespace

Page::Page(const Device& device)
    : vertexSpace(static_cast<std::uint32_t>(maxSceneBuffer(device) / sizeof(Vertex))),
      wordSpace(static_cast<std::uint32_t>(maxSceneBuffer(device) / sizeof(std::uint32_t))),
      vertices(device, "vertices", Usage::Storage | Usage::Vertex),
      words(device, "indices and attributes", Usage::Storage | Usage::Index) {}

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
  });
}

void GeometryStore::flush() {
  withTangents_.clear();
  for (Page& page : pages_) {
    page.vertices.flush();
    page.words.flush();
  }
}

void GeometryStore::split(Stored& stored, std::uint32_t flags, bool deformed) {
  const Geometry& geometry = *stored.uploaded;
  constexpr std::uint32_t unused = ~0U;
  const std::size_t corners = geometry.cornerCount();
  const std::size_t pieceCorners =
      std::size_t{maxPiecePrimitives} * (3 - static_cast<std::size_t>(geometry.topology));
  std::vector<std::uint32_t> renumbered(geometry.positions.size(), unused);
  std::vector<std::uint32_t> vertices;
  std::vector<std::uint32_t> indices;
  // Vertices are renumbered in order of first use, which drops unused ones and helps the cache.
  for (std::size_t first = 0; first < corners; first += pieceCorners) {
    indices.resize(std::min(pieceCorners, corners - first));
    for (std::size_t corner = 0; corner < indices.size(); ++corner) {
      const std::uint32_t vertex = geometry.vertexAt(first + corner);
      if (renumbered[vertex] == unused) {
        renumbered[vertex] = static_cast<std::uint32_t>(vertices.size());
        vertices.push_back(vertex);
      }
      indices[corner] = renumbered[vertex];
    }
    stored.pieces.push_back(
        place(geometry, flags | flagsOf(geometry), deformed, vertices, indices));
    if (deformed) stored.pieceVertices.push_back(vertices);
    for (const std::uint32_t vertex : vertices) renumbered[vertex] = unused;
    vertices.clear();
  }
}

Piece GeometryStore::place(const Geometry& geometry, std::uint32_t flags, bool deformed,
                           std::span<const std::uint32_t> vertices,
                           std::span<const std::uint32_t> indices) {
  const auto vertexCount = static_cast<std::uint32_t>(vertices.size());
  const std::uint32_t vertexSlots = deformed ? 2 * vertexCount : vertexCount;
  Piece piece{.vertexCount = vertexCount,
              .indexCount = static_cast<std::uint32_t>(indices.size()),
              .flags = flags,
              .topology = geometry.topology};
  const std::uint32_t wordCount = piece.indexCount + vertexCount * (flags >> flag::strideShift);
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
  triangleBits_ = std::max<std::uint32_t>(triangleBits_, std::bit_width(piece.indexCount / 3));

  Vertex* packed = page.vertices.stage<Vertex>(piece.vertices.first, vertexSlots).data();
  std::uint32_t* words = page.words.stage<std::uint32_t>(piece.words.first, wordCount).data();
  words = std::ranges::copy(indices, words).out;
  for (const std::uint32_t vertex : vertices) {
    const vec3 position = geometry.positions[vertex];
    *packed++ = {position, geometry.normals.empty() ? 0 : packDirection(geometry.normals[vertex])};
    words = packAttributes(geometry, flags, vertex, words);
    piece.bounds.add(dvec3(position));
  }
  return piece;
}

}  // namespace weft::draw
