#pragma once

#include <map>
#include <weft/scene/deformation.hpp>

#include "geometry_store.hpp"
#include "material_store.hpp"

namespace weft::draw {

/// Morphs, skins and displaces vertices in compute, into pieces that their nodes have to
/// themselves. Every later pass draws those like any other.
class Deformer {
 public:
  Deformer(const Device& device, GeometryStore& geometry);

  /// Takes charge of a geometry that was acquired with an owner.
  void add(std::uint32_t geometry, const Deformation& deformation);
  /// Does nothing for any other.
  void remove(std::uint32_t geometry);

  /// Bends it in this instant, and gives its pieces their new bounds. After a jump, its previous
  /// vertices are the new ones.
  void pose(std::uint32_t geometry, const Deformation& deformation, const Material& material,
            const MaterialState& state, bool jumps);
  /// Submits this instant's work, which also lets whatever has stopped catch up with itself.
  void flush(double time);
  [[nodiscard]] bool hasMotion() const { return hasMotion_; }

 private:
  /// A piece at rest, which all the nodes that show it share.
  struct Source {
    std::shared_ptr<const Geometry> geometry;
    Range words;
    std::uint32_t influences = 0;  ///< For each vertex.
    std::uint32_t morphFloats = 0;
    std::vector<Bounds> jointBounds;  ///< Around the vertices that each joint moves.
    std::vector<Bounds> morphBounds;
  };

  struct Target {
    std::vector<std::uint32_t> sources;  ///< For each piece.
    Deformation deformation;
    std::shared_ptr<const MaterialVariant> displacement;
    MaterialParameters parameters{};
    float reach = 0;
    bool isNew = true;
    bool isPosed = false;
    bool hasMoved = false;
  };

  class JobList;

  Source pack(const GeometryStore::Stored& stored, std::size_t piece,
              const Deformation& deformation);

  Device device_;
  GeometryStore& geometry_;
  SharedTable<std::tuple<const Geometry*, std::size_t, std::size_t>, Source> sources_;
  RangeAllocator sourceSpace_;
  GrowingBuffer sourceWords_;
  GrowingBuffer jobWords_;
  std::map<std::uint32_t, Target> targets_;
  bool hasMotion_ = false;
};

}  // namespace weft::draw
