// The twin of `src/grow/tally.rs`. `output` holds three maps: how many tiles of ore fell in each bin, and the low
// and the high words of their amounts.

fn tally(tile: vec2<u32>, amount: u32) {
    let bin = (tile.y >> batch.bin_shift) * batch.bin_columns + (tile.x >> batch.bin_shift);
    atomicAdd(&output[bin], 1u);
    let before = atomicAdd(&output[batch.output_words + bin], amount);
    if before + amount < before {
        atomicAdd(&output[2u * batch.output_words + bin], 1u);
    }
}
