//! A map of a zone being drawn: terrain, axes and landmarks, with room for a title and a legend.

use image::RgbImage;
use rayon::prelude::*;

use super::canvas::{Align, Canvas, Point};
use super::legend::{self, Entry, Legend};
use super::numbers::ticks;
use super::palette::{Color, FAINT, INK, PAPER};
use super::terrain;
use crate::error::ensure;
use crate::world::{LandmarkKind, Rect, Tile, Zone, ZoneMap};
use crate::{Error, Result};

/// The longest side of a map, in pixels.
const MAX_MAP_PIXELS: u32 = 16_384;
/// Without a scale, a map's longer side is between these.
const USUAL_PIXELS: [u32; 2] = [1024, 2048];

/// What part of a zone a picture shows, and how.
#[derive(Clone, Copy, Debug, Default)]
pub struct View {
    /// The tiles; by default the whole zone. What lies outside the zone is cut off.
    pub region: Option<Rect>,
    /// Pixels a tile; by default what suits the region, or 1 for a bare picture.
    pub scale: Option<f32>,
    /// Terrain and ore alone, without frame, marks or legend.
    pub bare: bool,
}

impl View {
    /// The tiles that it shows of a zone, and their scale. Fails if there is no such picture.
    pub fn fit(&self, zone: &Zone) -> Result<(Rect, f32)> {
        let region =
            self.region.map_or(Some(zone.bounds()), |region| region.intersection(zone.bounds())).ok_or_else(|| {
                Error::invalid(format!(
                    "the region lies outside zone {}, which has {} x {} tiles",
                    zone.id, zone.width, zone.height
                ))
            })?;
        let side = region.width.max(region.height);
        let usual = if side > USUAL_PIXELS[1] {
            1.0 / side.div_ceil(USUAL_PIXELS[1]) as f32
        } else {
            USUAL_PIXELS[0].div_ceil(side) as f32
        };
        let scale = self.scale.unwrap_or(if self.bare { 1.0 } else { usual });
        ensure!(
            scale > 0.0 && side as f32 * scale <= MAX_MAP_PIXELS as f32,
            "a scale of {scale} is not possible for {side} tiles of zone {}: it must be above 0, and a map has at most {MAX_MAP_PIXELS} pixels a side",
            zone.id
        );
        Ok((region, scale))
    }
}

pub(super) struct MapPicture<'a> {
    map: &'a ZoneMap,
    canvas: Canvas,
    pub region: Rect,
    pub scale: f32,
    /// The size of text and marks, 1 on a map of 1,000 pixels.
    pub unit: f32,
    /// The map's place on the canvas, in pixels.
    frame: Rect,
    bare: bool,
}

impl<'a> MapPicture<'a> {
    /// Starts a picture, with room for a legend of `legend_lines`, and paints the terrain. A picture that will be
    /// shown smaller than it is needs a `least_unit` above 1.
    pub fn new(map: &'a ZoneMap, view: &View, legend_lines: usize, least_unit: f32) -> Result<Self> {
        let (region, scale) = view.fit(&map.zone)?;
        let [width, height] = [region.width, region.height].map(|tiles| ((tiles as f32 * scale).round() as u32).max(1));
        let unit = (width.max(height) as f32 / 1000.0).clamp(least_unit, 4.0);
        let pixels = |units: f32| if view.bare { 0 } else { (units * unit) as u32 };
        let frame = Rect::new(pixels(54.0), pixels(72.0), width, height);
        let tall = height.max(pixels(legend::height(legend_lines)));
        let mut canvas = Canvas::new(
            frame.x + width.max(pixels(420.0)) + pixels(legend::WIDTH),
            frame.y + tall + pixels(38.0),
            PAPER,
        );

        let position = |first: u32, pixel: usize| first as f32 + (pixel as f32 + 0.5) / scale;
        let columns: Vec<_> = (0..width as usize).map(|pixel| position(region.x, pixel)).collect();
        let row_bytes = 3 * canvas.image_mut().width() as usize;
        let rows =
            canvas.image_mut().par_chunks_mut(row_bytes).skip(frame.y as usize).take(height as usize).enumerate();
        terrain::paint(
            &map.terrain,
            &columns,
            rows.map(|(pixel, row)| (position(region.y, pixel), &mut row[3 * frame.x as usize..])),
        );
        Ok(Self { map, canvas, region, scale, unit, frame, bare: view.bare })
    }

    /// Colours some tiles, with at least one pixel.
    pub fn paint(&mut self, tiles: Rect, color: Color) {
        let Some(tiles) = tiles.intersection(self.region) else { return };
        let span = |first: u32, count: u32, pixels: u32| {
            let [from, to] = [first, first + count].map(|tile| ((tile as f32 * self.scale + 0.5) as u32).min(pixels));
            from.min(pixels - 1)..to.max(from.min(pixels - 1) + 1)
        };
        let columns = span(tiles.x - self.region.x, tiles.width, self.frame.width);
        for y in span(tiles.y - self.region.y, tiles.height, self.frame.height) {
            for x in columns.clone() {
                self.canvas.image_mut().put_pixel(self.frame.x + x, self.frame.y + y, color.into());
            }
        }
    }

    /// The pixel position of a position in tiles.
    pub fn point(&self, x: f32, y: f32) -> Point {
        (
            self.frame.x as f32 + (x - self.region.x as f32) * self.scale,
            self.frame.y as f32 + (y - self.region.y as f32) * self.scale,
        )
    }

    /// The pixel position of a tile's centre.
    pub fn centre(&self, tile: Tile) -> Point {
        self.point(tile.x as f32 + 0.5, tile.y as f32 + 0.5)
    }

    /// Draws over the map, unless the picture is bare.
    pub fn mark(&mut self, draw: impl FnOnce(&mut Canvas)) {
        let Rect { x, y, width, height } = self.frame;
        if !self.bare {
            self.canvas.clipped((x as f32, y as f32), (width as f32, height as f32), draw);
        }
    }

    /// Draws the circles of this radius around the landmarks, and returns their line of the legend.
    pub fn keep_out(&mut self, tiles: u32, material: &str, color: Color) -> Option<Entry> {
        let (centres, radius, unit) = (self.landmarks(), tiles as f32 * self.scale, self.unit);
        self.mark(|canvas| {
            centres.iter().for_each(|&(_, centre)| canvas.ring(centre, radius, 0.9 * unit, Some(4.0 * unit), color))
        });
        (!centres.is_empty())
            .then(|| Entry::new(legend::Mark::Dashes, color, format!("{material} keep-out, {tiles} tiles")))
    }

    fn landmarks(&self) -> Vec<(LandmarkKind, Point)> {
        self.map
            .zone
            .landmarks
            .iter()
            .map(|landmark| (landmark.kind, self.point(landmark.x as f32, landmark.y as f32)))
            .collect()
    }

    /// Adds the landmarks, the axes, the titles and the legend.
    pub fn finish(mut self, subject: &str, remark: &str, mut legend: Legend) -> RgbImage {
        if self.bare {
            return self.canvas.into_image();
        }
        let (landmarks, unit, zone) = (self.landmarks(), self.unit, &self.map.zone);
        for (kind, mark) in [(LandmarkKind::Base, legend::Mark::Base), (LandmarkKind::Teleport, legend::Mark::Teleport)]
        {
            let points: Vec<_> = landmarks.iter().filter(|landmark| landmark.0 == kind).collect();
            self.mark(|canvas| points.iter().for_each(|&&(_, point)| mark.draw(canvas, point, unit, INK)));
            legend.keys.extend((!points.is_empty()).then(|| Entry::new(mark, INK, kind.name().into())));
        }
        legend.keys.extend(terrain::KINDS.map(|(name, color)| Entry::new(legend::Mark::Swatch, color, name.into())));
        self.axes();

        let left = self.frame.x as f32;
        let title = format!("{} (zone {}): {subject}", zone.name, zone.id);
        self.canvas.text(title.trim_start(), (left, 24.0 * unit), 24.0 * unit, Align::Left, INK);
        let terrain = match zone.terrain {
            crate::world::TerrainKind::Layers => "real terrain",
            crate::world::TerrainKind::Island => "stand-in island",
            crate::world::TerrainKind::Flat => "flat stand-in terrain",
        };
        let remark = format!("{remark} · {} × {} tiles · {terrain}", zone.width, zone.height);
        self.canvas.text(&remark, (left, 52.0 * unit), 15.0 * unit, Align::Left, FAINT);
        let corner = (self.canvas.image_mut().width() as f32 - legend::WIDTH * unit, self.frame.y as f32);
        let bottom = legend.draw(&mut self.canvas, corner, unit).max(self.frame.rows().end as f32 + 38.0 * unit);
        // The canvas had room for the longest legend.
        let image = self.canvas.into_image();
        let (width, height) = (image.width(), image.height().min(bottom as u32));
        let mut pixels = image.into_raw();
        pixels.truncate(3 * width as usize * height as usize);
        RgbImage::from_raw(width, height, pixels).expect("whole rows were cut off")
    }

    fn axes(&mut self) {
        let (unit, Rect { x, y, width, height }) = (self.unit, self.region);
        let (left, bottom) = (self.frame.x as f32, self.frame.rows().end as f32);
        let whole_ticks = |first: u32, tiles: u32, pixels: u32| {
            let most = ((pixels as f32 / (80.0 * unit)) as u32).min(tiles - 1);
            ticks(first.into(), (first + tiles - 1).into(), most).into_iter().map(|tick| tick as u32)
        };
        for tick in whole_ticks(x, width, self.frame.width) {
            let at = self.centre(Tile::new(tick, y)).0;
            self.canvas.line((at, bottom + unit), (at, bottom + 6.0 * unit), unit, FAINT);
            self.canvas.text(&tick.to_string(), (at, bottom + 18.0 * unit), 14.0 * unit, Align::Centre, FAINT);
        }
        for tick in whole_ticks(y, height, self.frame.height) {
            let at = self.centre(Tile::new(x, tick)).1;
            self.canvas.line((left - 6.0 * unit, at), (left - unit, at), unit, FAINT);
            self.canvas.text(&tick.to_string(), (left - 10.0 * unit, at), 14.0 * unit, Align::Right, FAINT);
        }
    }
}
