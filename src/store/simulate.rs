//! Simulating miners on a copy of a store, into a folder of results.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::output::Output;
use super::{Store, heatmap_name};
use crate::formats::table::{self, as_text};
use crate::formats::world_folder::groups;
use crate::mine::simulation::{MaterialReport, Report, Simulation};
use crate::mine::{Mine, Seconds};
use crate::render::heatmap::{self, Ore};
use crate::render::{View, png, simulation};
use crate::world::{Filter, Node, Zone};
use crate::{Error, Result};

/// The chart's name in a simulation's folder.
pub const SIMULATION_CHART: &str = "simulation.png";
const TABLE: &str = "simulation.csv";
const COMMAND: &str = "simulate";
const MOMENTS: [&str; 2] = ["-before", "-after"];

/// A simulation of a store, and where its results go.
pub struct Trial<'a> {
    /// The store's folder. Nothing in the store changes.
    pub store: &'a Path,
    /// The zones and materials among which the miners are shared.
    pub filter: Filter,
    /// Who mines, and for how long.
    pub simulation: Simulation,
    /// The folder for the table, the chart and the heatmaps.
    pub out: &'a Path,
    /// Whether to draw each zone before and after.
    pub heatmaps: bool,
    /// Whether to replace what is not an earlier run's unmodified output.
    pub force: bool,
    /// When this is raised, the run ends soon with [`Error::Interrupted`].
    pub stop: &'a AtomicBool,
}

impl Trial<'_> {
    /// Runs it. `progress` hears the world time that has passed.
    pub fn run(&self, progress: impl FnMut(Seconds)) -> Result<Report> {
        let store = Store::open(self.store)?;
        let chosen = store.world().select(&self.filter)?;
        let world = self.simulation.worked(&chosen)?;
        let drawn = if self.heatmaps { world.zones.as_slice() } else { &[] };
        if !self.force {
            let names: Vec<_> = drawn.iter().flat_map(|zone| MOMENTS.map(|when| heatmap_name(zone.id, when))).collect();
            Output::check(self.out, COMMAND, names.iter().map(String::as_str).chain([TABLE, SIMULATION_CHART]))?;
        }
        let end = Seconds(store.clock().0.saturating_add(self.simulation.length.0));
        let remarks = [store.remark(store.clock()), format!("{} · simulated", store.remark(end))];
        let mut mine = store.into_part(&world)?;
        let nodes = |mine: &Mine, zone: &Zone| -> Vec<(_, Node)> {
            mine.nodes(zone.id).map(|(material, deposit)| (material, deposit.node().clone())).collect()
        };
        let mut before = drawn.iter().map(|zone| nodes(&mine, zone)).collect::<Vec<_>>().into_iter();
        let mut output = Output::begin(self.out, COMMAND, self.force)?;
        let report = self.simulation.run(&mut mine, self.stop, progress)?;

        for zones in groups(drawn) {
            let draw = |(zone, before): (&Zone, Vec<_>)| {
                let map = mine.map(zone)?;
                let picture = |(nodes, remark): (Vec<(_, Node)>, &String)| {
                    let ores = Ore::by_material(zone, nodes.iter().map(|(material, node)| (*material, node)));
                    Ok(png::encode(&heatmap::draw(&map, &world.materials, &ores, &View::default(), remark)?))
                };
                [before, nodes(&mine, zone)].into_par_iter().zip(&remarks).map(picture).collect::<Result<Vec<_>>>()
            };
            let jobs: Vec<_> = zones.iter().zip(before.by_ref()).collect();
            for (zone, pictures) in zones.iter().zip(jobs.into_par_iter().map(draw).collect::<Result<Vec<_>>>()?) {
                MOMENTS
                    .iter()
                    .zip(pictures)
                    .try_for_each(|(when, png)| output.write(&heatmap_name(zone.id, when), png))?;
            }
            if self.stop.load(Ordering::Relaxed) {
                return Err(Error::Interrupted);
            }
        }
        output.write(SIMULATION_CHART, png::encode(&simulation::chart(&self.simulation, &report, &remarks[0])))?;
        output.write(TABLE, table::to_bytes(&HEADER, report.materials.iter().map(row)))?;
        output.commit()?;
        Ok(Report { unworked_layers: self.simulation.unworked_layers(&chosen), ..report })
    }
}

const HEADER: [&str; 12] = [
    "material",
    "miners",
    "nodes",
    "stock",
    "extracted",
    "emptied",
    "expired",
    "grown",
    "stock_lasted_days",
    "shortest_life_days",
    "median_life_days",
    "longest_life_days",
];

fn row(m: &MaterialReport) -> impl Iterator<Item = String> {
    let counts = [m.miners.into(), m.nodes, m.in_ground[0], m.extracted, m.emptied, m.expired, m.grown];
    let times = [m.stock_lasted].into_iter().chain([0, 1, 2].map(|which| m.lifetimes.map(|lives| lives[which])));
    let days = times.map(|time| time.map_or(String::new(), |time| format!("{:.4}", time.days())));
    [as_text(&m.material)].into_iter().chain(counts.map(|count| count.to_string())).chain(days)
}
