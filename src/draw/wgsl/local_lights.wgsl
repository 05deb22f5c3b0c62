// The light that a surface reflects from point and spot lights. It visits those on its tile's list,
// or else those in its cluster, or else all of them, for the same result.
#include "weft/brdf.wgsl"
#include "weft/clusters.wgsl"
#include "weft/depth.wgsl"
#include "weft/lights.wgsl"
#include "weft/shadows.wgsl"

fn localIncident(index: u32, fragment: Fragment) -> Incident {
  let light = incidentFrom(index, fragment.position + lightInfo.offset);
  return Incident(light.toLight, light.illuminance * localShadow(index, fragment));
}

fn localLight(index: u32, fragment: Fragment, brdf: Brdf) -> Reflected {
  let light = localIncident(index, fragment);
  return reflectLight(brdf, light.toLight, light.illuminance);
}

// `count`, in a form that no compiler sees to be uniform. Given a uniform loop bound that removes
// much of a shader, lavapipe compiles a copy at each dispatch, and never frees it.
fn loopBound(count: u32, fragment: Fragment) -> u32 {
  return count + (fragment.pixel.x >> 31u);
}

#if has(lightMasks)
var<storage> lightMasks: array<u32>;

fn sharedBits(bands: vec3u, word: u32) -> u32 {
  return lightMasks[bands.x + word] & lightMasks[bands.y + word] & lightMasks[bands.z + word];
}

fn nearbyLights(fragment: Fragment, brdf: Brdf) -> Reflected {
  var sum: Reflected;
  let bands = bandsAt(fragment.pixel, distanceAlongView(fragment.position));
  for (var summary = 0u; summary < loopBound(lightClusters.summaryWords, fragment); summary++) {
    for (var words = sharedBits(bands, summary); words != 0u; words &= words - 1u) {
      let word = 32u * summary + firstTrailingBit(words);
      let first = lightInfo.directionalCount + 32u * word;
      var bits = sharedBits(bands, lightClusters.summaryWords + word);
      for (; bits != 0u; bits &= bits - 1u) {
        sum += localLight(first + firstTrailingBit(bits), fragment, brdf);
      }
    }
  }
  return sum;
}
#else
fn nearbyLights(fragment: Fragment, brdf: Brdf) -> Reflected {
  var sum: Reflected;
  let end = loopBound(lightInfo.count, fragment);
  for (var index = lightInfo.directionalCount; index < end; index++) {
    sum += localLight(index, fragment, brdf);
  }
  return sum;
}
#endif

#if has(tileLights) && FROM_VISIBILITY
var<storage> tileLights: array<u32>;

// It takes two at a time, because each is one long chain of results that wait for each other.
fn listedLights(list: u32, fragment: Fragment, brdf: Brdf) -> Reflected {
  var sum: Reflected;
  let count = tileLights[list];
  var done = 0u;
  loop {
    let pair = tileLights[list + 1u + done / 2u];
    let a = localIncident(pair & 0xffffu, fragment);
    let b = localIncident(pair >> 16u, fragment);
    done += 2u;
    sum += reflectLight(brdf, a.toLight, a.illuminance) +
      reflectLight(brdf, b.toLight, b.illuminance * f32(done <= count));
    continuing {
      break if done >= count;
    }
  }
  return sum;
}
#endif

fn localLights(fragment: Fragment, brdf: Brdf) -> Reflected {
  var isLit = lightInfo.directionalCount < loopBound(lightInfo.count, fragment);
#if has(tileLights) && FROM_VISIBILITY
  let list = listOf(shadedTile);
  isLit = tileLights[list] != 0u;
  if (isLit && tileLights[list] != NO_LIST) {
    return listedLights(list, fragment, brdf);
  }
#endif
  if (isLit) {
    return nearbyLights(fragment, brdf);
  }
  return Reflected();
}
