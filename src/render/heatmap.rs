//! Pictures of a zone's ore.

use image::RgbImage;

use super::View;
use super::legend::{Entry, Legend, Mark, Ramp};
use super::map::MapPicture;
use super::numbers::{grouped, short};
use super::palette::{self, Color, DISTINCT, FAINT, INK, PAPER};
use super::pointers::{self, Pointer};
use crate::Result;
use crate::world::{MaterialId, Materials, Node, Rect, Zone, ZoneMap};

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
    let mut picture = MapPicture::new(map, view, 3 * ores.len(), 1.0)?;
    let region = picture.region;
    let in_view = |ore: &Ore<'_>| ore.nodes.iter().filter(|node| node.area.intersection(region).is_some()).count();
    let is_single = ores.len() == 1;
    let colors = if is_single { vec![INK] } else { colors(&ores.iter().map(|ore| ore.material).collect::<Vec<_>>()) };
    let mut legend = Legend::default();

    for (ore, &color) in ores.iter().zip(&colors) {
        let name = materials.name(ore.material);
        if let keep_out @ 1.. = materials.keep_out(ore.material) {
            legend.keys.extend(picture.keep_out(keep_out, name, palette::blend(color, FAINT, 0.3)));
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
            picture.paint(Rect::new(tile.x, tile.y, 1, 1), shade);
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
    let marks = ores.iter().zip(&colors).flat_map(|(ore, &color)| {
        let name = (!is_single).then(|| materials.name(ore.material));
        ore.nodes.iter().map(move |node| Pointer { area: node.area, color, name })
    });
    pointers::draw(&mut picture, marks);
    let subject = if is_single { materials.name(ores[0].material) } else { "ore" };
    let remark = if region == map.zone.bounds() {
        remark.to_owned()
    } else {
        format!("{remark} · totals are for the region shown")
    };
    Ok(picture.finish(subject, &remark, legend))
}

fn tint(color: Color, richness: f64) -> Color {
    palette::blend(palette::blend(PAPER, color, 0.72), palette::blend(color, [255; 3], 0.35), richness.sqrt() as f32)
}

/// A colour for each of a zone's materials.
pub fn colors(materials: &[MaterialId]) -> Vec<Color> {
    let own = |material: &MaterialId| COMMON.iter().position(|&id| id == material.0);
    let free = (0..DISTINCT.len()).filter(|&place| materials.iter().all(|material| own(material) != Some(place)));
    let mut spare = free.chain((0..DISTINCT.len()).cycle());
    materials.iter().map(|material| DISTINCT[own(material).or_else(|| spare.next()).unwrap_or(0)]).collect()
}
