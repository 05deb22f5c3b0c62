// Copies an image of any format, keeping each value's bits.

#if VOLUME
var source: texture_3d<$TEXEL>;
var<uniform> slice: u32;
#else
var source: texture_2d<$TEXEL>;
#endif
var bits: texture_storage_2d<$format(bits), write>;

@compute @workgroup_size(16, 8)
fn copyBits(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= textureDimensions(bits))) {
    return;
  }
#if VOLUME
  let texel = vec3u(id.xy, min(slice, textureDimensions(source).z - 1u));
#else
  let texel = id.xy;
#endif
  textureStore(bits, id.xy, bitcast<vec4u>(textureLoad(source, texel, 0)));
}
