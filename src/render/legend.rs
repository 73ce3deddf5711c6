//! The column beside a map that says what its colours and marks mean. Sizes are in the map's units.

use super::canvas::{Align, Canvas, Point};
use super::numbers::ticks;
use super::palette::{Color, FAINT, INK, PAPER};

pub(super) const WIDTH: f32 = 270.0;
const LINE: f32 = 22.0;
const RAMP_HEIGHT: f32 = 220.0;

/// The height of a legend that has a ramp, the keys of every map, and this many lines more.
pub(super) fn height(lines: usize) -> f32 {
    RAMP_HEIGHT + LINE * (lines + 10) as f32
}

#[derive(Clone, Copy)]
pub(super) enum Mark {
    Swatch,
    Ring,
    Cross,
    Dashes,
    Base,
    Teleport,
}

impl Mark {
    pub fn draw(self, canvas: &mut Canvas, (x, y): Point, unit: f32, color: Color) {
        let mut square = |half: f32, color| {
            canvas.rect((x - half * unit, y - half * unit), (2.0 * half * unit, 2.0 * half * unit), color)
        };
        match self {
            Self::Swatch => square(7.0, color),
            Self::Base => {
                [(6.5, PAPER), (5.0, color), (2.0, PAPER)].into_iter().for_each(|(half, color)| square(half, color))
            }
            Self::Teleport => [(7.5, PAPER), (5.5, color)]
                .into_iter()
                .for_each(|(radius, color)| canvas.diamond((x, y), radius * unit, color)),
            Self::Ring => canvas.ring((x, y), 6.0 * unit, 1.5 * unit, None, color),
            Self::Dashes => canvas.ring((x, y), 7.6 * unit, unit, Some(4.0 * unit), color),
            Self::Cross => [-4.0, 4.0].into_iter().for_each(|d: f32| {
                canvas.line((x - 4.0 * unit, y + d * unit), (x + 4.0 * unit, y - d * unit), 1.6 * unit, color);
            }),
        }
    }
}

pub(super) struct Entry {
    mark: Mark,
    color: Color,
    label: String,
    pub detail: Option<String>,
}

impl Entry {
    pub fn new(mark: Mark, color: Color, label: String) -> Self {
        Self { mark, color, label, detail: None }
    }
}

/// Colours that stand for the numbers from `low` to `high`.
pub(super) struct Ramp {
    pub title: String,
    pub low: f64,
    pub high: f64,
    /// The greatest value, if it lies far above `high`.
    pub outlier: Option<f64>,
    pub colors: fn(f64) -> Color,
    pub label: fn(f64) -> String,
}

impl Ramp {
    /// A ramp for values that are not negative. A few extreme ones, as in a pocket, do not wash the rest out.
    pub fn fitting(
        title: &str,
        low: f64,
        mut values: Vec<f64>,
        colors: fn(f64) -> Color,
        label: fn(f64) -> String,
    ) -> Self {
        let most = values.iter().copied().fold(low, f64::max);
        let place = values.len() * 99 / 100;
        let usual = if values.is_empty() { most } else { *values.select_nth_unstable_by(place, f64::total_cmp).1 };
        let (high, outlier) = if most > 2.0 * usual && usual > low { (usual, Some(most)) } else { (most, None) };
        Self { title: title.into(), low, high, outlier, colors, label }
    }

    /// Where a value lies on the ramp, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        if self.high > self.low { ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0) } else { 1.0 }
    }

    pub fn color(&self, value: f64) -> Color {
        (self.colors)(self.share(value))
    }

    fn draw(&self, canvas: &mut Canvas, (left, top): Point, unit: f32) -> f32 {
        canvas.text(&self.title, (left, top), 15.0 * unit, Align::Left, INK);
        let (top, height) = (top + LINE * unit, RAMP_HEIGHT * unit);
        for row in 0..height as u32 {
            let value = self.high - (self.high - self.low) * f64::from(row as f32 / height);
            canvas.rect((left, top + row as f32), (20.0 * unit, 1.0), self.color(value));
        }
        for tick in ticks(self.low, self.high, 8) {
            let y = top
                + height
                    * if self.high > self.low { ((self.high - tick) / (self.high - self.low)) as f32 } else { 0.5 };
            canvas.line((left + 20.0 * unit, y), (left + 25.0 * unit, y), unit, FAINT);
            canvas.text(&(self.label)(tick), (left + 30.0 * unit, y), 14.0 * unit, Align::Left, FAINT);
        }
        if let Some(most) = self.outlier {
            canvas.text(
                &format!("a few up to {}", (self.label)(most)),
                (left + 96.0 * unit, top + 6.0 * unit),
                13.0 * unit,
                Align::Left,
                FAINT,
            );
        }
        top + height + 1.5 * LINE * unit
    }
}

#[derive(Default)]
pub(super) struct Legend {
    /// What the map is about.
    pub subjects: Vec<Entry>,
    pub ramp: Option<Ramp>,
    /// Everything else on it.
    pub keys: Vec<Entry>,
}

impl Legend {
    /// Returns where it ends.
    pub fn draw(&self, canvas: &mut Canvas, corner: Point, unit: f32) -> f32 {
        let left = corner.0 + 22.0 * unit;
        let draw_entries = |canvas: &mut Canvas, entries: &[Entry], mut y: f32, size: f32, ink: Color| {
            for entry in entries {
                entry.mark.draw(canvas, (left + 8.0 * unit, y), unit, entry.color);
                canvas.text(&entry.label, (left + 26.0 * unit, y), size * unit, Align::Left, ink);
                if let Some(detail) = &entry.detail {
                    y += 0.9 * LINE * unit;
                    canvas.text(detail, (left + 26.0 * unit, y), 13.5 * unit, Align::Left, FAINT);
                }
                y += 1.1 * LINE * unit;
            }
            y + 0.5 * LINE * unit * f32::from(!entries.is_empty())
        };
        let y = draw_entries(canvas, &self.subjects, corner.1 + 8.0 * unit, 17.0, INK);
        let y = self.ramp.as_ref().map_or(y, |ramp| ramp.draw(canvas, (left, y), unit));
        draw_entries(canvas, &self.keys, y, 14.0, FAINT)
    }
}
