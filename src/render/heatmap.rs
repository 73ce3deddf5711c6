//! Pictures of a zone's ore.

use image::RgbImage;

use super::View;
use super::canvas::{Align, Canvas};
use super::legend::{Entry, Legend, Mark, Ramp};
use super::map::MapPicture;
use super::numbers::{grouped, short};
use super::palette::{self, Color, DISTINCT, INK, PAPER};
use crate::Result;
use crate::world::{MaterialId, Materials, Node, Rect, Zone, ZoneMap};

/// With more nodes in view than these, names and then rings would hide the map.
const MOST_LABELS: usize = 120;
const MOST_RINGS: usize = 600;
/// The game's common materials have the same colour in every zone: the one at their place in this list.
const COMMON: [u8; 10] = [1, 2, 3, 4, 5, 6, 12, 16, 13, 15];

/// The nodes of one material.
pub struct Ore<'a> {
    /// The material.
    pub material: MaterialId,
    /// Its nodes.
    pub nodes: Vec<&'a Node>,
}

impl<'a> Ore<'a> {
    /// Sorts nodes by the zone's materials.
    pub fn by_material(zone: &Zone, nodes: impl Iterator<Item = (MaterialId, &'a Node)> + Clone) -> Vec<Self> {
        let of = |material| nodes.clone().filter(|&(held, _)| held == material).map(|(_, node)| node).collect();
        zone.materials().map(|material| Self { material, nodes: of(material) }).collect()
    }
}

/// Draws a zone. One material gets a ramp with a numbered scale; several get a colour each, brighter where richer.
/// `remark` goes under the title.
pub fn draw(map: &ZoneMap, materials: &Materials, ores: &[Ore], view: &View, remark: &str) -> Result<RgbImage> {
    let mut picture = MapPicture::new(map, view, 3 * ores.len())?;
    let region = picture.region;
    let in_view = |ore: &Ore<'_>| ore.nodes.iter().filter(|node| node.area.intersection(region).is_some()).count();
    let shown: usize = ores.iter().map(in_view).sum();
    let is_single = ores.len() == 1;
    let colors = if is_single { vec![INK] } else { colors(ores) };
    let mut legend = Legend::default();

    for (ore, &color) in ores.iter().zip(&colors) {
        let name = materials.name(ore.material);
        if let keep_out @ 1.. = materials.keep_out(ore.material) {
            legend.keys.extend(picture.keep_out(keep_out, name, palette::blend(PAPER, color, 0.7)));
        }
    }
    for (ore, &color) in ores.iter().zip(&colors) {
        let visible = ore.nodes.iter().filter(|node| node.area.intersection(region).is_some());
        let mut tiles: Vec<_> = visible
            .flat_map(|node| node.ore())
            .filter(|(tile, _)| region.contains(*tile))
            .map(|(tile, amount)| (tile, f64::from(amount)))
            .collect();
        // Where nodes overlap, a tile holds the ore of both.
        tiles.sort_by_key(|(tile, _)| (tile.y, tile.x));
        tiles.dedup_by(|later, kept| (later.0 == kept.0).then(|| kept.1 += later.1).is_some());
        let amounts: Vec<_> = tiles.iter().map(|&(_, amount)| amount).collect();
        let (total, least) = (amounts.iter().sum(), amounts.iter().copied().reduce(f64::min).unwrap_or(0.0));
        let ramp = Ramp::fitting("units on a tile", least, amounts, palette::ramp_on_land, short);
        for (tile, amount) in tiles {
            let shade = if is_single { ramp.color(amount) } else { tint(color, ramp.share(amount)) };
            picture.paint(Rect::new(tile.x, tile.y, 1, 1), shade, 1.0);
        }
        let mut entry =
            Entry::new(if is_single { Mark::Ring } else { Mark::Swatch }, color, materials.name(ore.material).into());
        let nodes = match in_view(ore) {
            1 => "1 node".into(),
            count => format!("{} nodes", grouped(count as u64)),
        };
        entry.detail = Some(format!("{nodes} · {} units", short(total)));
        legend.subjects.push(entry);
        legend.ramp = is_single.then_some(ramp);
    }
    for (ore, &color) in ores.iter().zip(&colors).filter(|_| shown <= MOST_RINGS) {
        let label = (!is_single && shown <= MOST_LABELS).then(|| materials.name(ore.material));
        ore.nodes.iter().for_each(|node| point_out(&mut picture, node.area, color, label));
    }
    let subject = if is_single { materials.name(ores[0].material) } else { "ore" };
    let remark = if region == map.zone.bounds() {
        remark.to_owned()
    } else {
        format!("{remark} · totals are for the region shown")
    };
    Ok(picture.finish(subject, &remark, legend))
}

/// Rings a node that is too small to be seen at a glance, and names it.
fn point_out(picture: &mut MapPicture, area: Rect, color: Color, label: Option<&str>) {
    let (unit, radius) = (picture.unit, 0.6 * area.width.max(area.height) as f32 * picture.scale);
    if area.intersection(picture.region).is_none() || area == picture.region {
        return;
    }
    let (x, y) = picture.point(area.x as f32 + area.width as f32 / 2.0, area.y as f32 + area.height as f32 / 2.0);
    let is_small = radius < 32.0 * unit;
    let radius =
        if is_small { (radius + 2.0 * unit).max(9.0 * unit) } else { 0.5 * area.height as f32 * picture.scale };
    picture.mark(|canvas| {
        if is_small {
            canvas.ring((x, y), radius, 1.4 * unit, None, color);
        }
        if let Some(label) = label {
            let (size, y) = (12.0 * unit, y + radius + 9.0 * unit);
            let width = Canvas::text_width(label, size) + 5.0 * unit;
            canvas.rect((x - width / 2.0, y - 0.55 * size), (width, 1.1 * size), PAPER);
            canvas.text(label, (x, y), size, Align::Centre, palette::blend(color, INK, 0.25));
        }
    });
}

fn tint(color: Color, richness: f64) -> Color {
    palette::blend(palette::blend(PAPER, color, 0.72), palette::blend(color, [255; 3], 0.35), richness.sqrt() as f32)
}

fn colors(ores: &[Ore]) -> Vec<Color> {
    let own = |ore: &Ore| COMMON.iter().position(|&id| id == ore.material.0);
    let free = (0..DISTINCT.len()).filter(|&place| ores.iter().all(|ore| own(ore) != Some(place)));
    let mut spare = free.chain((0..DISTINCT.len()).cycle());
    ores.iter().map(|ore| DISTINCT[own(ore).or_else(|| spare.next()).unwrap_or(0)]).collect()
}
