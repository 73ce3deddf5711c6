// What the stages share. All the shaders form one module, headed by the constants of `src/gpu/shaders.rs`.
//
// A job is one layer of one seed. A slot takes a job, grows its nodes one after another, and takes the next job.
// Each round runs `advance` (start and walk, a thread a slot), `schedule`, and `fill` (a workgroup a node).

override WALK_THREADS: u32;
override FILL_THREADS: u32;

struct Batch {
    first_seed: vec2<u32>,
    seeds: u32,
    first_layer: u32,
    jobs: u32,
    slots: u32,
    // A slot's coverage bitmap is this many tiles a side, a power of two, and wraps around.
    window: u32,
    words_per_round: u32,
    // Nonzero to add tiles to maps; zero to write them out.
    tallies: u32,
    bin_shift: u32,
    bin_columns: u32,
    // The words of `output`, or of each of its three maps.
    output_words: u32,
}

struct Layer {
    size: vec2<u32>,
    zone: u32,
    material: u32,
    nodes: u32,
    // The sum of `nodes` over the layers before it.
    nodes_before: u32,
    tiles: u32,
    total: u32,
    threshold: u32,
    spacing: u32,
    // Where its blocks begin in `table`, and its mask of starts in `words`.
    blocks: u32,
    starts: u32,
}

// Tiles are packed as x | y << 16. `covered` is 0 until the node is finished.
struct Node {
    low: u32,
    high: u32,
    start: u32,
    covered: u32,
    tiles: u32,
    total: u32,
    richest: u32,
    first_amount: u32,
}

const IDLE = 0u;
const PLACING = 1u;
const WALKING = 2u;
const FILLING = 3u;
// The job is left to the CPU from this node on, once the slot has been cleaned.
const GIVING_UP = 4u;

struct Slot {
    at: vec2<u32>,
    low: vec2<u32>,
    high: vec2<u32>,
    walk_key: vec2<u32>,
    jitter_key: vec2<u32>,
    state: u32,
    job: u32,
    serial: u32,
    start: u32,
    // The directions drawn so far, and the whole stamps made.
    draws: u32,
    stamps: u32,
    // How many tiles of the last stamp, at `at`, count; 0 if it was whole.
    last_tiles: u32,
    covered: u32,
    // A waymark is kept every 2^mark_shift words.
    mark_shift: u32,
    fill_step: u32,
    peak: u32,
    counted: u32,
}

struct Control {
    live: u32,
    round: u32,
    filling: u32,
    next_live: atomic<u32>,
    next_filling: atomic<u32>,
    next_job: atomic<u32>,
    next_amount: atomic<u32>,
    spare: u32,
    // Three lists of slots: the live ones of even rounds, those of odd rounds, and those to fill.
    lists: array<u32>,
}

@group(0) @binding(0) var<uniform> batch: Batch;
@group(0) @binding(1) var<storage> layers: array<Layer>;
@group(0) @binding(2) var<storage> table: array<vec4<u32>>;
@group(0) @binding(3) var<storage> words: array<u32>;
@group(0) @binding(4) var<storage, read_write> slots: array<Slot>;
// For each slot, its waymarks and then its coverage bitmap.
@group(0) @binding(5) var<storage, read_write> scratch: array<u32>;
@group(0) @binding(6) var<storage, read_write> nodes: array<Node>;
@group(0) @binding(7) var<storage, read_write> control: Control;
@group(0) @binding(8) var<storage, read_write> output: array<atomic<u32>>;
@group(0) @binding(9) var<storage, read_write> dispatches: array<u32, 6>;

fn pack_tile(tile: vec2<u32>) -> u32 {
    return tile.x | (tile.y << 16u);
}

fn unpack_tile(packed: u32) -> vec2<u32> {
    return vec2(packed & 0xffffu, packed >> 16u);
}

fn layer_of(job: u32) -> Layer {
    return layers[batch.first_layer + job / batch.seeds];
}

// Where the job's nodes begin in `nodes`.
fn first_node(job: u32, layer: Layer) -> u32 {
    return (layer.nodes_before - layers[batch.first_layer].nodes_before) * batch.seeds + job % batch.seeds * layer.nodes;
}

fn waymarks_of(slot: u32) -> u32 {
    return slot * (WAYMARKS + batch.window * batch.window / 32u);
}

// A word of coverage holds 4 columns of 8 tiles, a byte a column. `block` counts in such words.
fn coverage_word(slot: u32, block: vec2<u32>) -> u32 {
    let across = batch.window / vec2(4u, 8u);
    let wrapped = block & (across - 1u);
    return waymarks_of(slot) + WAYMARKS + wrapped.y * across.x + wrapped.x;
}
