//! Stand-in islands, for zones whose real terrain is not at hand.
//!
//! Stores name an island instead of holding it, so any change here changes users' worlds. Only the four basic
//! float operations are used, which give the same bits everywhere.

use fearless_simd::{Level, dispatch};
use noise::{NoiseFn, Perlin};
use rayon::prelude::*;

use super::terrain::{LEVEL_SHIFT, PLANT, SEA};
use super::{Landmark, LandmarkKind, Mask, Node, Terrain, TerrainLayers, Tile, Zone};
use crate::Result;

/// Noise is slow, so it is sampled on a grid of at most this many cells a side and interpolated.
const MAX_CELLS: u32 = 256;
const MIN_STEP: u32 = 4;

/// The zone's island. All its ground is one region, so no node is ever trapped.
pub(super) fn terrain(zone: &Zone) -> Result<Terrain> {
    let noise = Noise::of(zone);
    let coast = Field::sample(zone, |x, y| {
        let (u, v) = (2.0 * x / f64::from(zone.width) - 1.0, 2.0 * y / f64::from(zone.height) - 1.0);
        let (round, square) = (u * u + v * v, (u * u).max(v * v));
        0.55 - 0.55 * round - 0.6 * square * square * square * square + 0.42 * noise.octaves(0, u * 1.7, v * 1.7, 5)
    });
    let hills = Field::sample(zone, |x, y| 400.0 + 60.0 * noise.octaves(1, x / 280.0, y / 280.0, 3));
    // The height of the cliffs. Where it falls to 0 there is a pass.
    let cliffs = Field::sample(zone, |x, y| (34.0 * noise.octaves(2, x / 130.0, y / 130.0, 1) + 5.0).max(0.0));
    let woods = Field::sample(zone, |x, y| 5.0 * (noise.octaves(3, x / 64.0, y / 64.0, 2) - 0.62));

    let [altitude, blocks, control] = [(); 3].map(|()| vec![0; zone.bounds().size()]);
    let mut layers = TerrainLayers { altitude, blocks, control };
    let width = zone.width as usize;
    let rows = (layers.altitude.par_chunks_mut(width), layers.blocks.par_chunks_mut(width)).into_par_iter();
    let scratch = || (Level::new(), [(); 4].map(|()| Vec::new()));
    rows.enumerate().with_min_len(64).for_each_init(scratch, |(level, rows), (y, (altitude, blocks))| {
        dispatch!(*level, _ => {
            for (field, row) in [&coast, &hills, &cliffs, &woods].into_iter().zip(&mut *rows) {
                field.row(y as u32, row);
            }
            let [coast, hills, cliffs, woods] = &*rows;
            for (altitude, (&hill, &cliff)) in altitude.iter_mut().zip(hills.iter().zip(cliffs)) {
                *altitude = altitude_at(hill, cliff);
            }
            for (x, (block, (&coast, &woods))) in blocks.iter_mut().zip(coast.iter().zip(woods)).enumerate() {
                let on_land = if ((scatter(zone.id.0, x as u32, y as u32) >> 16) as i32) < woods { PLANT } else { 0 };
                *block = if coast < 0 { SEA } else { on_land };
            }
        });
    });
    let mut terrain = Terrain::from_layers(&Zone { passable_points: Vec::new(), ..zone.clone() }, &layers)?;
    terrain.ground = terrain.ground.largest_region();
    terrain.starts = terrain.starts.and(&terrain.ground);
    Ok(terrain)
}

/// Around each contour the hills are many times as steep, until they have risen by the cliff's height.
#[inline(always)]
fn altitude_at(hill: i32, cliff: i32) -> u16 {
    let shift = Field::FRACTION_BITS - LEVEL_SHIFT;
    let (hill, cliff) = ((hill >> shift) as i16, (cliff >> shift) as i16);
    let rise = |contour: i16| ((hill - (contour << LEVEL_SHIFT)).clamp(-1500, 1500) * 20).max(-cliff).min(cliff);
    (hill + rise(382) + rise(420)) as u16
}

/// Bases and teleports on the island's open ground, spread apart: 3 and 6 in a zone of 2048 x 2048 tiles.
pub(super) fn landmarks(zone: &Zone, open: &Mask) -> Vec<Landmark> {
    let bases = (zone.width.min(zone.height) / 640).clamp(1, 3);
    let mut candidates = (0..4096)
        .map(|index| Tile::new(scatter(zone.id.0, index, 0) % zone.width, scatter(zone.id.0, index, 1) % zone.height))
        .filter(|&tile| open.contains(tile));
    let mut placed: Vec<Landmark> = Vec::new();
    for index in 0..(3 * bases).min(2 + 7 * (bases - 1)) {
        let room = |&tile: &Tile| placed.iter().map(|other| other.distance_squared(tile) as u64).min();
        let kind = if index < bases { LandmarkKind::Base } else { LandmarkKind::Teleport };
        let best = candidates.by_ref().take(8).max_by_key(room);
        placed.extend(best.map(|tile| Landmark { kind, x: f64::from(tile.x) + 0.5, y: f64::from(tile.y) + 0.5 }));
    }
    placed
}

/// Beds of gravel on the ground of a training zone.
pub(super) fn gravel(zone: &Zone, ground: &Mask) -> Node {
    let noise = Noise::of(zone);
    let beds = Field::sample(zone, |x, y| 600.0 * (noise.octaves(4, x / 60.0, y / 60.0, 2) - 0.6));
    let (mut amounts, mut row) = (Vec::with_capacity(zone.bounds().size()), Vec::new());
    for y in 0..zone.height {
        beds.row(y, &mut row);
        amounts.extend((0..zone.width).zip(&row).map(|(x, grey)| {
            let grey = (grey >> Field::FRACTION_BITS).clamp(0, 255) as u16 * 257;
            if grey > 0 && ground.contains(Tile::new(x, y)) { Node::gravel_amount(grey) } else { 0 }
        }));
    }
    Node { area: zone.bounds(), amounts }
}

struct Noise(Perlin);

impl Noise {
    fn of(zone: &Zone) -> Self {
        Self(Perlin::new(zone.id.0))
    }

    /// Fractal noise, mostly between -1 and 1. Each `plane` is a different part of the pattern.
    fn octaves(&self, plane: u32, x: f64, y: f64, count: u32) -> f64 {
        let octave = |index: u32| {
            let (scale, shift) = (f64::from(1 << index), 17.31 * f64::from(1 + plane * 8 + index));
            self.0.get([x * scale + shift, y * scale - shift]) / scale
        };
        (0..count).map(octave).sum()
    }
}

/// A smooth function of position, in fixed point.
struct Field {
    step_bits: u32,
    columns: usize,
    samples: Vec<i32>,
}

impl Field {
    const FRACTION_BITS: u32 = 16;

    fn sample(zone: &Zone, value: impl Fn(f64, f64) -> f64 + Sync) -> Self {
        let step = zone.width.max(zone.height).div_ceil(MAX_CELLS).next_power_of_two().max(MIN_STEP);
        let (columns, rows) = (zone.width / step + 2, zone.height / step + 2);
        let points =
            (0..rows * columns).into_par_iter().with_min_len(4096).map(|at| (at % columns * step, at / columns * step));
        let samples = points.map(|(x, y)| (value(x.into(), y.into()) * f64::from(1 << Self::FRACTION_BITS)) as i32);
        Self { step_bits: step.ilog2(), columns: columns as usize, samples: samples.collect() }
    }

    /// The values along row `y`, and a few past its end.
    #[inline(always)]
    fn row(&self, y: u32, values: &mut Vec<i32>) {
        let (step, above) = (1 << self.step_bits, &self.samples[(y >> self.step_bits) as usize * self.columns..]);
        let (above, below) = (&above[..self.columns], &above[self.columns..][..self.columns]);
        let at =
            |column: usize| above[column] + ((below[column] - above[column]) >> self.step_bits) * (y % step) as i32;
        // Eight values are written at a time. Where a cell has four, the rest may wrap, and the next writes over them.
        values.resize(((self.columns - 1) << self.step_bits) + 8, 0);
        let mut east = at(0);
        for column in 0..self.columns - 1 {
            let west = std::mem::replace(&mut east, at(column + 1));
            let slope = (east - west) >> self.step_bits;
            for first in (0..step as usize).step_by(8) {
                for (x, value) in values[(column << self.step_bits) + first..][..8].iter_mut().enumerate() {
                    *value = west.wrapping_add(slope.wrapping_mul((first + x) as i32));
                }
            }
        }
    }
}

/// An unpatterned number for each position.
#[inline(always)]
fn scatter(salt: u32, x: u32, y: u32) -> u32 {
    let mixed = (x | y << 16).wrapping_add(salt.wrapping_mul(0x632b_e5ab)).wrapping_mul(0x9e37_79b9);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b);
    mixed ^ mixed >> 13
}
