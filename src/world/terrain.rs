//! Which tiles can hold ore, worked out from the game's terrain layers.

use super::{Mask, Relief, Tile, Zone, mask};
use crate::Result;
use crate::error::ensure;

const OBSTACLE: u16 = 1;
pub(super) const PLANT: u16 = 2;
const DECOR: u16 = 4;
pub(super) const SEA: u16 = 8;
const ANY_BLOCK: u16 = 0xff;
const PROTECTED: u16 = 0x200;
/// An altitude holds a level and this many bits of fraction.
pub(super) const LEVEL_SHIFT: u32 = 5;

/// The game's three layers of a zone: one value a tile, row by row.
#[derive(Clone, Debug, Default)]
pub struct TerrainLayers {
    /// Heights.
    pub altitude: Vec<u16>,
    /// Flags for obstacles, plants, decor and sea.
    pub blocks: Vec<u16>,
    /// Flags for, among other things, ground that a player's structure protects.
    pub control: Vec<u16>,
}

/// A zone's terrain, reduced to what growing and drawing need.
#[derive(Clone, Debug, PartialEq)]
pub struct Terrain {
    /// The tiles that ore may cover.
    pub ground: Mask,
    /// The ground on which a node may start: gentle, and within a robot's reach.
    pub starts: Mask,
    /// The sea, for pictures.
    pub sea: Mask,
    /// The plants, for pictures.
    pub plants: Mask,
    /// Light and shadow, for pictures.
    pub relief: Relief,
}

impl Terrain {
    /// Level terrain on which a node may start on, and cover, any tile of the mask.
    pub fn from_ground(ground: Mask) -> Result<Self> {
        mask::check_size(ground.width(), ground.height())?;
        let none = Mask::empty(ground.width(), ground.height());
        Ok(Self { starts: ground.clone(), ground, sea: none.clone(), plants: none, relief: Relief::level() })
    }

    /// Applies the game's rules to a zone's layers.
    pub fn from_layers(zone: &Zone, layers: &TerrainLayers) -> Result<Self> {
        let (width, height) = (zone.width, zone.height);
        mask::check_size(width, height)?;
        let sizes = [&layers.altitude, &layers.blocks, &layers.control].map(Vec::len);
        ensure!(sizes == [zone.bounds().size(); 3], "layers of {sizes:?} values do not fit {width} x {height} tiles");

        let flagged = |layer: &[u16], flags: u16| {
            Mask::from_rows(
                width,
                height,
                #[inline(always)]
                |y, row| {
                    for (is_in, value) in row.iter_mut().zip(&layer[(y * width) as usize..]) {
                        *is_in = value & flags != 0;
                    }
                },
            )
        };
        let (gentle, relief) = rayon::join(
            || gentle(width, height, &layers.altitude),
            || Relief::from_altitude(width, height, &layers.altitude),
        );
        let blocked = flagged(&layers.blocks, ANY_BLOCK);
        let clear = Mask::full(width, height).without(&blocked).without(&flagged(&layers.control, PROTECTED));
        let mut starts = clear.and(&gentle);
        let ground = if zone.terraformable { clear } else { starts.clone() };
        if !zone.terraformable && !zone.passable_points.is_empty() {
            let passable = gentle.without(&flagged(&layers.blocks, OBSTACLE | DECOR | SEA));
            if let Some(&from) = zone.passable_points.iter().find(|&&point| passable.contains(point)) {
                starts = starts.and(&passable.region(from));
            }
        }
        let (sea, plants) = (flagged(&layers.blocks, SEA), flagged(&layers.blocks, PLANT));
        Ok(Self { ground, starts, sea, plants, relief })
    }

    /// The ground that lies farther than `distance` from every landmark of the zone and on which a node may start.
    pub fn starts_keeping_out(&self, zone: &Zone, distance: u32) -> Mask {
        let mut starts = self.starts.clone();
        let distance = f64::from(distance);
        for landmark in zone.landmarks.iter().filter(|_| distance > 0.0) {
            let middle = (landmark.x as u32).min(starts.width() - 1);
            for y in (landmark.y - distance - 1.0) as u32..((landmark.y + distance + 1.0) as u32).min(starts.height()) {
                let is_near = |x: u32| landmark.distance_squared(Tile::new(x, y)) <= distance * distance;
                // Distance falls up to the landmark's column and rises after it.
                let near = first_where(0, middle, is_near)..first_where(middle, starts.width(), |x| !is_near(x));
                starts.set_span(y, near, false);
            }
        }
        starts
    }
}

/// The first of `low..high` that passes a test which all later ones pass too, or `high`.
fn first_where(mut low: u32, mut high: u32, test: impl Fn(u32) -> bool) -> u32 {
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = if test(middle) { (low, middle) } else { (middle + 1, high) };
    }
    low
}

/// The tiles whose four corners are nearly level.
fn gentle(width: u32, height: u32, altitude: &[u16]) -> Mask {
    let row = |y: u32| &altitude[(y.min(height - 1) * width) as usize..][..width as usize];
    Mask::from_rows(
        width,
        height,
        #[inline(always)]
        |y, flags| {
            let (north, south, last) = (row(y), row(y + 1), flags.len() - 1);
            let corners = north.iter().zip(&north[1..]).zip(south[1..].iter().zip(south));
            for (flag, ((&nw, &ne), (&se, &sw))) in flags.iter_mut().zip(corners) {
                *flag = is_gentle([nw, ne, se, sw]);
            }
            flags[last] = is_gentle([north[last], north[last], south[last], south[last]]);
        },
    )
}

#[inline(always)]
fn is_gentle(corners: [u16; 4]) -> bool {
    // Levels have 11 bits, so no sum here overflows.
    let [nw, ne, se, sw] = corners.map(|altitude| (altitude >> LEVEL_SHIFT) as i16);
    let (centre, north) = ((nw + ne + se + sw) >> 2, (nw + ne) >> 1);
    // The last probe uses `north` where symmetry wants `nw`. So does the game.
    let probes = [nw, ne, se, sw, north, (ne + se) >> 1, (se + sw) >> 1, (sw + north) >> 1];
    probes.iter().map(|probe| (centre - probe).abs()).sum::<i16>() < 8
}
