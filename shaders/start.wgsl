// The twin of `src/grow/start.rs`, as far as the draws go. If they all miss, the CPU takes the job over.

fn is_legal_start(tile: vec2<u32>, layer: Layer, first: u32, placed: u32) -> bool {
    let row_words = (layer.size.x / 64u + 1u) * 2u;
    var legal = ((words[layer.starts + tile.y * row_words + tile.x / 32u] >> (tile.x % 32u)) & 1u) != 0u;
    for (var node = first; legal && node < first + placed; node++) {
        let gap = max(tile, unpack_tile(nodes[node].low)) - min(tile, unpack_tile(nodes[node].high));
        legal = dot(gap, gap) >= layer.spacing * layer.spacing;
    }
    return legal;
}

// Readies the slot to walk its next node, or frees it.
fn place(slot: ptr<function, Slot>, layer: Layer) {
    let job = (*slot).job;
    let serial = (*slot).serial;
    let random = streams(add_wide(batch.first_seed, vec2(job % batch.seeds, 0u)), layer, serial);
    let first = first_node(job, layer);
    (*slot).state = IDLE;
    for (var draw = 0u; draw < START_DRAWS && serial < layer.nodes; draw++) {
        let x = random_below(random.start, 2u * draw, layer.size.x);
        let tile = vec2(x, random_below(random.start, 2u * draw + 1u, layer.size.y));
        if is_legal_start(tile, layer, first, serial) {
            let start = pack_tile(tile);
            *slot = Slot(tile, tile, tile, random.walk, random.jitter, WALKING, job, serial, start, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u);
            return;
        }
    }
}
