//! `orefield check`.

use std::path::PathBuf;

use orefield::formats::world_folder::groups;
use rayon::prelude::*;
use serde_json::json;

use crate::args::WorldArgs;
use crate::ui::{self, Outcome};

/// Validate a world, and flag settings that look wrong
#[derive(clap::Args)]
pub struct Args {
    /// A folder with the game's tables and terrain [default: the built-in world]
    world: Option<PathBuf>,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    choice: WorldArgs,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let source = args.choice.apply(WorldArgs::read(args.world.as_deref())?)?;
    let (world, mut findings) = (&source.world, source.ignored.clone());
    let bar = ui::progress(world.zones.len() as u64, "zones");
    for zones in groups(&world.zones) {
        let found = source
            .maps(zones)?
            .par_iter()
            .map(|map| orefield::grow::check(map, &world.materials))
            .collect::<Result<Vec<_>, _>>()?;
        findings.extend(found.concat());
        bar.inc(zones.len() as u64);
    }
    bar.finish_and_clear();
    let layers = || world.zones.iter().flat_map(|zone| &zone.layers);
    let (zones, nodes) = (world.zones.len(), layers().map(|layer| u64::from(layer.max_nodes)).sum::<u64>());
    if args.json {
        ui::print_json(&json!({ "zones": zones, "layers": layers().count(), "nodes": nodes, "findings": findings }))?;
    } else {
        findings.iter().try_for_each(ui::print)?;
        ui::print(format_args!(
            "The world is valid. Zones: {zones}, layers: {}, nodes: {nodes}, findings: {}.",
            layers().count(),
            findings.len()
        ))?;
    }
    Ok(Outcome::findings_if(!findings.is_empty()))
}
