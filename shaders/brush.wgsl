// Reads the ground and its brushes, which `src/gpu/tables.rs` lays out.
//
// A block of 8 x 4 tiles is one entry of `table`: a bit for each tile that is ground, a bit for each that is rough,
// and where in `words` the brushes of the rough ones are listed. A brush is three entries. The first has its 8 x 8
// bitmap (0 if it is too long for one), its two corners and its length; the others have its offsets. The open brush
// comes first. Corners and offsets are a byte an axis, raised by OFFSET_BIAS.

const NO_GROUND = 0xffffffffu;

// Where in `table` the tile's brush is, or NO_GROUND.
fn brush_at(layer: Layer, tile: vec2<u32>) -> u32 {
    if any(tile >= layer.size) {
        return NO_GROUND;
    }
    let block = table[layer.blocks + (tile.y / 4u) * ((layer.size.x + 7u) / 8u) + tile.x / 8u];
    let bit = 1u << ((tile.y % 4u) * 8u + tile.x % 8u);
    if (block.y & bit) != 0u {
        return words[block.z + countOneBits(block.y & (bit - 1u))];
    }
    return select(NO_GROUND, 0u, (block.x & bit) != 0u);
}

// The tile at the offset in the low 16 bits of `packed`.
fn offset_tile(tile: vec2<u32>, packed: u32) -> vec2<u32> {
    return tile + (vec2(packed, packed >> 8u) & vec2(0xffu)) - OFFSET_BIAS;
}

fn brush_tile(tile: vec2<u32>, brush: u32, index: u32) -> vec2<u32> {
    return offset_tile(tile, table[brush + 1u + index / 8u][index / 2u % 4u] >> (index % 2u * 16u));
}

// The neighbour that a word's draw leads to.
fn step_from(tile: vec2<u32>, word: u32, draw: u32) -> vec2<u32> {
    let shift = ((word >> (3u * draw)) & 7u) * 4u;
    return tile + (vec2(AROUND >> shift, AROUND >> (shift + 2u)) & vec2(3u)) - 1u;
}
