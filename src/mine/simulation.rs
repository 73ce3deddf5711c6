//! A population of miners at work for days.
//!
//! Miners are dealt out in turn to the layers of the world, and stay there. Each works one node until it is gone,
//! stepping to the nearest ore when its tile runs dry, and then picks another at random. Travel takes no time, and
//! every miner has the enabler effect.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Event, EventKind, KEPT_EVENTS, Mine, Modifiers, Request, Seconds, Status};
use crate::error::ensure;
use crate::world::{MaterialId, Tile, World, ZoneId};
use crate::{Error, Result};

/// The most miners.
pub const MAX_MINERS: u32 = 1_000_000;
/// The most drill cycles of all miners together.
pub const MAX_CYCLES: u64 = 100_000_000_000;
/// The stock is noted about this many times.
const SAMPLES: u64 = 600;

/// Who mines, and for how long.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Simulation {
    /// How many miners there are, each with one drill that never rests.
    pub miners: u32,
    /// How long they work.
    pub length: Seconds,
    /// How long a drill cycle takes.
    pub cycle: Seconds,
    /// Every miner's modifier.
    pub modifier: f64,
}

/// How one material fared, over all zones.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MaterialReport {
    /// Its name.
    pub material: String,
    /// Its number.
    pub materialtype: MaterialId,
    /// The miners who worked it.
    pub miners: u32,
    /// The units that they took.
    pub extracted: u64,
    /// The nodes at the start.
    pub nodes: u64,
    /// The nodes that were mined out.
    pub emptied: u64,
    /// The nodes that expired untouched.
    pub expired: u64,
    /// The nodes that grew.
    pub grown: u64,
    /// How long the miners took to extract as much as was in the ground at the start, if they did.
    pub stock_lasted: Option<Seconds>,
    /// The shortest, the median and the longest life of the nodes that were mined out, counted from the start of
    /// the simulation at the earliest.
    pub lifetimes: Option<[Seconds; 3]>,
    /// The units in the ground at each of the report's `times`.
    pub in_ground: Vec<u64>,
    /// The units extracted by each of those times.
    pub extracted_by: Vec<u64>,
}

/// What came of a simulation.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    /// The drill cycles of all miners together.
    pub cycles: u64,
    /// When the stock was noted, counted from the start.
    pub times: Vec<Seconds>,
    /// The layers that were left out, for want of miners.
    pub unworked_layers: usize,
    /// The materials that had miners.
    pub materials: Vec<MaterialReport>,
}

/// A material's figures while they are gathered.
#[derive(Default)]
struct Tally {
    miners: u32,
    expired: u64,
    grown: u64,
    lifetimes: Vec<Seconds>,
    in_ground: Vec<u64>,
    extracted_by: Vec<u64>,
}

impl Simulation {
    /// The part of a world in which there are miners.
    pub fn worked(&self, world: &World) -> Result<World> {
        let Self { miners, length, cycle, modifier } = *self;
        ensure!((1..=MAX_MINERS).contains(&miners), "there are {miners} miners; expected from 1 to {MAX_MINERS}");
        ensure!(cycle.0 > 0 && cycle <= length, "a cycle of {cycle} must be above 0 and fit into {length}");
        Modifiers::checked("the modifier", Some(modifier))?;
        let cycles = (length.0 / cycle.0).saturating_mul(miners.into());
        ensure!(cycles <= MAX_CYCLES, "that is {cycles} drill cycles; the limit is {MAX_CYCLES}");
        let (mut world, mut left) = (world.clone(), miners as usize);
        for zone in &mut world.zones {
            zone.has_gravel = false;
            zone.layers.retain(|layer| layer.max_nodes > 0);
            zone.layers.truncate(left);
            left -= zone.layers.len();
        }
        world.zones.retain(|zone| !zone.layers.is_empty());
        ensure!(!world.zones.is_empty(), "there is nothing to simulate: the chosen zones grow no nodes");
        Ok(world)
    }

    /// How many of a world's layers get no miner.
    pub fn unworked_layers(&self, world: &World) -> usize {
        let layers = world.zones.iter().flat_map(|zone| &zone.layers).filter(|layer| layer.max_nodes > 0);
        layers.count().saturating_sub(self.miners as usize)
    }

    /// Runs it on a mine. `progress` hears the time that has passed; raising `stop` ends the run with
    /// [`Error::Interrupted`].
    pub fn run(&self, mine: &mut Mine, stop: &AtomicBool, mut progress: impl FnMut(Seconds)) -> Result<Report> {
        let world = self.worked(mine.world())?;
        mine.check_advance(self.length)?;
        let places: Vec<_> =
            world.zones.iter().flat_map(|zone| zone.materials().map(|material| (zone.id, material))).collect();
        // No node is on this tile, so each miner begins by choosing one.
        let idle = |&(zone, material)| Request {
            modifier: self.modifier,
            enabler: true,
            ..Request::new(zone, material, Tile::new(u32::MAX, u32::MAX))
        };
        let mut drills: Vec<_> = places.iter().cycle().take(self.miners as usize).map(idle).collect();
        let mut worked_nodes = vec![None; drills.len()];
        let mut tallies: BTreeMap<_, Tally> = BTreeMap::new();
        drills.iter().for_each(|drill| tallies.entry(drill.material).or_default().miners += 1);
        // What a layer lacks at the start is part of the stock, not of the turnover.
        mine.fill_layers()?;
        let (began, steps, mut times) = (mine.clock(), self.length.0 / self.cycle.0, Vec::new());
        let at_start = stock(mine, &places);
        for step in 0..=steps {
            if step.is_multiple_of(steps.div_ceil(SAMPLES)) || step == steps {
                if step == steps {
                    tally(&mut tallies, &places, began, &mine.advance(Seconds(self.length.0 % self.cycle.0))?);
                }
                times.push(Seconds(mine.clock().0 - began.0));
                for (material, [in_ground, extracted, _]) in stock(mine, &places) {
                    let tally = tallies.entry(material).or_default();
                    tally.in_ground.push(in_ground);
                    tally.extracted_by.push(extracted - at_start[&material][1]);
                }
                progress(times[times.len() - 1]);
            }
            if stop.load(Ordering::Relaxed) {
                return Err(Error::Interrupted);
            }
            if step < steps {
                work(mine, &mut drills, &mut worked_nodes, |events| tally(&mut tallies, &places, began, events));
                tally(&mut tallies, &places, began, &mine.advance(self.cycle)?);
            }
        }
        let finish = |(material, tally): (MaterialId, Tally)| {
            let Tally { miners, expired, grown, mut lifetimes, in_ground, extracted_by } = tally;
            lifetimes.sort_unstable();
            MaterialReport {
                material: world.materials.name(material).into(),
                materialtype: material,
                miners,
                extracted: extracted_by[times.len() - 1],
                nodes: at_start[&material][2],
                emptied: lifetimes.len() as u64,
                expired,
                grown,
                stock_lasted: time_to_reach(in_ground[0], &extracted_by, &times),
                lifetimes: lifetimes.last().map(|&longest| [lifetimes[0], lifetimes[lifetimes.len() / 2], longest]),
                in_ground,
                extracted_by,
            }
        };
        let materials = tallies.into_iter().map(finish).collect();
        Ok(Report {
            cycles: steps * u64::from(self.miners),
            times,
            unworked_layers: self.unworked_layers(mine.world()),
            materials,
        })
    }
}

/// One cycle of every drill. A miner who finds nothing moves, and tries once more.
fn work(mine: &mut Mine, drills: &mut [Request], worked_nodes: &mut [Option<i64>], mut hear: impl FnMut(&[Event])) {
    let mut extract = |mine: &mut Mine, drills: &[Request]| {
        let next = mine.history().latest() + 1;
        let outcomes = mine.extract(drills);
        if mine.history().latest() >= next {
            hear(&mine.history().from(next).copied().collect::<Vec<_>>());
        }
        outcomes
    };
    // In pieces, so that the history still holds every event of each.
    let outcomes: Vec<_> = drills.chunks(KEPT_EVENTS / 4).map(|drills| extract(mine, drills)).collect();
    for (miner, _) in outcomes.iter().flatten().enumerate().filter(|(_, outcome)| outcome.status != Status::Mined) {
        let drill = &mut drills[miner];
        let Some(field) = mine.field_index(drill.zone, drill.material).map(|index| &mine.fields[index]) else {
            continue;
        };
        let next_tile = field.node(worked_nodes[miner]).and_then(|node| node.nearest_ore(drill.tile)).or_else(|| {
            let draw = xxh3_64_with_seed(&[miner as u64, mine.clock.0].map(u64::to_le_bytes).concat(), mine.seed);
            let node = field.nodes.get(draw as u32 as usize % field.nodes.len().max(1))?;
            let (area, [x, y]) = (node.node.area, [draw >> 32, draw >> 48].map(|bits| u32::from(bits as u16)));
            worked_nodes[miner] = node.id;
            node.nearest_ore(Tile::new(area.x + x % area.width, area.y + y % area.height))
        });
        if let Some(tile) = next_tile {
            drill.tile = tile;
            extract(mine, &[*drill]);
        }
    }
}

/// For each material of these layers: the units in the ground, the units extracted, and the nodes.
fn stock(mine: &Mine, places: &[(ZoneId, MaterialId)]) -> BTreeMap<MaterialId, [u64; 3]> {
    let mut stock = BTreeMap::new();
    for field in mine.fields.iter().filter(|field| places.binary_search(&(field.zone, field.material)).is_ok()) {
        let [in_ground, extracted, nodes] = stock.entry(field.material).or_insert([0; 3]);
        *in_ground += field.in_ground();
        *extracted += field.account.flows.extracted;
        *nodes += field.nodes.len() as u64;
    }
    stock
}

fn tally(tallies: &mut BTreeMap<MaterialId, Tally>, places: &[(ZoneId, MaterialId)], began: Seconds, events: &[Event]) {
    for event in events {
        let material = event.material.filter(|&material| places.binary_search(&(event.zone, material)).is_ok());
        let Some(tally) = material.and_then(|material| tallies.get_mut(&material)) else { continue };
        match event.kind {
            EventKind::Grown => tally.grown += 1,
            EventKind::Expired => tally.expired += 1,
            EventKind::Emptied => {
                tally.lifetimes.push(Seconds(event.time.0 - event.born.unwrap_or(began).max(began).0))
            }
            _ => {}
        }
    }
}

/// When a rising series reached a level, taking it to be straight between its samples.
fn time_to_reach(level: u64, series: &[u64], times: &[Seconds]) -> Option<Seconds> {
    let after = series.iter().position(|&value| value >= level)?;
    let before = after.checked_sub(1)?;
    let share = (level - series[before]) as f64 / (series[after] - series[before]) as f64;
    Some(Seconds(times[before].0 + ((times[after].0 - times[before].0) as f64 * share).round() as u64))
}
