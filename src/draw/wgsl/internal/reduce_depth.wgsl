struct Reduction {
  // Of the square of finer texels under each coarser one.
  side: u32,
  keepsNearest: u32,
}

var finer: texture_2d<f32>;
var coarser: texture_storage_2d<r32float, write>;
var<uniform> reduction: Reduction;

@compute @workgroup_size(8, 8)
fn reduceDepth(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= textureDimensions(coarser))) {
    return;
  }
  let size = textureDimensions(finer);
  let first = min(id.xy * reduction.side, size - 1u);
  let end = min((id.xy + 1u) * reduction.side, size);
  var farthest = 1.0;
  var nearest = 0.0;
  for (var y = first.y; y < end.y; y++) {
    for (var x = first.x; x < end.x; x++) {
      let depth = textureLoad(finer, vec2u(x, y), 0).r;
      farthest = min(farthest, depth);
      nearest = max(nearest, depth);
    }
  }
  textureStore(coarser, id.xy, vec4f(select(farthest, nearest, reduction.keepsNearest != 0u)));
}
