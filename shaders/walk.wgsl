// The twin of `src/grow/walk.rs`. One thread walks one node, a few words of directions a round.
//
// It keeps only which tiles are covered, which decides where the walk ends, and waymarks: its position at every so
// many words. `fill` retraces the path from all the waymarks at once to count the visits.

fn coverage_bit(tile: vec2<u32>) -> u32 {
    return 1u << ((tile.x % 4u) * 8u + tile.y % 8u);
}

fn is_covered(index: u32, tile: vec2<u32>) -> bool {
    return (scratch[coverage_word(index, tile / vec2(4u, 8u))] & coverage_bit(tile)) != 0u;
}

// Of these bits of three words in a row, those that are not covered yet.
fn uncovered(index: u32, block: vec2<u32>, bits: vec3<u32>) -> vec3<u32> {
    var fresh = bits;
    if bits.x != 0u { fresh.x &= ~scratch[coverage_word(index, block)]; }
    if bits.y != 0u { fresh.y &= ~scratch[coverage_word(index, block + vec2(1u, 0u))]; }
    if bits.z != 0u { fresh.z &= ~scratch[coverage_word(index, block + vec2(2u, 0u))]; }
    return fresh;
}

fn mark_covered(index: u32, block: vec2<u32>, bits: vec3<u32>) {
    if bits.x != 0u { scratch[coverage_word(index, block)] |= bits.x; }
    if bits.y != 0u { scratch[coverage_word(index, block + vec2(1u, 0u))] |= bits.y; }
    if bits.z != 0u { scratch[coverage_word(index, block + vec2(2u, 0u))] |= bits.z; }
}

// Counts the new tiles under a brush's bitmap, and covers them if they are fewer than `missing`.
fn cover_patch(index: u32, corner: vec2<u32>, columns: vec2<u32>, missing: u32) -> u32 {
    let east = (corner.x % 4u) * 8u;
    let south = corner.y % 8u;
    let placed = (vec3(columns, 0u) << vec3(east)) | (vec3(0u, columns) >> vec3(1u) >> vec3(31u - east));
    let upper_rows = vec3(((0xffu << south) & 0xffu) * 0x01010101u);
    let block = corner / vec2(4u, 8u);
    let upper = uncovered(index, block, (placed << vec3(south)) & upper_rows);
    let lower = uncovered(index, block + vec2(0u, 1u), (placed >> vec3(8u - south)) & ~upper_rows);
    let fresh = dot(countOneBits(upper | lower), vec3(1u));
    if fresh < missing {
        mark_covered(index, block, upper);
        mark_covered(index, block + vec2(0u, 1u), lower);
    }
    return fresh;
}

// The same, a tile at a time, for a brush that is too long for a bitmap.
fn cover_tiles(index: u32, at: vec2<u32>, brush: u32, length: u32, missing: u32) -> u32 {
    var fresh = 0u;
    for (var i = 0u; i < length; i++) {
        fresh += u32(!is_covered(index, brush_tile(at, brush, i)));
    }
    for (var i = 0u; i < length && fresh != 0u && fresh < missing; i++) {
        let tile = brush_tile(at, brush, i);
        scratch[coverage_word(index, tile / vec2(4u, 8u))] |= coverage_bit(tile);
    }
    return fresh;
}

// Stamps where the slot stands. A stamp that would complete the node is left to `cut_last_stamp`.
fn stamp(index: u32, slot: ptr<function, Slot>, layer: Layer, brush: u32) {
    let head = table[brush];
    let corner = offset_tile((*slot).at, head.z);
    let low = min((*slot).low, corner);
    let high = max((*slot).high, offset_tile((*slot).at, head.z >> 16u));
    if any(high - low >= vec2(batch.window)) {
        (*slot).state = GIVING_UP;
        return;
    }
    let missing = layer.tiles - (*slot).covered;
    var fresh: u32;
    if (head.x | head.y) != 0u {
        fresh = cover_patch(index, corner, head.xy, missing);
    } else {
        fresh = cover_tiles(index, (*slot).at, brush, head.w, missing);
    }
    if fresh >= missing {
        (*slot).state = FILLING;
        (*slot).last_tiles = 1u;
        return;
    }
    (*slot).low = low;
    (*slot).high = high;
    (*slot).covered += fresh;
    (*slot).stamps++;
    if (*slot).stamps == MAX_STAMPS || head.w == 1u {
        (*slot).state = FILLING;
    }
}

fn cut_last_stamp(index: u32, slot: ptr<function, Slot>, layer: Layer) {
    let brush = brush_at(layer, (*slot).at);
    for (var i = 0u; i < BRUSH_TILES && (*slot).covered < layer.tiles; i++) {
        let tile = brush_tile((*slot).at, brush, i);
        (*slot).covered += u32(!is_covered(index, tile));
        (*slot).low = min((*slot).low, tile);
        (*slot).high = max((*slot).high, tile);
        (*slot).last_tiles = i + 1u;
    }
}

// When the waymarks run out, every other one is dropped. So a walk of any length needs the same memory.
fn leave_waymark(index: u32, slot: ptr<function, Slot>, word: u32) {
    let first = waymarks_of(index);
    if (word >> (*slot).mark_shift) == WAYMARKS {
        for (var mark = 1u; mark < WAYMARKS / 2u; mark++) {
            scratch[first + mark] = scratch[first + 2u * mark];
        }
        (*slot).mark_shift++;
    }
    if (word & ((1u << (*slot).mark_shift) - 1u)) == 0u {
        scratch[first + (word >> (*slot).mark_shift)] = pack_tile((*slot).at);
    }
}

fn walk(index: u32, slot: ptr<function, Slot>, layer: Layer) {
    if (*slot).stamps == 0u {
        stamp(index, slot, layer, brush_at(layer, (*slot).at));
    }
    for (var turn = 0u; turn < batch.words_per_round && (*slot).state == WALKING; turn++) {
        leave_waymark(index, slot, (*slot).draws / DRAWS_PER_WORD);
        let word = random_word((*slot).walk_key, (*slot).draws / DRAWS_PER_WORD);
        for (var draw = 0u; draw < DRAWS_PER_WORD && (*slot).state == WALKING; draw++) {
            let next = step_from((*slot).at, word, draw);
            let brush = brush_at(layer, next);
            if brush != NO_GROUND {
                (*slot).at = next;
                stamp(index, slot, layer, brush);
            }
            // The draw that leads to a cut stamp is not retraced.
            (*slot).draws += u32((*slot).last_tiles == 0u);
        }
    }
    if (*slot).last_tiles != 0u {
        cut_last_stamp(index, slot, layer);
    }
}
