//! Counter-based random numbers: any draw of any node can be had without the draws before it.
//!
//! Threefry (Salmon, Moraes, Dror and Shaw, 2011) turns a node's identity into a 64-bit key for each purpose.
//! A cheap keyed hash then turns that key and an index into a word. Both need only 32-bit arithmetic.

use crate::world::{MaterialId, ZoneId};

/// Everything that a node's random numbers depend on.
#[derive(Clone, Copy)]
pub(crate) struct NodeKey {
    pub seed: u64,
    pub zone: ZoneId,
    pub material: MaterialId,
    pub serial: u32,
}

/// A node's random numbers, by purpose.
pub(crate) struct Streams {
    pub start: Stream,
    pub walk: Stream,
    pub jitter: Stream,
}

impl NodeKey {
    #[inline]
    pub fn streams(self) -> Streams {
        let key = [self.seed as u32, (self.seed >> 32) as u32, self.zone.0, self.material.0.into()];
        let [a, b, c, d] = threefry(key, [self.serial, 0, 0, 0]);
        // Any two of the three keys are independent.
        Streams { start: Stream(a, b), walk: Stream(c, d), jitter: Stream(a ^ d, b ^ c) }
    }
}

/// A sequence of random words.
#[derive(Clone, Copy)]
pub(crate) struct Stream(u32, u32);

impl Stream {
    #[inline(always)]
    pub fn word(self, index: u32) -> u32 {
        let x = index.wrapping_mul(0x9e37_79b9).wrapping_add(self.0);
        let x = (x ^ x >> 16).wrapping_mul(0x21f0_aaad);
        let x = (x ^ x >> 15).wrapping_add(self.1).wrapping_mul(0x735a_2d97);
        x ^ x >> 15
    }

    /// A number below `bound`, which is far below 2^32.
    #[inline(always)]
    pub fn below(self, index: u32, bound: u32) -> u32 {
        ((u64::from(self.word(index)) * u64::from(bound)) >> 32) as u32
    }
}

/// Threefry-4x32 with 20 rounds.
#[inline(always)]
fn threefry(key: [u32; 4], counter: [u32; 4]) -> [u32; 4] {
    const ROTATIONS: [[[u32; 2]; 4]; 2] =
        [[[10, 26], [11, 21], [13, 27], [23, 5]], [[6, 20], [17, 11], [25, 10], [18, 20]]];
    let keys = [key[0], key[1], key[2], key[3], 0x1bd1_1bda ^ key[0] ^ key[1] ^ key[2] ^ key[3]];
    let [mut a, mut b, mut c, mut d] = counter;
    for turn in 0..6 {
        if turn > 0 {
            for [left, right] in ROTATIONS[(turn - 1) % 2] {
                (a, c) = (a.wrapping_add(b), c.wrapping_add(d));
                (b, d) = (d.rotate_left(right) ^ c, b.rotate_left(left) ^ a);
            }
        }
        a = a.wrapping_add(keys[turn % 5]);
        b = b.wrapping_add(keys[(turn + 1) % 5]);
        c = c.wrapping_add(keys[(turn + 2) % 5]);
        d = d.wrapping_add(keys[(turn + 3) % 5]).wrapping_add(turn as u32);
    }
    [a, b, c, d]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threefry_gives_the_known_answers_of_random123() {
        assert_eq!(threefry([0; 4], [0; 4]), [0x9c6c_a96a, 0xe17e_ae66, 0xfc10_ecd4, 0x5256_a7d8]);
        assert_eq!(threefry([!0; 4], [!0; 4]), [0x2a88_1696, 0x5701_2287, 0xf6c7_446e, 0xa16a_6732]);
    }

    #[test]
    fn neighbouring_directions_of_a_walk_are_independent() {
        let mut pairs = [0_u32; 64];
        for serial in 0..1000 {
            let stream = NodeKey { seed: 0, zone: ZoneId(0), material: MaterialId(1), serial }.streams().walk;
            let draws: Vec<u32> = (0..641).map(|draw| stream.word(draw / 10) >> (draw % 10 * 3) & 7).collect();
            draws.windows(2).for_each(|pair| pairs[(pair[0] * 8 + pair[1]) as usize] += 1);
        }
        let chi_squared: f64 = pairs.iter().map(|&seen| (f64::from(seen) - 1e4).powi(2) / 1e4).sum();
        // The 99.9th percentile for 63 degrees of freedom.
        assert!(chi_squared < 103.4, "{chi_squared}");
    }
}
