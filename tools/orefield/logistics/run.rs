//! `orefield logistics run`.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use anyhow::Context;
use orefield::Error;
use orefield::formats::logistics::{jsonl, scenario};
use orefield::logistics::{Run, Seconds, SystemId, World};
use orefield::render::logistics::map::Map;
use orefield::render::logistics::{labels, log};
use orefield::render::png;
use orefield::store::logistics as store;
use orefield::store::output::Output;

use super::{report, span};
use crate::ui::{self, Outcome};

const COMMAND: &str = "logistics run";
const STATE: &str = "logistics.db";
const LOG: &str = "events.jsonl";
const PICTURE: &str = "system.png";

#[derive(clap::Args)]
pub struct Args {
    /// A scenario in TOML, or the output folder or logistics.db of a run to resume [default: the built-in example]
    scenario: Option<PathBuf>,
    /// How much game time to play, such as 30d, 12h or 2y
    #[arg(long = "for", value_name = "TIME", default_value = "30d", value_parser = span)]
    span: Seconds,
    /// The length of an increment [default: the scenario's]
    #[arg(long, value_name = "TIME", value_parser = span)]
    increment: Option<Seconds>,
    /// The system to draw [default: the busiest]
    #[arg(long, value_name = "NAME")]
    system: Option<String>,
    /// Where to write events.jsonl, system.png and logistics.db [default: out, or the folder being resumed]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace files that this command did not write, or that were edited since
    #[arg(long)]
    force: bool,
    /// Print the result as JSON, with every digit
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let saved = args.scenario.as_deref().and_then(saved_run);
    let home = saved.as_deref().filter(|path| path.ends_with(STATE)).and_then(Path::parent);
    let out = args.out.clone().or(home.map(|home| Path::new(".").join(home))).unwrap_or("out".into());
    let mut run = match (&saved, &args.scenario) {
        (Some(path), _) => store::load(path)?,
        (None, Some(path)) => scenario::read(path)?,
        (None, None) => scenario::parse(scenario::EXAMPLE, "the built-in example")?,
    };
    run.increment = args.increment.unwrap_or(run.increment);
    if !args.force {
        Output::check(&out, COMMAND, [STATE, LOG, PICTURE])?;
    }

    let mut map = Map::new(&run.world, system(&run.world, args.system.as_deref())?);
    let (start, first_event) = (run.world.clock().now, run.log.len());
    let (stop, bar) = (ui::stop_flag()?, ui::progress((args.span.0 / Seconds::DAY.0) as u64, "days"));
    run.advance_watching(args.span, |world, events| {
        map.watch(world, events);
        bar.set_position(((world.clock().now - start).0 / Seconds::DAY.0) as u64);
        if stop.load(Ordering::Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    })?;
    write(&run, map, Output::begin(&out, COMMAND, args.force)?)?;
    drop(bar);

    let report = report::Report::new(&run, start, &run.log[first_event..]);
    if args.json { ui::print_json(&report) } else { report.print() }?;
    if run.world.clock().now.0 % run.increment.0 != 0 {
        ui::note(format!("\nThe last increment was cut short of {}.", labels::span(run.increment)));
    }
    ui::note(format!("\nWrote {LOG}, {PICTURE} and {STATE} in {}", out.display()));
    Ok(Outcome::Clean)
}

/// The database to resume, if that is what the path means.
fn saved_run(path: &Path) -> Option<PathBuf> {
    let is_database = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("db"));
    if path.is_dir() { Some(path.join(STATE)) } else { is_database.then(|| path.to_owned()) }
}

fn system(world: &World, name: Option<&str>) -> anyhow::Result<SystemId> {
    let Some(name) = name else { return Ok(Map::busiest_system(world).unwrap_or_default()) };
    let systems = &world.chart().systems;
    let found = systems.iter().find(|(_, system)| system.name.to_lowercase() == name.to_lowercase());
    found.map(|(&id, _)| id).with_context(|| {
        let names: Vec<_> = systems.values().take(20).map(|system| system.name.as_str()).collect();
        format!("there is no system named {name:?}; the scenario has {}", names.join(", "))
    })
}

fn write(run: &Run, map: Map, mut output: Output) -> orefield::Result<()> {
    let (state, log) = (output.stage(STATE)?, output.stage(LOG)?);
    let (saved, (logged, picture)) = rayon::join(
        || store::save(run, &state),
        || rayon::join(|| write_log(run, &log), || png::encode(&map.draw(&run.world, &run.title))),
    );
    saved.and(logged.map_err(Error::at(&log)))?;
    output.write(PICTURE, picture)?;
    output.commit()
}

fn write_log(run: &Run, path: &Path) -> std::io::Result<()> {
    let mut file = File::create(path)?;
    let pieces = run.log.chunks(1 << 14).flat_map(|events| jsonl::encode(events, |at| log::Line::new(&run.world, at)));
    pieces.into_iter().try_for_each(|piece| file.write_all(&piece))
}
