#pragma once

#include "deviation.hpp"

namespace weft::draw {

/// Removes a mesh's vertices by collapsing edges onto their other ends. Each removed vertex stays
/// tied to a triangle, and no collapse may take one too far from that, so the error is a measured
/// bound and not an estimate (after Ciampalini et al. 1997, "Multiresolution Decimation Based on
/// Global Error"). Open borders stay, so no crack opens between neighbouring meshes.
class Simplifier {
 public:
  Simplifier(const Geometry& geometry, const GeometryPart& part);

  /// Allows a somewhat larger error, and removes what it then can. False if nothing more can go.
  bool coarsen();

  [[nodiscard]] std::size_t triangleCount() const { return triangleCount_; }
  [[nodiscard]] std::vector<std::uint32_t> indices() const;
  /// The largest Deviation so far, in the mesh's units.
  [[nodiscard]] float error() const { return static_cast<float>(error_ * deviation_.scale()); }

 private:
  static constexpr std::uint32_t none = ~0U;

  /// The vertices at one position, of which there are several on a seam or a hard edge.
  struct Site {
    std::uint32_t firstCorner = none;
    float leastError = 0;  ///< Of collapsing it, until its neighbourhood changes.
    bool isOnSheet = false;
  };

  /// One of the triangles around the site that is being removed.
  struct Blade {
    std::uint32_t corner = 0;  ///< At that site.
    uvec3 vertices{0};         ///< Starting there.
    vec3 normal{0};
    // Once the site has moved:
    std::uint32_t movedVertex = none;  ///< None if the triangle vanishes.
    vec3 towardSecond{0};              ///< The gradients of the other two corners' weights.
    vec3 towardThird{0};

    [[nodiscard]] uvec3 moved() const { return {movedVertex, vertices.y, vertices.z}; }
  };

  struct Match {
    const Blade* blade = nullptr;
    vec3 weights{0};
  };

  void markSheets();
  [[nodiscard]] bool gatherFan(std::uint32_t site);
  void remove(std::uint32_t site);
  [[nodiscard]] bool moveFan(std::uint32_t target);
  [[nodiscard]] Match match(const vec3& point, std::uint32_t side) const;
  [[nodiscard]] float measureFan(float distanceFactor);
  void commitFan(std::uint32_t site, std::uint32_t target);

  Deviation deviation_;
  std::vector<std::uint32_t> indices_;  ///< A vanished triangle's are none.
  std::vector<std::uint32_t> siteOf_;   ///< For each vertex.
  std::vector<Site> sites_;
  std::vector<std::uint32_t> nextCorner_;  ///< Of the same site.
  std::vector<std::uint32_t> firstTied_;   ///< For each triangle, a removed vertex.
  std::vector<std::uint32_t> nextTied_;    ///< Of the same triangle.
  std::size_t triangleCount_ = 0;
  float allowed_ = 0;
  float error_ = 0;
  // Scratch space for one site.
  std::vector<Blade> fan_;
  std::vector<std::pair<float, std::uint32_t>> targets_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> ties_;  ///< Vertex, triangle.
};

}  // namespace weft::draw
