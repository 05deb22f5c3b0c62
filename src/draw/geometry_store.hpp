#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <weft/gpu/commands.hpp>
#include <weft/scene/bounds.hpp>
#include <weft/scene/geometry.hpp>

#include "detail_builder.hpp"
#include "geometry_part.hpp"
#include "growing_buffer.hpp"
#include "range_allocator.hpp"
#include "shared_table.hpp"

namespace weft::draw {

/// A draw record's flags, as in weft/scene.wgsl. The first four say which attributes a vertex has.
namespace flag {
inline constexpr std::uint32_t uv0 = 1;
inline constexpr std::uint32_t uv1 = 2;
inline constexpr std::uint32_t color = 4;
inline constexpr std::uint32_t tangent = 8;
inline constexpr std::uint32_t generatedTangent = 16;
inline constexpr std::uint32_t flat = 32;
inline constexpr std::uint32_t unlit = 64;
inline constexpr std::uint32_t mirrored = 128;
inline constexpr std::uint32_t strideShift = 8;
}  // namespace flag

/// A geometry, or part of a very large one, in a page.
struct Piece {
  std::uint32_t page = 0;
  Range vertices;  ///< Twice `vertexCount` if it is deformed: the current, and then the previous.
  std::uint32_t vertexCount = 0;
  /// The attributes of each vertex, the indices, and perhaps room for as many of detail levels.
  Range words;
  std::uint32_t firstIndex = 0;
  std::uint32_t indexCount = 0;
  std::uint32_t flags = 0;
  Topology topology = Topology::Triangles;
  bool isSolid = false;  ///< See `enclosesSolids`.
  Bounds bounds;
  std::shared_ptr<DetailLevels> levels;  ///< Copies of the piece see them arrive.
};

/// Two buffers that many geometries share. Positions and normals stand apart from the other
/// attributes, so that depth passes fetch 16 bytes for a vertex.
struct Page {
  explicit Page(const Device& device);

  RangeAllocator vertexSpace;
  RangeAllocator wordSpace;
  GrowingBuffer vertices;
  GrowingBuffer words;
  GrowingBuffer corners;  ///< At the same places as the indices, if the store `hasCorners`.

  void bind(Commands& commands) const;
};

class GeometryStore {
 public:
  struct Stored {
    std::shared_ptr<const Geometry> source;  ///< Held, so that its address stays its own.
    std::vector<Piece> pieces;
    // Only if it is deformed: the source or its twin with tangents, and each piece's part of that.
    std::shared_ptr<const Geometry> uploaded;
    std::vector<std::vector<std::uint32_t>> pieceVertices;
  };

  explicit GeometryStore(Device device) : device_(std::move(device)) {}

  /// `tangentUvSet` asks for tangents, which are generated from that set if the geometry has none.
  /// Equal geometry is stored once, unless it is to be `deformed`.
  std::uint32_t acquire(const std::shared_ptr<const Geometry>& geometry,
                        std::optional<std::uint32_t> tangentUvSet, bool deformed);
  void release(std::uint32_t index);
  void setBounds(std::uint32_t index, std::size_t piece, const Bounds& bounds) {
    stored_[index].pieces[piece].bounds = bounds;
  }
  void flush();
  /// Goes on making detail levels, and takes in those that are ready, or all if it `waits`.
  void makeDetailLevels(bool waits);
  /// Changes when any arrive.
  [[nodiscard]] std::uint64_t detailRevision() const { return detailRevision_; }

  [[nodiscard]] const Stored& stored(std::uint32_t index) const { return stored_[index]; }
  [[nodiscard]] std::span<const Piece> pieces(std::uint32_t index) const {
    return stored_[index].pieces;
  }
  [[nodiscard]] const Page& page(std::uint32_t index) const { return pages_[index]; }
  /// Whether triangles also have corner indices, which make a primitive index needless. Lavapipe
  /// spends more on that index than on all else that it does before rasterising.
  [[nodiscard]] bool hasCorners() const { return device_.adapter().software; }
  /// Enough to number the triangles of any piece.
  [[nodiscard]] std::uint32_t triangleBits() const { return triangleBits_; }

 private:
  using Variant = std::pair<const Geometry*, std::optional<std::uint32_t>>;

  void split(Stored& stored, std::uint32_t flags, bool deformed);
  Piece place(const Geometry& geometry, const GeometryPart& part, std::uint32_t flags,
              bool deformed);

  Device device_;
  std::deque<Page> pages_;
  SharedTable<std::pair<Variant, std::uint64_t>, Stored> stored_;
  /// Until the next flush, so that a crowd of one character generates its tangents once.
  std::map<Variant, std::weak_ptr<const Geometry>> withTangents_;
  std::uint64_t deformedCount_ = 0;
  std::uint32_t triangleBits_ = 0;
  DetailBuilder builder_;
  std::uint64_t detailRevision_ = 0;
};

}  // namespace weft::draw
