// The twin of `src/grow/fill.rs`. One workgroup counts a node's visits and turns them into ore.
//
// The counts live in workgroup memory, two to a word. A box with more tiles than fit is done in bands, one a round:
// first all the bands to find the peak, then all of them again to fill.

const BAND_TILES = 8000u;

var<workgroup> counts: array<atomic<u32>, BAND_TILES / 2u>;
var<workgroup> band_peak: atomic<u32>;
var<workgroup> band_visits: atomic<u32>;
var<workgroup> band_tiles: atomic<u32>;
var<workgroup> band_total: atomic<u32>;
var<workgroup> band_richest: atomic<u32>;
var<workgroup> first_amount: u32;

// `tiles` tiles of a box, in row order from its tile number `first`.
struct Band {
    low: vec2<u32>,
    width: u32,
    first: u32,
    tiles: u32,
}

fn count_tile(band: Band, tile: vec2<u32>) {
    let cell = (tile.y - band.low.y) * band.width + tile.x - band.low.x - band.first;
    if cell < band.tiles {
        atomicAdd(&counts[cell / 2u], 1u << (cell % 2u * 16u));
    }
}

fn count_pair(band: Band, at: vec2<u32>, offsets: u32, index: u32, length: u32) {
    if index < length { count_tile(band, offset_tile(at, offsets)); }
    if index + 1u < length { count_tile(band, offset_tile(at, offsets >> 16u)); }
}

fn count_stamp(band: Band, at: vec2<u32>, brush: u32, length: u32) {
    let early = table[brush + 1u];
    let late = table[brush + 2u];
    count_pair(band, at, early.x, 0u, length);
    count_pair(band, at, early.y, 2u, length);
    count_pair(band, at, early.z, 4u, length);
    count_pair(band, at, early.w, 6u, length);
    count_pair(band, at, late.x, 8u, length);
    count_pair(band, at, late.y, 10u, length);
    count_pair(band, at, late.z, 12u, length);
    count_pair(band, at, late.w, 14u, length);
}

// Counts this thread's share of the stamps. Every brush of a walk has `length` tiles.
fn retrace(thread: u32, index: u32, slot: Slot, layer: Layer, band: Band, length: u32) {
    if thread >= FILL_THREADS - 2u {
        let is_last = thread == FILL_THREADS - 1u;
        let at = select(unpack_tile(slot.start), slot.at, is_last);
        count_stamp(band, at, brush_at(layer, at), select(min(slot.stamps, 1u) * length, slot.last_tiles, is_last));
    }
    let stretch = DRAWS_PER_WORD << slot.mark_shift;
    for (var mark = thread; mark * stretch < slot.draws; mark += FILL_THREADS) {
        var at = unpack_tile(scratch[waymarks_of(index) + mark]);
        let end = min((mark + 1u) * stretch, slot.draws);
        for (var first = mark * stretch; first < end; first += DRAWS_PER_WORD) {
            let word = random_word(slot.walk_key, first / DRAWS_PER_WORD);
            for (var draw = 0u; draw < min(DRAWS_PER_WORD, end - first); draw++) {
                let next = step_from(at, word, draw);
                let brush = brush_at(layer, next);
                if brush != NO_GROUND {
                    at = next;
                    count_stamp(band, at, brush, length);
                }
            }
        }
    }
}

fn clear_coverage(thread: u32, index: u32, slot: Slot) {
    let first = slot.low / vec2(4u, 8u);
    let blocks = min(slot.high / vec2(4u, 8u) - first + 1u, batch.window / vec2(4u, 8u));
    for (var block = thread; block < blocks.x * blocks.y; block += FILL_THREADS) {
        scratch[coverage_word(index, first + vec2(block % blocks.x, block / blocks.x))] = 0u;
    }
}

struct Line {
    floor: u32,
    slope: u32,
    shift: u32,
}

fn line_of(layer: Layer, covered: u32, peak: u32, sum: u32) -> Line {
    let numerator = normalise_wide(multiply_wide(layer.total, peak));
    let weights = add_wide(multiply_wide(layer.threshold, peak * covered), multiply_wide(~layer.threshold, sum));
    let denominator = normalise_wide(weights);
    let quotient = divide_wide(numerator.x >> 2u, denominator.x >> 1u);
    let spare = countLeadingZeros(quotient) & 31u;
    let top = quotient << spare;
    let floor = multiply_wide(top, layer.threshold).y;
    return Line(floor, (top - floor) / peak, (numerator.y + spare - denominator.y - 2u) & 31u);
}

fn amount_of(line: Line, visits: u32, random: u32) -> u32 {
    let jitter = LEAST_JITTER + ((random * JITTER_STEPS) >> 16u);
    let base = line.floor + line.slope * visits;
    let amount = ((base >> 16u) * jitter + (((base & 0xffffu) * jitter) >> 16u)) >> line.shift;
    return select(amount, 0u, visits == 0u);
}

fn fill_band(thread: u32, slot: Slot, band: Band, line: Line) {
    var tiles = 0u;
    var total = 0u;
    var richest = 0u;
    for (var cell = thread; cell < band.tiles; cell += FILL_THREADS) {
        let place = band.first + cell;
        let half = cell % 2u * 16u;
        let visits = (atomicLoad(&counts[cell / 2u]) >> half) & 0xffffu;
        let amount = amount_of(line, visits, (random_word(slot.jitter_key, place / 2u) >> half) & 0xffffu);
        if batch.tallies == 0u {
            atomicStore(&output[first_amount + place], amount);
        } else if amount != 0u {
            tally(band.low + vec2(place % band.width, place / band.width), amount);
        }
        tiles += u32(amount != 0u);
        total += amount;
        richest = max(richest, amount);
    }
    atomicAdd(&band_tiles, tiles);
    atomicAdd(&band_total, total);
    atomicMax(&band_richest, richest);
}

// Room in `output` for a box's amounts; `batch.output_words` if there is none.
fn reserve(tiles: u32) -> u32 {
    if atomicLoad(&control.next_amount) < batch.output_words {
        let first = atomicAdd(&control.next_amount, tiles);
        if first + tiles <= batch.output_words {
            return first;
        }
    }
    return batch.output_words;
}

@compute @workgroup_size(FILL_THREADS)
fn fill(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    // Barriers must stand outside all branches, so a workgroup without a node goes through with an empty band.
    let listed = group.y * GROUPS_PER_ROW + group.x;
    let has_node = listed < control.filling;
    let index = control.lists[2u * batch.slots + select(0u, listed, has_node)];
    var slot = Slot();
    if has_node {
        slot = slots[index];
    }
    let layer = layer_of(slot.job);
    let node = first_node(slot.job, layer) + slot.serial;
    let size = slot.high - slot.low + 1u;
    let bands = (size.x * size.y + BAND_TILES - 1u) / BAND_TILES;
    // With one band, step 0 both finds the peak and fills.
    let first_filling_step = select(bands, 0u, bands == 1u);
    let first = slot.fill_step % bands * BAND_TILES;
    let is_filling = slot.state == FILLING;
    let band = Band(slot.low, size.x, first, select(0u, min(size.x * size.y - first, BAND_TILES), is_filling));

    for (var pair = thread; 2u * pair < band.tiles; pair += FILL_THREADS) {
        atomicStore(&counts[pair], 0u);
    }
    if thread == 0u {
        atomicStore(&band_peak, 0u);
        atomicStore(&band_visits, 0u);
        atomicStore(&band_tiles, 0u);
        atomicStore(&band_total, 0u);
        atomicStore(&band_richest, 0u);
        first_amount = 0u;
        if is_filling && batch.tallies == 0u {
            if slot.fill_step == 0u {
                nodes[node].first_amount = reserve(size.x * size.y);
            }
            first_amount = nodes[node].first_amount;
        }
    }
    if has_node && slot.fill_step == 0u {
        clear_coverage(thread, index, slot);
    }
    workgroupBarrier();

    var sum = 0u;
    if is_filling {
        let length = table[brush_at(layer, slot.at)].w;
        sum = slot.stamps * length + slot.last_tiles;
        retrace(thread, index, slot, layer, band, length);
    }
    workgroupBarrier();

    var most = 0u;
    var visits = 0u;
    for (var pair = thread; 2u * pair < band.tiles && slot.fill_step < bands; pair += FILL_THREADS) {
        let two = unpack_tile(atomicLoad(&counts[pair]));
        most = max(most, max(two.x, two.y));
        visits += two.x + two.y;
    }
    atomicMax(&band_peak, most);
    atomicAdd(&band_visits, visits);
    workgroupBarrier();

    slot.peak = max(slot.peak, atomicLoad(&band_peak));
    slot.counted += atomicLoad(&band_visits);
    // Some drivers end long loops silently. Then the visits do not add up, and the node goes to the CPU.
    let adds_up = slot.fill_step + 1u < bands || slot.counted == sum;
    let goes_on = is_filling && adds_up && first_amount < batch.output_words;
    if goes_on && slot.fill_step >= first_filling_step {
        fill_band(thread, slot, band, line_of(layer, slot.covered, slot.peak, sum));
    }
    storageBarrier();
    workgroupBarrier();

    if thread == 0u && has_node {
        slot.fill_step++;
        nodes[node].tiles += atomicLoad(&band_tiles);
        nodes[node].total += atomicLoad(&band_total);
        nodes[node].richest = max(nodes[node].richest, atomicLoad(&band_richest));
        if !goes_on {
            slot.state = IDLE;
        } else if slot.fill_step == first_filling_step + bands {
            nodes[node].low = pack_tile(slot.low);
            nodes[node].high = pack_tile(slot.high);
            nodes[node].start = slot.start;
            nodes[node].covered = slot.covered;
            slot.serial++;
            slot.state = select(PLACING, IDLE, slot.serial == layer.nodes);
        }
        slots[index] = slot;
    }
}
