//! A sweep's maps over the terrain.

use image::RgbImage;

use crate::Result;
use crate::grow::Bins;
use crate::render::View;
use crate::render::legend::{Entry, Legend, Mark, Ramp};
use crate::render::map::MapPicture;
use crate::render::numbers::{grouped, percent, short};
use crate::render::palette::{self, Color, INK, PAPER};
use crate::sweep::report::{LayerReport, Place};
use crate::world::{Tile, ZoneMap};

/// A map's longer side, in pixels, unless it has more bins than that.
const SIDE_PIXELS: u32 = 1024;
const MOST_PIXELS: u32 = 4096;
/// More crosses than this would hide the map.
const MOST_POCKETS: usize = 300;
const POCKET: Color = [255, 110, 150];

/// One layer's maps.
pub struct LayerMaps<'a> {
    /// The zone.
    pub map: &'a ZoneMap,
    /// The layer.
    pub layer: &'a LayerReport,
    /// The grid of the values.
    pub bins: Bins,
}

impl LayerMaps<'_> {
    /// How often each tile is covered, with a cross on each pocket. The scale also suits the values `beside`.
    pub fn chance(&self, values: &[f32], beside: &[f32], pockets: &[Place]) -> Result<RgbImage> {
        let ramp = Ramp::fitting(
            "chance of ore on a tile",
            0.0,
            [sample(values), sample(beside)].concat(),
            palette::ramp,
            percent,
        );
        self.draw("how often it covers each tile", &self.seeds(), values, ramp, pockets)
    }

    /// The mean amount on each tile.
    pub fn mean(&self, values: &[f32]) -> Result<RgbImage> {
        let ramp = Ramp::fitting("mean units on a tile", 0.0, sample(values), palette::ramp, short);
        self.draw("mean amount on each tile", &self.seeds(), values, ramp, &[])
    }

    /// The change in the chance of ore from one sweep to another.
    pub fn difference(&self, values: &[f32]) -> Result<RgbImage> {
        let ramp = Ramp::fitting("change in the chance of ore", 0.0, sample(values), palette::diverging, percent);
        self.draw("where it changes", "second sweep minus first", values, Ramp { low: -ramp.high, ..ramp }, &[])
    }

    fn seeds(&self) -> String {
        format!("{} seeds", grouped(self.layer.seeds))
    }

    fn draw(&self, subject: &str, remark: &str, values: &[f32], ramp: Ramp, pockets: &[Place]) -> Result<RgbImage> {
        // A whole number of pixels for each bin, so that all look alike.
        let side = self.bins.columns().max(self.bins.rows());
        let bin_pixels = if side > MOST_PIXELS { 0.5 } else { (SIDE_PIXELS / side).max(1) as f32 };
        let mut picture = MapPicture::new(
            self.map,
            &View { scale: Some(bin_pixels / (1 << self.bins.shift) as f32), ..View::default() },
            2,
            1.6,
        )?;
        let colors: Vec<_> = (0..=255).map(|step| (ramp.colors)(f64::from(step) / 255.0)).collect();
        for (bin, &value) in values.iter().enumerate().filter(|(_, value)| **value != 0.0) {
            picture.paint(self.bins.area(bin), colors[(ramp.share(value.into()) * 255.0) as usize]);
        }
        let mut legend = Legend { ramp: Some(ramp), ..Legend::default() };
        if self.layer.keepout > 0 {
            legend.keys.extend(picture.keep_out(self.layer.keepout, &self.layer.material, INK));
        }
        let (unit, marked) = (picture.unit, &pockets[..pockets.len().min(MOST_POCKETS)]);
        for place in marked.iter().rev() {
            let (at, size) = (
                picture.centre(Tile::new(place.x, place.y)),
                unit * (0.4 + 0.9 * (place.nodes as f32 / marked[0].nodes as f32).sqrt()),
            );
            picture.mark(|canvas| {
                [(1.3 * size, PAPER), (size, POCKET)]
                    .into_iter()
                    .for_each(|(size, color)| Mark::Cross.draw(canvas, at, size, color))
            });
        }
        let label = if marked.len() < pockets.len() {
            format!("the {MOST_POCKETS} commonest pockets")
        } else {
            "pocket (larger: more nodes)".into()
        };
        legend.keys.extend((!marked.is_empty()).then(|| Entry::new(Mark::Cross, POCKET, label)));
        let bins =
            if self.bins.shift == 0 { String::new() } else { format!(" · bins of {0} × {0}", 1 << self.bins.shift) };
        Ok(picture.finish(&format!("{}, {subject}", self.layer.material), &format!("{remark}{bins}"), legend))
    }
}

/// The sizes of the values that are not 0.
fn sample(values: &[f32]) -> Vec<f64> {
    values.iter().filter(|&&value| value != 0.0).map(|value| value.abs().into()).collect()
}
