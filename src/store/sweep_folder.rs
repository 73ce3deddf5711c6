//! The files that show a sweep: `report.json`, `report.html`, and the maps.

use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;

use super::output::Output;
use super::sweep_db::{FINISHED, SweepStore};
use crate::formats::npy;
use crate::render::png;
use crate::render::sweep::maps::LayerMaps;
use crate::render::sweep::report_page::{self, Section, zone_page_name};
use crate::render::sweep::{Picture, findings};
use crate::sweep::report::{LayerReport, Report, file_stem};
use crate::sweep::{LayerSweep, Measure};
use crate::world::{Finding, World, ZoneMap};
use crate::{Error, Result};

/// With more layers than this, in more than one zone, each zone gets a page of its own.
const MOST_LAYERS_ON_A_PAGE: usize = 12;
/// Layers are drawn in parallel as far as their maps have this many bins together.
const BINS_AT_ONCE: usize = 1 << 21;

/// Files to write: their names and contents.
pub(super) type Files = Vec<(String, Vec<u8>)>;

pub(super) fn has_zone_pages(zones: usize, layers: usize) -> bool {
    zones > 1 && layers > MOST_LAYERS_ON_A_PAGE
}

fn is_paged(world: &World) -> bool {
    has_zone_pages(world.zones.len(), world.zones.iter().map(|zone| zone.layers.len()).sum())
}

/// Fails if writing the sweep's files to `dir` would replace something that it may not.
pub(super) fn check(dir: &Path, command: &str, world: &World, pictures: bool) -> Result<()> {
    let mut names = vec![FINISHED.to_owned(), "report.json".into()];
    for zone in world.zones.iter().filter(|_| pictures) {
        names.extend(is_paged(world).then(|| zone_page_name(zone.id)));
        for stem in zone.layers.iter().map(|layer| file_stem(zone.id, layer, world.materials.name(layer.material))) {
            names.extend(["chance.png", "chance.npy", "mean.png", "mean.npy"].map(|ending| format!("{stem}-{ending}")));
        }
    }
    Output::check(dir, command, names.iter().map(String::as_str).chain(pictures.then_some("report.html")))
}

/// `report.json`.
#[derive(Serialize)]
struct WithFindings<'a> {
    #[serde(flatten)]
    report: &'a Report,
    findings: Vec<Finding>,
}

impl Report {
    /// The bytes of `report.json`.
    pub fn to_json(&self) -> Vec<u8> {
        let mut json = serde_json::to_vec_pretty(&WithFindings { report: self, findings: findings::of(&self.layers) })
            .expect("a report is plain data");
        json.push(b'\n');
        json
    }
}

/// Stages everything but the database. `layer_done` is called for each layer, and may end the work with an error.
pub(super) fn write(
    store: &SweepStore,
    output: &mut Output,
    pictures: bool,
    layer_done: &dyn Fn() -> Result<()>,
) -> Result<Report> {
    let (world, by) = (store.world(), store.subject.options.by);
    let (mut layers, mut sections) = (Vec::new(), Vec::new());
    for zone in &world.zones {
        let (map, first) = (pictures.then(|| store.map(zone)).transpose()?, layers.len());
        let bins = LayerSweep::bins(zone, store.subject.options).count();
        for some in zone.layers.chunks((BINS_AT_ONCE / bins).max(1)) {
            let sweeps =
                some.iter().map(|settings| store.finished_layer(zone, settings)).collect::<Result<Vec<_>>>()?;
            let show = |(sweep, settings): (LayerSweep, _)| {
                let layer = sweep.report(zone, settings, &world.materials);
                Ok((map.as_ref().map(|map| draw(map, &sweep, &layer, by)).transpose()?, layer))
            };
            for (drawn, layer) in sweeps.into_par_iter().zip(some).map(show).collect::<Result<Vec<_>, Error>>()? {
                if let Some((files, section)) = drawn {
                    files.iter().try_for_each(|(name, bytes)| output.write(name, bytes))?;
                    sections.push(section);
                }
                layers.push(layer);
                layer_done()?;
            }
        }
        if pictures && is_paged(world) {
            let title = format!("Ore sweep: {} (zone {})", zone.name, zone.id);
            output.write(
                &zone_page_name(zone.id),
                report_page::page(&title, store.seeds(), &layers[first..], &std::mem::take(&mut sections), true),
            )?;
        }
    }
    if pictures {
        output.write("report.html", report_page::page("Ore sweep", store.seeds(), &layers, &sections, false))?;
    }
    let report = Report::new(store.seeds().clone(), by, layers);
    output.write("report.json", report.to_json())?;
    Ok(report)
}

fn draw(map: &ZoneMap, sweep: &LayerSweep, layer: &LayerReport, by: Measure) -> Result<(Files, Section)> {
    let maps = LayerMaps { map, layer, bins: sweep.maps.bins };
    let save = |stem: &str, values: &[f32], image: Result<image::RgbImage>| {
        let image = image?;
        Ok::<_, Error>((
            [(format!("{stem}.png"), png::encode(&image)), (format!("{stem}.npy"), npy::encode(maps.bins, values))],
            Picture::new(&image),
        ))
    };
    let (chance, mean) = (sweep.chance(), sweep.mean_amount());
    let (chance, mean) = rayon::join(
        || save(&layer.maps.chance, &chance, maps.chance(&chance, &[], &sweep.pockets())),
        || save(&layer.maps.mean, &mean, maps.mean(&mean)),
    );
    let ((chance_files, chance), (mean_files, mean)) = (chance?, mean?);
    Ok((chance_files.into_iter().chain(mean_files).collect(), report_page::section(layer, by, &chance, &mean)))
}
