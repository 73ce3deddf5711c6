//! A picture being drawn: smooth marks and text over RGB pixels.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, ScaleFont};
use image::RgbImage;

use super::palette::{self, Color};

static FONT: LazyLock<FontRef<'static>> =
    LazyLock::new(|| FontRef::try_from_slice(dejavu::sans::regular()).expect("the built-in font is valid"));

/// A position in pixels; (0, 0) is the top left corner of the first pixel.
pub type Point = (f32, f32);

/// Where text stands relative to its point.
#[derive(Clone, Copy, Debug)]
pub enum Align {
    /// It starts there.
    Left,
    /// It is centred there.
    Centre,
    /// It ends there.
    Right,
}

/// An image with a clipping rectangle.
pub struct Canvas {
    image: RgbImage,
    /// Left, top, right and bottom; the last two are outside.
    clip: [f32; 4],
}

impl Canvas {
    /// A canvas of one colour.
    pub fn new(width: u32, height: u32, color: Color) -> Self {
        let pixels = color.repeat(width as usize * height as usize);
        let image = RgbImage::from_raw(width, height, pixels).expect("three bytes a pixel");
        Self { image, clip: [0.0, 0.0, width as f32, height as f32] }
    }

    /// The pixels, for drawing that bypasses the clip.
    pub fn image_mut(&mut self) -> &mut RgbImage {
        &mut self.image
    }

    /// The finished picture.
    pub fn into_image(self) -> RgbImage {
        self.image
    }

    /// Runs `draw` with everything outside the rectangle left alone.
    pub fn clipped(&mut self, (x, y): Point, (width, height): Point, draw: impl FnOnce(&mut Self)) {
        let outer = self.clip;
        self.clip = [x.max(outer[0]), y.max(outer[1]), (x + width).min(outer[2]), (y + height).min(outer[3])];
        draw(self);
        self.clip = outer;
    }

    /// A filled rectangle.
    pub fn rect(&mut self, (x, y): Point, (width, height): Point, color: Color) {
        self.shade([x, y, x + width, y + height], color, |_| 1.0);
    }

    /// A filled circle.
    pub fn disc(&mut self, centre: Point, radius: f32, color: Color) {
        self.shade(around(centre, radius), color, |(x, y)| radius + 0.5 - length(x - centre.0, y - centre.1));
    }

    /// A filled square standing on a corner.
    pub fn diamond(&mut self, centre: Point, radius: f32, color: Color) {
        self.shade(around(centre, radius), color, |(x, y)| radius + 0.5 - (x - centre.0).abs() - (y - centre.1).abs());
    }

    /// A circle's outline. With `dash`, strokes and gaps of that length alternate.
    pub fn ring(&mut self, centre: Point, radius: f32, stroke: f32, dash: Option<f32>, color: Color) {
        let cover = |(x, y): Point| {
            let (dx, dy) = (x - centre.0, y - centre.1);
            let in_gap = dash.is_some_and(|dash| (dy.atan2(dx) * radius / dash).rem_euclid(2.0) >= 1.0);
            if in_gap { 0.0 } else { stroke / 2.0 + 0.5 - (length(dx, dy) - radius).abs() }
        };
        // Only the two arcs of each row are visited, so a large ring costs its length and not its area.
        let (inner, outer) = ((radius - stroke).max(0.0), radius + stroke);
        for row in (centre.1 - outer).max(self.clip[1]) as u32..(centre.1 + outer + 1.0).min(self.clip[3]) as u32 {
            let (top, dy) = (row as f32, row as f32 + 0.5 - centre.1);
            let [near, far] = [inner, outer].map(|r| (r * r - dy * dy).max(0.0).sqrt());
            self.shade([centre.0 - far, top, centre.0 - near, top + 1.0], color, cover);
            self.shade([centre.0 + near, top, centre.0 + far, top + 1.0], color, cover);
        }
    }

    /// A straight line with round ends.
    pub fn line(&mut self, from: Point, to: Point, stroke: f32, color: Color) {
        let (dx, dy) = (to.0 - from.0, to.1 - from.1);
        let (low, high) = ((from.0.min(to.0), from.1.min(to.1)), (from.0.max(to.0), from.1.max(to.1)));
        self.shade([low.0 - stroke, low.1 - stroke, high.0 + stroke, high.1 + stroke], color, |(x, y)| {
            let along = (((x - from.0) * dx + (y - from.1) * dy) / (dx * dx + dy * dy).max(1e-9)).clamp(0.0, 1.0);
            stroke / 2.0 + 0.5 - length(x - from.0 - along * dx, y - from.1 - along * dy)
        });
    }

    /// How many pixels wide `text` is at `size`.
    pub fn text_width(text: &str, size: f32) -> f32 {
        let font = FONT.as_scaled(size);
        text.chars().map(|c| font.h_advance(font.glyph_id(c))).sum()
    }

    /// One line of text, `size` pixels high, centred vertically on `at`.
    pub fn text(&mut self, text: &str, at: Point, size: f32, align: Align, color: Color) {
        let font = FONT.as_scaled(size);
        let mut x = match align {
            Align::Left => at.0,
            Align::Centre => at.0 - Self::text_width(text, size) / 2.0,
            Align::Right => at.0 - Self::text_width(text, size),
        };
        let baseline = (at.1 + (font.ascent() + font.descent()) / 2.0).round();
        for id in text.chars().map(|c| font.glyph_id(c)) {
            if let Some(outline) = FONT.outline_glyph(id.with_scale_and_position(size, (x, baseline))) {
                let corner = outline.px_bounds().min;
                outline.draw(|dx, dy, cover| self.paint(corner.x + dx as f32, corner.y + dy as f32, color, cover));
            }
            x += font.h_advance(id);
        }
    }

    /// Paints each pixel of a rectangle by how much of it `cover` says is covered, given its centre.
    fn shade(&mut self, [left, top, right, bottom]: [f32; 4], color: Color, cover: impl Fn(Point) -> f32) {
        for y in top.max(self.clip[1]).round() as u32..bottom.min(self.clip[3]).round() as u32 {
            for x in left.max(self.clip[0]).round() as u32..right.min(self.clip[2]).round() as u32 {
                self.paint(x as f32, y as f32, color, cover((x as f32 + 0.5, y as f32 + 0.5)));
            }
        }
    }

    fn paint(&mut self, x: f32, y: f32, color: Color, cover: f32) {
        let [left, top, right, bottom] = self.clip;
        if cover > 0.0 && x >= left && x < right && y >= top && y < bottom {
            let pixel = &mut self.image.get_pixel_mut(x as u32, y as u32).0;
            *pixel = palette::blend(*pixel, color, cover.min(1.0));
        }
    }
}

fn length(dx: f32, dy: f32) -> f32 {
    (dx * dx + dy * dy).sqrt()
}

fn around((x, y): Point, radius: f32) -> [f32; 4] {
    [x - radius - 1.0, y - radius - 1.0, x + radius + 1.0, y + radius + 1.0]
}
