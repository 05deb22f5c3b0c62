#include <weft/scene/material.hpp>

namespace weft {

std::array<MapUse, materialMapCount> mapsOf(const Material& material) {
  // Alpha is never encoded, so a map that uses it alone is sRGB like the one that it is packed
  // with.
  return {{
      {"baseColorMap", material.baseColorMap, true},
      {"metallicRoughnessMap", material.metallicRoughnessMap, false},
      {"normalMap", material.normalMap, false},
      {"occlusionMap", material.occlusionMap, false},
      {"emissiveMap", material.emissiveMap, true},
      {"specularMap", material.specularMap, false},
      {"specularColorMap", material.specularColorMap, true},
      {"glossinessMap", material.glossinessMap, true},
      {"clearcoatMap", material.clearcoat.map, false},
      {"clearcoatRoughnessMap", material.clearcoat.roughnessMap, false},
      {"clearcoatNormalMap", material.clearcoat.normalMap, false},
      {"sheenColorMap", material.sheen.colorMap, true},
      {"sheenRoughnessMap", material.sheen.roughnessMap, true},
      {"transmissionMap", material.transmission.map, false},
      {"thicknessMap", material.transmission.thicknessMap, false},
      {"iridescenceMap", material.iridescence.map, false},
      {"iridescenceThicknessMap", material.iridescence.thicknessMap, false},
      {"anisotropyMap", material.anisotropy.map, false},
  }};
}

}  // namespace weft
