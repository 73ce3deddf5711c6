//! Rings and names that let the eye find nodes, which are tiny on a map of a whole zone.

use super::canvas::{Align, Canvas, Point};
use super::map::MapPicture;
use super::palette::{self, Color, INK, PAPER};
use crate::world::Rect;

/// With more nodes in view than these, names and then rings would hide the map.
const MOST_NAMES: usize = 150;
const MOST_RINGS: usize = 600;
/// A node of a greater radius than this, in the map's units, needs no ring.
const PLAIN_TO_SEE: f32 = 32.0;

pub(super) struct Pointer<'a> {
    pub area: Rect,
    pub color: Color,
    pub name: Option<&'a str>,
}

pub(super) fn draw<'a>(picture: &mut MapPicture, pointers: impl Iterator<Item = Pointer<'a>>) {
    let (unit, region) = (picture.unit, picture.region);
    let in_view = pointers.filter(|pointer| pointer.area.intersection(region).is_some_and(|shown| shown != region));
    let place = |pointer: Pointer<'a>| {
        let Rect { x, y, width, height } = pointer.area;
        let centre = picture.point(x as f32 + width as f32 / 2.0, y as f32 + height as f32 / 2.0);
        (centre, (0.6 * width.max(height) as f32 * picture.scale + 2.0 * unit).max(9.0 * unit), pointer)
    };
    let rings: Vec<_> = in_view.take(MOST_RINGS + 1).map(place).collect();
    // The centres and half sizes of what a name must not cover.
    let mut taken: Vec<(Point, Point)> =
        rings.iter().map(|&(centre, radius, _)| (centre, (0.85 * radius, 0.85 * radius))).collect();
    picture.mark(|canvas| {
        for &(centre, radius, Pointer { color, .. }) in rings.iter().filter(|_| rings.len() <= MOST_RINGS) {
            if radius < PLAIN_TO_SEE * unit {
                canvas.ring(centre, radius, 1.4 * unit, None, color);
            }
        }
        for &((x, y), radius, Pointer { color, name, .. }) in rings.iter().filter(|_| rings.len() <= MOST_NAMES) {
            let Some(name) = name else { continue };
            let half = (Canvas::text_width(name, 12.0 * unit) / 2.0 + 2.5 * unit, 6.5 * unit);
            let (aside, below) = (radius + half.0 + 2.0 * unit, radius + half.1 + 2.0 * unit);
            let is_free = |at: &Point| {
                taken.iter().all(|(other, size)| {
                    (at.0 - other.0).abs() > half.0 + size.0 || (at.1 - other.1).abs() > half.1 + size.1
                })
            };
            if let Some(at) = [(x, y + below), (x, y - below), (x + aside, y), (x - aside, y)].into_iter().find(is_free)
            {
                canvas.rect((at.0 - half.0, at.1 - half.1), (2.0 * half.0, 2.0 * half.1), PAPER);
                canvas.text(name, at, 12.0 * unit, Align::Centre, palette::blend(color, INK, 0.25));
                taken.push((at, half));
            }
        }
    });
}
