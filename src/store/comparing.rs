//! Comparing two sweeps into a folder.

use std::path::Path;

use serde::Serialize;

use super::output::Output;
use super::sweep_db::SweepStore;
use super::sweep_folder::has_zone_pages;
use crate::error::ensure;
use crate::formats::npy;
use crate::render::png;
use crate::render::sweep::Picture;
use crate::render::sweep::compare_page::{self, Section, zone_page_name};
use crate::render::sweep::maps::LayerMaps;
use crate::sweep::report::{LayerReport, file_stem};
use crate::sweep::{Comparison, difference_map};
use crate::world::{LayerSettings, Zone, ZoneMap};
use crate::{Error, Result};

/// What `compare.json` holds.
#[derive(Debug, Serialize)]
pub struct Compared {
    /// The version of this format.
    pub version: u32,
    /// The layers that both sweeps have.
    pub layers: Vec<Comparison>,
    /// Remarks on the layers that are identical, or that only one sweep has.
    pub notes: Vec<String>,
}

/// Compares two finished sweeps, and writes `compare.html`, `compare.json` and the difference maps to `out`.
pub fn compare(dirs: [&Path; 2], out: &Path, force: bool) -> Result<Compared> {
    let stores = [SweepStore::open(dirs[0])?, SweepStore::open(dirs[1])?];
    let names = [0, 1].map(|side| format!("{}, seeds {}", dirs[side].display(), stores[side].seeds()));
    let (mut layers, mut changed, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    for (side, place) in ["first", "second"].into_iter().enumerate() {
        let (world, other) = (stores[side].world(), stores[1 - side].world());
        for (zone, settings) in
            world.zones.iter().flat_map(|zone| zone.layers.iter().map(move |settings| (zone, settings)))
        {
            match other.zone(zone.id).and_then(|twin| Some((twin, twin.layer(settings.material)?))) {
                None => notes.push(format!(
                    "Only the {place} sweep has {} in zone {}.",
                    world.materials.name(settings.material),
                    zone.id
                )),
                Some(twin) if side == 0 => {
                    let pair = [(zone, settings), twin];
                    let report = |side: usize| {
                        Ok::<_, Error>(stores[side].finished_layer(pair[side].0, pair[side].1)?.report(
                            pair[side].0,
                            pair[side].1,
                            &stores[side].world().materials,
                        ))
                    };
                    let reports = [report(0)?, report(1)?];
                    layers.push(Comparison::new(&reports[0], &reports[1]));
                    changed.extend(
                        layers.last().filter(|comparison| !comparison.identical).map(|comparison| Changed {
                            pair,
                            reports,
                            comparison: comparison.clone(),
                        }),
                    );
                }
                Some(_) => {}
            }
        }
    }
    ensure!(!layers.is_empty(), "{} and {} have no zone and material in common", dirs[0].display(), dirs[1].display());
    notes.extend(
        (layers.len() > changed.len()).then(|| {
            format!("Layers that are identical in both: {} of {}.", layers.len() - changed.len(), layers.len())
        }),
    );

    let mut output = Output::begin(out, "compare", force)?;
    let by_zone: Vec<_> = changed.chunk_by(|a, b| a.comparison.zone == b.comparison.zone).collect();
    let page = |changed: &[Changed], notes: &[String], sections: &[Section]| {
        let listed: Vec<_> = changed.iter().map(|layer| (&layer.reports[1], &layer.comparison)).collect();
        compare_page::page([&names[0], &names[1]], &listed, notes, sections)
    };
    let mut sections = Vec::new();
    for in_zone in &by_zone {
        let maps = [stores[0].map(in_zone[0].pair[0].0)?, stores[1].map(in_zone[0].pair[1].0)?];
        for layer in *in_zone {
            sections.push(layer.draw(&stores, &maps, &mut output)?);
        }
        if has_zone_pages(by_zone.len(), changed.len()) {
            output.write(
                &zone_page_name(in_zone[0].comparison.zone),
                page(in_zone, &[], &std::mem::take(&mut sections)),
            )?;
        }
    }
    output.write("compare.html", page(&changed, &notes, &sections))?;
    let compared = Compared { version: 1, layers, notes };
    output.write("compare.json", serde_json::to_vec_pretty(&compared).map_err(Error::at(out))?)?;
    output.commit()?;
    Ok(compared)
}

/// A layer that differs, as each sweep has it.
struct Changed<'a> {
    pair: [(&'a Zone, &'a LayerSettings); 2],
    reports: [LayerReport; 2],
    comparison: Comparison,
}

impl Changed<'_> {
    fn draw(&self, stores: &[SweepStore; 2], maps: &[ZoneMap; 2], output: &mut Output) -> Result<Section> {
        let [before, after] = [0, 1].map(|side| stores[side].layer(self.pair[side].0, self.pair[side].1));
        let sweeps = [before?, after?];
        let drawer = |side: usize, bins| LayerMaps { map: &maps[side], layer: &self.reports[side], bins };
        // One scale for both, so that the same colour means the same chance.
        let chances = sweeps.each_ref().map(|sweep| sweep.chance());
        let chance = |side: usize| {
            drawer(side, sweeps[side].maps.bins)
                .chance(&chances[side], &chances[1 - side], &sweeps[side].pockets())
                .map(|image| Picture::new(&image))
        };
        let (first, second) = rayon::join(|| chance(0), || chance(1));
        let stem = format!("{}-difference", file_stem(self.comparison.zone, self.pair[1].1, &self.comparison.material));
        let mut difference = None;
        if let Some((bins, values)) = difference_map(&sweeps[0], &sweeps[1]) {
            let image = drawer(1, bins).difference(&values)?;
            output.write(&format!("{stem}.png"), png::encode(&image))?;
            output.write(&format!("{stem}.npy"), npy::encode(bins, &values))?;
            difference = Some(Picture::new(&image));
        }
        Ok(compare_page::section(
            self.reports.each_ref(),
            &self.comparison,
            &[first?, second?],
            difference.as_ref().map(|picture| (picture, stem.as_str())),
        ))
    }
}
