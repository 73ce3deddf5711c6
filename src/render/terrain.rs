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
        (at as u16, (at.fract() * 256.0) as u16)
    };
    let columns: Vec<_> = columns
        .iter()
        .map(|&x| ((x as u32).min(terrain.ground.width() - 1) as u16, between(x, relief_columns)))
        .collect();
    rows.with_min_len(64).for_each_init(Row::default, |Row { light, kinds }, (y, pixels)| {
        let (above, down) = between(y, relief_rows);
        let [north, south] = [usize::from(above), (usize::from(above) + 1).min(relief_rows - 1)]
            .map(|row| &relief.light()[row * relief_columns..][..relief_columns]);
        light.clear();
        light.extend(
            north.iter().zip(south).map(|(&north, &south)| u16::from(north) * (256 - down) + u16::from(south) * down),
        );
        light.push(0);
        kinds_along(terrain, (y as u32).min(terrain.ground.height() - 1), kinds);
        let (light, kinds) = (light.as_slice(), kinds.as_flattened());
        for (pixel, &(x, (west, across))) in pixels.as_chunks_mut().0.iter_mut().zip(&columns) {
            let (east, west, across) = (light[usize::from(west) + 1], light[usize::from(west)], u32::from(across));
            let light = ((u32::from(west) * (256 - across) + u32::from(east) * across) as usize * FINE) >> 16;
            *pixel = shades[usize::from(kinds[usize::from(x)]) % 4][light.min(LIGHTS - 1)];
        }
    });
}

/// Working memory for one row of pixels.
#[derive(Default)]
struct Row {
    light: Vec<u16>,
    kinds: Vec<[u8; 8]>,
}

/// Each tile's place in [`KINDS`], along a row.
fn kinds_along(terrain: &Terrain, y: u32, kinds: &mut Vec<[u8; 8]>) {
    // The product copies a byte eight times, and each copy then keeps a different bit.
    let spread = |bits: u8| {
        ((((u64::from(bits) * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201) + 0x7f7f_7f7f_7f7f_7f7f) >> 7)
            & 0x0101_0101_0101_0101
    };
    let [ground, plants, sea] = [&terrain.ground, &terrain.plants, &terrain.sea].map(|mask: &Mask| mask.row(y));
    kinds.clear();
    for ((ground, plants), sea) in ground.iter().zip(plants).zip(sea) {
        let (high, low) = ((sea | plants).to_le_bytes(), (sea | !(plants | ground)).to_le_bytes());
        kinds.extend(high.into_iter().zip(low).map(|(high, low)| (spread(high) << 1 | spread(low)).to_le_bytes()));
    }
}
