// Screen tiles, listed by bin. The lists' buffer starts with each bin's first and end position,
// and goes on with the tiles themselves. A tile is shaded by four workgroups.

const TILE_SIDE = 16u;
const ROWS_PER_GROUP = 4u;
// A dispatch may have 65,535 workgroups in each dimension.
const TILES_PER_LAYER = 32768u;

// That of the workgroup, so compilers can see that what it indexes is the same for all threads.
var<private> shadedTile: vec2u;

fn packTile(tile: vec2u) -> u32 {
  return tile.x | (tile.y << 16u);
}

fn unpackTile(bits: u32) -> vec2u {
  return vec2u(bits & 0xffffu, bits >> 16u);
}
