// Screen tiles, listed by bin. The lists' buffer starts with each bin's first and end position,
// and goes on with the tiles themselves. A tile is shaded by four workgroups.

const TILE_SIDE = 16u;
// A dispatch may have 65,535 workgroups in each dimension.
const TILES_PER_LAYER = 32768u;

fn packTile(tile: vec2u) -> u32 {
  return tile.x | (tile.y << 16u);
}

fn unpackTile(bits: u32) -> vec2u {
  return vec2u(bits & 0xffffu, bits >> 16u);
}
