//! Scenarios: a world and its timed events, written in TOML. `docs/scenarios.md` lists the keys.

mod chart;
mod colonies;
mod events;
mod fleets;
mod table;
mod waypoints;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use toml::de::DeTable;

use super::{NOT_TEXT, decoded};
use crate::error::ensure;
use crate::logistics::{BodyId, Clock, ColonyId, FleetId, JumpPointId, RaceId, Run, Seconds, StarId, SystemId, World};
use crate::{Error, Result};
use table::{Names, Source, Table};

/// The scenario that ships with Orefield.
pub const EXAMPLE: &str = include_str!("../../../../examples/inner-system.toml");
/// The largest scenario file.
pub const MAX_BYTES: u64 = 64 << 20;
const VERSION: i64 = 1;

/// Reads a scenario file.
pub fn read(path: &Path) -> Result<Run> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| decoded(file).take(MAX_BYTES + 1).read_to_end(&mut bytes));
    let (size, name) = (read.map_err(Error::at(path))? as u64, path.display().to_string());
    ensure!(size <= MAX_BYTES, "{name} is larger than 64 MiB, the limit for a scenario");
    let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let text = valid.split('\0').next().unwrap_or_default();
    ensure!(text.len() == bytes.len(), "{}: {NOT_TEXT}", Source::new(&name, text).place(text.len()));
    ensure!(!text.trim().is_empty(), "{name} is empty; `orefield logistics example` prints a scenario");
    parse(text, &name)
}

/// Reads a scenario from its text. Errors call it `name`.
pub fn parse(text: &str, name: &str) -> Result<Run> {
    let source = Source::new(name, text);
    let entries = DeTable::parse(text).map_err(|error| {
        let start = error.span().map_or(0, |span| span.start);
        let line_start = text.get(..start).and_then(|before| before.rfind('\n')).map_or(0, |end| end + 1);
        let line = text[line_start..].split(['\n', '\r']).next().unwrap_or_default().trim();
        Error::invalid(format!("{}, in `{line:.80}`", error.message())).within(source.place(start))
    })?;
    Table::new(&source, entries.get_ref(), 0).read(scenario)
}

/// Everything that has a name.
struct Cast {
    races: Names<RaceId>,
    systems: Names<SystemId>,
    stars: Names<StarId>,
    bodies: Names<BodyId>,
    colonies: Names<ColonyId>,
    jump_points: Names<JumpPointId>,
    fleets: Names<FleetId>,
}

fn scenario(top: &Table) -> Result<Run> {
    if top.get::<i64>("version")?.is_some_and(|version| version != VERSION) {
        return top.need("version")?.refuse(format!("this Orefield reads version {VERSION}"));
    }
    let title = top.get("title")?.unwrap_or_else(|| "Scenario".to_owned());
    let clock = Clock {
        cycle_period: top.get("construction_cycle")?.unwrap_or(Clock::default().cycle_period),
        one_second_pulses: top.or_default("one_second_pulses")?,
        ..Clock::default()
    };
    let increment = top.get("increment")?.unwrap_or(Seconds::DAY);
    if let Err(error) = clock.pulses(increment) {
        return Err(top.need("increment")?.blame(error));
    }
    let cast = Cast {
        races: Names::gather(top, "race")?.or_only(chart::FIRST_RACE),
        systems: Names::gather(top, "system")?.or_only(chart::FIRST_SYSTEM),
        stars: Names::gather(top, "star")?,
        bodies: Names::gather(top, "body")?,
        colonies: Names::gather(top, "colony")?,
        jump_points: Names::gather(top, "jump_point")?,
        fleets: Names::gather(top, "fleet")?,
    };
    let mut world = World::new(chart::read(top, &cast)?, clock).map_err(|error| top.blame(error))?;
    colonies::read(top, &cast, &mut world)?;
    fleets::read(top, &cast, &mut world)?;
    let mut schedule = events::read(top, &cast, &world)?;
    schedule.sort_by_key(|timed| timed.at);
    Ok(Run { title, world, increment, schedule: schedule.into(), log: Vec::new() })
}
