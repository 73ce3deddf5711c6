//! A square of space on a canvas: its scale, paths across it, and labels that keep out of each other's way.

use crate::logistics::{AU_KM, Point};
use crate::render::canvas::{self, Align, Canvas};
use crate::render::numbers::{short, ticks};
use crate::render::palette::{Color, FAINT};

pub const SPACE: Color = [9, 11, 16];
const TEXT: f32 = 15.0;
/// Long lines are drawn in pieces, because a line costs the area of its box.
const PIECE: f32 = 12.0;
/// Once this many labels and marks hold space, the map is full.
const MAX_TAKEN: usize = 1_000;

pub struct Plot<'a> {
    pub canvas: &'a mut Canvas,
    corner: canvas::Point,
    side: f32,
    centre: Point,
    km_a_pixel: f64,
    /// Left, top, right and bottom of what labels must not cover.
    taken: Vec<[f32; 4]>,
}

impl<'a> Plot<'a> {
    /// A plot that holds the origin and all of `points`.
    pub fn fit(canvas: &'a mut Canvas, corner: canvas::Point, side: f32, points: impl Iterator<Item = Point>) -> Self {
        let (low, high) = points.fold((Point::ORIGIN, Point::ORIGIN), |(low, high), Point { x, y }| {
            (Point::new(low.x.min(x), low.y.min(y)), Point::new(high.x.max(x), high.y.max(y)))
        });
        let km_a_pixel = (high.x - low.x).max(high.y - low.y).max(1_000.0) * 1.2 / f64::from(side);
        Self { canvas, corner, side, centre: low.toward(high, 0.5), km_a_pixel, taken: Vec::new() }
    }

    pub fn pixel(&self, point: Point) -> canvas::Point {
        let offset = |km: f64| (km / self.km_a_pixel) as f32 + self.side / 2.0;
        (self.corner.0 + offset(point.x - self.centre.x), self.corner.1 + offset(point.y - self.centre.y))
    }

    fn holds(&self, (x, y): canvas::Point, margin: f32) -> bool {
        let inside = -margin..self.side + margin;
        inside.contains(&(x - self.corner.0)) && inside.contains(&(y - self.corner.1))
    }

    /// A line through points, solid or dashed.
    pub fn path(&mut self, points: impl IntoIterator<Item = Point>, stroke: f32, dashed: bool, color: Color) {
        let pixels: Vec<_> = points.into_iter().map(|point| self.pixel(point)).collect();
        for &[from, to] in pixels.array_windows() {
            if !self.holds(from, self.side) || !self.holds(to, self.side) {
                continue;
            }
            let pieces = ((to.0 - from.0).hypot(to.1 - from.1) / PIECE).ceil().max(1.0);
            let at =
                |piece: f32| (from.0 + (to.0 - from.0) * piece / pieces, from.1 + (to.1 - from.1) * piece / pieces);
            for piece in (0..pieces as u32).map(|piece| piece as f32) {
                self.canvas.line(at(piece), at(piece + if dashed { 0.5 } else { 1.0 }), stroke, color);
            }
        }
    }

    /// An arrowhead halfway along each stretch of a path that has room for one.
    pub fn arrows(&mut self, points: &[Point], color: Color) {
        for &[from, to] in points.array_windows() {
            let (from, to) = (self.pixel(from), self.pixel(to));
            let (length, tip) = ((to.0 - from.0).hypot(to.1 - from.1), (from.0.midpoint(to.0), from.1.midpoint(to.1)));
            let (dx, dy) = ((to.0 - from.0) / length, (to.1 - from.1) / length);
            for side in [-3.5, 3.5].into_iter().filter(|_| length >= 4.0 * PIECE) {
                self.canvas.line((tip.0 - 7.0 * dx + side * dy, tip.1 - 7.0 * dy - side * dx), tip, 1.3, color);
            }
        }
    }

    /// Keeps labels off a mark.
    pub fn reserve(&mut self, point: Point, radius: f32) {
        let (x, y) = self.pixel(point);
        if self.taken.len() < MAX_TAKEN / 2 {
            self.taken.push([x - radius, y - radius, x + radius, y + radius]);
        }
    }

    /// Writes beside a point, if there is room.
    pub fn label(&mut self, point: Point, text: &str, color: Color) {
        if self.taken.len() >= MAX_TAKEN {
            return;
        }
        let text = format!("{text:.60}");
        let ((x, y), width) = (self.pixel(point), Canvas::text_width(&text, TEXT));
        let places = [0.0, -TEXT, TEXT, -2.0 * TEXT, 2.0 * TEXT].into_iter().flat_map(|rise| {
            [x + 10.0, x - 10.0 - width].map(|left| [left, y + rise - TEXT / 2.0, left + width, y + rise + TEXT / 2.0])
        });
        let overlap = |a: &[f32; 4], b: &[f32; 4]| a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
        let mut places = places.filter(|at| self.holds((at[0], at[1]), 0.0) && self.holds((at[2], at[3]), 0.0));
        if let Some(place) = places.find(|place| !self.taken.iter().any(|taken| overlap(place, taken))) {
            // A dark outline keeps the text clear of the lines under it.
            for (dx, dy) in [(-1.5, 0.0), (1.5, 0.0), (0.0, -1.0), (0.0, 1.0)] {
                self.canvas.text(&text, (place[0] + dx, place[1] + TEXT / 2.0 + dy), TEXT, Align::Left, SPACE);
            }
            self.canvas.text(&text, (place[0], place[1] + TEXT / 2.0), TEXT, Align::Left, color);
            self.taken.push(place);
        }
    }

    /// A bar of a round length, in the bottom left corner.
    pub fn scale_bar(&mut self) {
        let width_km = self.km_a_pixel * f64::from(self.side);
        let (unit_km, unit) = if width_km > AU_KM { (AU_KM, "AU") } else { (1.0, "km") };
        let length = ticks(0.0, width_km / unit_km, 10).get(1).copied().unwrap_or(1.0);
        let (left, y) = (self.corner.0 + 16.0, self.corner.1 + self.side - 18.0);
        let right = left + (length * unit_km / self.km_a_pixel) as f32;
        self.canvas.line((left, y), (right, y), 2.0, FAINT);
        self.canvas.text(&format!("{} {unit}", short(length)), (right + 8.0, y), TEXT, Align::Left, FAINT);
        self.taken.push([left, y - TEXT, right + 90.0, y + TEXT]);
    }
}
