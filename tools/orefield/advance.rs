//! `orefield advance`.

use std::path::PathBuf;

use anyhow::Context;
use orefield::formats::table::{self, as_text};
use orefield::mine::{EventKind, NamedEvent, Seconds};
use orefield::render::numbers::grouped;
use orefield::store::Writer;
use orefield::world::Rect;

use crate::ui::{self, Outcome};

/// Move a store's clock, expiring and replacing nodes, and print the events as CSV
#[derive(clap::Args)]
#[command(after_help = "Examples:
  orefield advance out --by 2m           the next tick replaces the nodes that were mined out
  orefield advance out --by 7d
  orefield advance out --restart         as when the game server starts")]
pub struct Args {
    /// A folder that `generate` or `import` wrote
    dir: PathBuf,
    /// How far, such as 90s, 2m, 12h or "7d 12h"
    #[arg(long, value_name = "TIME", value_parser = seconds, required_unless_present = "restart")]
    by: Option<Seconds>,
    /// First start the zones: delete the nodes at or below 1%, and top each layer up to maxnodes
    #[arg(long)]
    restart: bool,
    /// Print the events as JSON
    #[arg(long)]
    json: bool,
}

/// Reads a length of world time.
pub fn seconds(text: &str) -> orefield::Result<Seconds> {
    orefield::formats::span::whole_seconds(text).map(Seconds)
}

const HEADER: [&str; 11] =
    ["sequence", "time", "kind", "zone", "material", "node", "x", "y", "width", "height", "units"];

fn cells(event: NamedEvent) -> impl Iterator<Item = String> {
    let NamedEvent { sequence, time, kind, zone, material, node, area: Rect { x, y, width, height }, units } = event;
    let (material, node) = (as_text(material.unwrap_or("")), node.map_or(String::new(), |id| id.to_string()));
    let what = [sequence.to_string(), time.0.to_string(), kind.name().into(), zone.to_string(), material, node];
    what.into_iter().chain([x, y, width, height].map(|value| value.to_string())).chain([units.to_string()])
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let bar = ui::spinner("advancing");
    let mut writer = Writer::open(&args.dir)?;
    let mut events = if args.restart { writer.start_zones()? } else { Vec::new() };
    events.extend(writer.advance(args.by.unwrap_or_default())?);
    writer.commit()?;
    bar.finish_and_clear();

    let mine = writer.mine();
    let listed = events.iter().map(|event| event.named(&mine.world().materials));
    let printed = match args.json {
        true => ui::print_json(&listed.collect::<Vec<_>>()),
        false => table::write(ui::stdout(), &HEADER, listed.map(cells)),
    };
    let findings = mine.short_layers();
    findings.iter().for_each(ui::note);
    let [grown, expired, culled] = [EventKind::Grown, EventKind::Expired, EventKind::Culled]
        .map(|kind| grouped(events.iter().filter(|event| event.kind == kind).count() as u64));
    ui::note(format_args!(
        "The clock is at {}. Nodes: {grown} grown, {expired} expired, {culled} culled.",
        mine.clock()
    ));
    ui::note_unsaved(writer.close());
    printed.context("the clock has moved and is stored, but the events could not be printed")?;
    Ok(Outcome::findings_if(!findings.is_empty()))
}
