//! Rings and names that let the eye find nodes, which are tiny on a map of a whole zone.

use super::canvas::{Align, Canvas, Point};
use super::map::MapPicture;
use super::palette::{self, Color, INK, PAPER};
use crate::world::Rect;

/// With more nodes in view than these, names and then rings would hide the map.
const MOST_NAMES: usize = 150;
const MOST_RINGS: usize = 600;
/// Where most nodes have a greater radius than this, in the map's units, none gets a ring.
const PLAIN_TO_SEE: f32 = 32.0;

pub(super) struct Pointer<'a> {
    pub area: Rect,
    pub color: Color,
    pub name: Option<&'a str>,
}

pub(super) fn draw<'a>(picture: &mut MapPicture, pointers: impl Iterator<Item = Pointer<'a>>) {
    let (unit, region, scale) = (picture.unit, picture.region, picture.scale);
    let in_view = pointers.filter(|pointer| pointer.area.intersection(region).is_some_and(|shown| shown != region));
    let pointers: Vec<_> = in_view.take(MOST_RINGS + 1).collect();
    let radius = |area: Rect| (0.6 * area.width.max(area.height) as f32 * scale + 2.0 * unit).max(9.0 * unit);
    let small = pointers.iter().filter(|pointer| radius(pointer.area) < PLAIN_TO_SEE * unit).count();
    let has_rings = 2 * small > pointers.len() && pointers.len() <= MOST_RINGS;
    // The centre and half the size of some tiles.
    let extent = |Rect { x, y, width, height }: Rect| {
        let (across, down) = (width as f32 / 2.0, height as f32 / 2.0);
        (picture.point(x as f32 + across, y as f32 + down), (across * scale, down * scale))
    };
    let mark = |pointer: &Pointer| match extent(pointer.area) {
        (centre, _) if has_rings => (centre, (radius(pointer.area), radius(pointer.area))),
        plain => plain,
    };
    let (marks, (middle, room)): (Vec<(Point, Point)>, _) = (pointers.iter().map(mark).collect(), extent(region));
    // What a name must not cover.
    let mut taken: Vec<_> = marks.iter().map(|&(centre, size)| (centre, (0.85 * size.0, 0.85 * size.1))).collect();
    picture.mark(|canvas| {
        for (&(centre, size), pointer) in marks.iter().zip(&pointers).filter(|_| has_rings) {
            canvas.ring(centre, size.0, 1.4 * unit, None, pointer.color);
        }
        for (&((x, y), size), pointer) in marks.iter().zip(&pointers).filter(|_| pointers.len() <= MOST_NAMES) {
            let Some(name) = pointer.name else { continue };
            let half = (Canvas::text_width(name, 12.0 * unit) / 2.0 + 2.5 * unit, 6.5 * unit);
            let (aside, below) = (size.0 + half.0 + 2.0 * unit, size.1 + half.1 + 2.0 * unit);
            let is_free = |at: &Point| {
                (at.0 - middle.0).abs() + half.0 <= room.0
                    && (at.1 - middle.1).abs() + half.1 <= room.1
                    && taken.iter().all(|(other, size)| {
                        (at.0 - other.0).abs() > half.0 + size.0 || (at.1 - other.1).abs() > half.1 + size.1
                    })
            };
            if let Some(at) = [(x, y + below), (x, y - below), (x + aside, y), (x - aside, y)].into_iter().find(is_free)
            {
                canvas.rect((at.0 - half.0, at.1 - half.1), (2.0 * half.0, 2.0 * half.1), PAPER);
                canvas.text(name, at, 12.0 * unit, Align::Centre, palette::blend(pointer.color, INK, 0.25));
                taken.push((at, half));
            }
        }
    });
}
