//! The walk: stamp the brush, step to a neighbour, and stop on the tile that completes the node.
//!
//! A random word holds ten directions of three bits. One that leads off the ground is skipped, which leaves the
//! others equally likely.
//!
//! The path does not depend on the stamps. So the walker only notes where it stays, and a whole stretch is then
//! stamped at once, which is far cheaper than one stamp after another. What a stretch covers too much is taken back.

use fearless_simd::prelude::*;

use super::MAX_STAMPS;
use super::brush::AROUND;
use super::ground::Ground;
use super::position::{Bounds, Position};
use super::random::Stream;
use super::visits::Visits;
use crate::world::{Rect, Tile};

pub(crate) const DRAWS_PER_WORD: usize = 10;

/// A shorter stretch is stamped one by one.
const LEAST_STRETCH: usize = 12;

/// A finished walk.
pub(super) struct Blob<'a> {
    pub area: Rect,
    /// The stamps on each tile of `area`, row by row.
    pub visits: &'a [u16],
    /// The tiles with any.
    pub covered: u32,
    /// The most on one tile.
    pub peak: u32,
    /// Their sum.
    pub sum: u32,
}

#[derive(Default)]
pub(super) struct Walk {
    path: Vec<Position>,
    visits: Visits,
}

impl Walk {
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, ground: &Ground, start: Tile, tiles: u32, random: Stream) -> Blob<'_> {
        let brush_tiles = ground.brush_tiles(start);
        // Stamping a lone tile once gives the same ore as stamping it 50,000 times.
        let most_stamps = if brush_tiles == 1 { 1 } else { MAX_STAMPS as usize };
        let mut walker = Walker::new(ground, start, random, &mut self.path);
        let visits = &mut self.visits;
        visits.reset(start, tiles);
        visits.stamp(simd, ground, start);
        let (mut stamps, mut barren_stamps) = (1, 0);
        while visits.covered() < tiles && stamps < most_stamps {
            // A stamp adds about one tile, so this seldom overshoots. In a pocket the stretches double.
            let (covered_before, stamps_before) = (visits.covered(), stamps);
            let stretch = ((tiles - covered_before) as usize * 11 / 16).max(barren_stamps);
            if stretch >= LEAST_STRETCH {
                stamps = walker.advance::<true>(visits, (stamps + stretch - DRAWS_PER_WORD / 2).min(most_stamps));
                visits.stamp_stays(simd, ground, Bounds::of(simd, &walker.path[stamps_before..stamps]));
            } else {
                let known = walker.advance::<false>(visits, stamps + 1);
                while stamps < known && visits.covered() < tiles {
                    visits.stamp(simd, ground, walker.path[stamps].tile());
                    stamps += 1;
                }
            }
            barren_stamps = if visits.covered() == covered_before { barren_stamps + stamps - stamps_before } else { 0 };
        }

        let mut cut_short = None;
        while stamps > most_stamps || visits.covered() >= tiles {
            stamps -= 1;
            visits.take_back(simd, ground, walker.path[stamps].tile());
            cut_short = (stamps < most_stamps).then(|| walker.path[stamps].tile());
        }
        let last_tiles = cut_short.map_or(0, |tile| visits.stamp_until(ground, tile, tiles));
        let (covered, sum) = (visits.covered(), (stamps * brush_tiles) as u32 + last_tiles);
        let (area, visits, peak) = visits.finish(simd);
        Blob { area, visits, covered, peak, sum }
    }
}

struct Walker<'a> {
    ground: &'a Ground,
    random: Stream,
    moves: [u64; 8],
    /// Where each stamp is made; the first `known` are worked out.
    path: &'a mut Vec<Position>,
    known: usize,
    words: u32,
}

impl<'a> Walker<'a> {
    #[inline(always)]
    fn new(ground: &'a Ground, start: Tile, random: Stream, path: &'a mut Vec<Position>) -> Self {
        if path.is_empty() {
            path.push(Position::default());
        }
        path[0] = Position::of(ground.mask(), start);
        let mut moves = [0; 8];
        moves.iter_mut().zip(AROUND).for_each(|(step, offset)| *step = Position::step(ground.mask(), offset));
        Self { ground, random, moves, path, known: 1, words: 0 }
    }

    /// Walks on, a whole word at a time, until the path has at least `length` positions. Returns how many it has.
    #[inline(always)]
    fn advance<const NOTE_STAYS: bool>(&mut self, visits: &mut Visits, length: usize) -> usize {
        if self.path.len() < length + DRAWS_PER_WORD {
            self.path.resize(length + DRAWS_PER_WORD, Position::default());
        }
        let (ground, clear) = (self.ground.mask().words(), self.ground.clear().words());
        let (path, mut known, mut words) = (self.path.as_mut_slice(), self.known, self.words);
        let (mut at, mut next_word) = (path[known - 1], self.random.word(words));
        while known < length {
            let (stays, cell, cell_moves, fence) = visits.stays_around(at);
            let mut steps = Steps { at, cell, moves: &self.moves, cell_moves: &cell_moves, stays };
            while known < length && fence.holds(steps.at) {
                words += 1;
                // Hashed a turn early, so that it is ready after a mispredicted step.
                let word = std::mem::replace(&mut next_word, self.random.word(words));
                let ahead = &mut path[known..][..DRAWS_PER_WORD];
                known += match steps.at.is_in(clear) {
                    true => steps.take::<NOTE_STAYS>(word, ahead, |_| true),
                    false => steps.take::<NOTE_STAYS>(word, ahead, |next| next.is_in(ground)),
                };
            }
            at = steps.at;
        }
        (self.known, self.words) = (known, words);
        known
    }
}

/// A walker within the window of visits.
struct Steps<'a> {
    at: Position,
    cell: usize,
    moves: &'a [u64; 8],
    cell_moves: &'a [isize; 8],
    stays: &'a mut [u16],
}

impl Steps<'_> {
    /// Follows a word's directions, and returns how many positions that adds to `path`.
    #[inline(always)]
    fn take<const NOTE_STAYS: bool>(
        &mut self,
        word: u32,
        path: &mut [Position],
        is_ground: impl Fn(Position) -> bool,
    ) -> usize {
        let mut taken = 0;
        for draw in 0..DRAWS_PER_WORD {
            let direction = (word >> (3 * draw) & 7) as usize;
            let next = self.at.moved(self.moves[direction]);
            if is_ground(next) {
                (self.at, path[taken]) = (next, next);
                taken += 1;
                if NOTE_STAYS {
                    self.cell = self.cell.wrapping_add_signed(self.cell_moves[direction]);
                    self.stays[self.cell] += 1;
                }
            }
        }
        taken
    }
}
