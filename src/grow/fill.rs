//! The fill: shares a node's total among its tiles by their visits, in integers alone.
//!
//! With threshold t, a tile's weight is t + (1 - t) x visits / peak, and its amount is its share of the weights
//! times the total times a jitter. Before the jitter that is a straight line in `visits`. The line is scaled so
//! that its top fills 32 bits, which keeps every amount within 1 unit + 0.01% of the exact figure.

use super::random::Stream;
use super::walk::Blob;
use crate::world::{LayerSettings, Node};

/// Jitter is a whole number of 32,768ths: one of `JITTER_STEPS` from this, which spans 0.9 to 1.1.
pub(crate) const LEAST_JITTER: u32 = 29_492;
pub(crate) const JITTER_STEPS: u32 = 6553;

/// The threshold as a fraction of `u32::MAX`.
pub(crate) fn fixed_threshold(settings: &LayerSettings) -> u32 {
    (settings.threshold * f64::from(u32::MAX) + 0.5) as u32
}

/// Before jitter, a tile holds `(floor + slope * visits) / 2^(shift + 1)`.
struct Line {
    floor: u32,
    slope: u32,
    shift: u32,
}

impl Line {
    #[inline(always)]
    fn new(blob: &Blob, settings: &LayerSettings) -> Self {
        let threshold = fixed_threshold(settings);
        // The richest tile holds 2^32 x numerator / denominator. Both are cut to about 30 bits to divide them.
        let numerator = u64::from(settings.total) * u64::from(blob.peak);
        let denominator =
            u64::from(threshold) * u64::from(blob.peak * blob.covered) + u64::from(!threshold) * u64::from(blob.sum);
        let (above, below) = (numerator.leading_zeros(), denominator.leading_zeros());
        let quotient = (((numerator << above) >> 34 << 32) / ((denominator << below) >> 33)) as u32;
        let spare = quotient.leading_zeros();
        let top = quotient << spare;
        let floor = ((u64::from(top) * u64::from(threshold)) >> 32) as u32;
        Self { floor, slope: (top - floor) / blob.peak, shift: above + spare - below - 2 }
    }

    #[inline(always)]
    fn amount(&self, visits: u16, random: u16) -> u32 {
        let jitter = u32::from((LEAST_JITTER + ((u32::from(random) * JITTER_STEPS) >> 16)) as u16);
        let base = self.floor + self.slope * u32::from(visits);
        let amount = ((base >> 16) * jitter + (((base & 0xffff) * jitter) >> 16)) >> self.shift;
        if visits == 0 { 0 } else { amount }
    }
}

/// Each random word serves two tiles of the box, the first with its low half.
#[inline(always)]
pub(super) fn fill(blob: &Blob, settings: &LayerSettings, random: Stream, words: &mut Vec<u32>, node: &mut Node) {
    let line = Line::new(blob, settings);
    // Plain loops over slices stay inside the caller's vector instruction set; `extend` may not.
    words.resize(blob.visits.len().div_ceil(2).next_multiple_of(32).max(words.len()), 0);
    let words = &mut words[..blob.visits.len().div_ceil(2).next_multiple_of(32)];
    for (index, word) in words.iter_mut().enumerate() {
        let drawn = random.word(index as u32);
        *word = if cfg!(target_endian = "big") { drawn.rotate_left(16) } else { drawn };
    }
    node.area = blob.area;
    node.amounts.resize(blob.visits.len(), 0);
    for ((amount, &visits), &random) in node.amounts.iter_mut().zip(blob.visits).zip(bytemuck::cast_slice(words)) {
        *amount = line.amount(visits, random);
    }
}
