//! The backdrop of a map: shaded land, dark enough for ore to stand out.

use rayon::prelude::*;

use super::palette::Color;
use crate::world::{Mask, Relief, Terrain};

/// Ground, land that ore cannot cover, plants and sea.
pub(super) const KINDS: [(&str, Color); 4] = [
    ("open ground", [76, 78, 76]),
    ("steep or blocked", [46, 43, 45]),
    ("plants", [42, 70, 48]),
    ("sea", [20, 34, 54]),
];
/// Light is interpolated to this many steps for each of the relief's.
const FINE: usize = 2;
const LIGHTS: usize = 2 * Relief::LEVEL_LIGHT as usize * FINE + 1;

/// Paints rows of RGB pixels. `columns` has the position in tiles of each pixel of a row, and each row comes with its own.
pub(super) fn paint<'a>(
    terrain: &Terrain,
    columns: &[f32],
    rows: impl IndexedParallelIterator<Item = (f32, &'a mut [u8])>,
) {
    let shades: [[Color; LIGHTS]; 4] = std::array::from_fn(|kind| {
        let depth = if KINDS[kind].0 == "sea" { 0.0 } else { 0.62 };
        std::array::from_fn(|light| {
            KINDS[kind].1.map(|level| {
                (f32::from(level) * (1.0 + depth * (2.0 * light as f32 / (LIGHTS - 1) as f32 - 1.0))) as u8
            })
        })
    });
    let relief = &terrain.relief;
    let (relief_columns, relief_rows) = (relief.columns() as usize, relief.light().len() / relief.columns() as usize);
    // The sample at or before a position, and the 256ths of the way to the next.
    let between = |position: f32, samples: usize| {
        let at = (position / relief.step() as f32 - 0.5).clamp(0.0, (samples - 1) as f32);
        (at as usize, (at.fract() * 256.0) as u32)
    };
    let columns: Vec<_> = columns
        .iter()
        .map(|&x| ((x as u32).min(terrain.ground.width() - 1) as usize, between(x, relief_columns)))
        .collect();
    rows.with_min_len(64).for_each_init(Vec::new, |light: &mut Vec<u32>, (y, pixels)| {
        let (above, down) = between(y, relief_rows);
        let [north, south] = [above, (above + 1).min(relief_rows - 1)]
            .map(|row| &relief.light()[row * relief_columns..][..relief_columns]);
        light.clear();
        light.extend(
            north.iter().zip(south).map(|(&north, &south)| u32::from(north) * (256 - down) + u32::from(south) * down),
        );
        light.push(0);
        let y = (y as u32).min(terrain.ground.height() - 1);
        let [ground, plants, sea] = [&terrain.ground, &terrain.plants, &terrain.sea].map(|mask: &Mask| mask.row(y));
        for (pixel, &(x, (west, across))) in pixels.as_chunks_mut().0.iter_mut().zip(&columns) {
            let bit = |row: &[u64]| (row[x / 64] >> (x % 64)) as usize & 1;
            let kind = (3 * bit(sea)).max(2 * bit(plants)).max(1 - bit(ground));
            let light = ((light[west] * (256 - across) + light[west + 1] * across) as usize * FINE) >> 16;
            *pixel = shades[kind][light.min(LIGHTS - 1)];
        }
    });
}
