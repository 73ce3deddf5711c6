//! `orefield import`.

use std::path::PathBuf;

use orefield::formats::nodes::NodeFile;
use orefield::world::Finding;
use serde_json::json;

use crate::args::WorldArgs;
use crate::generate::print_layers;
use crate::ui::{self, Outcome};

/// Read a game server's mineralnodes table into a store, to look at its ore
#[derive(clap::Args)]
pub struct Args {
    /// A folder with the game's tables and terrain
    world: PathBuf,
    /// The mineralnodes table
    #[arg(value_name = "NODES.csv")]
    nodes: PathBuf,
    /// The folder to write
    #[arg(long, default_value = "out", value_name = "DIR")]
    out: PathBuf,
    /// The seed for nodes that grow in this store later
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    /// Draw no pictures
    #[arg(long)]
    no_heatmaps: bool,
    /// Replace a store that is already there
    #[arg(long)]
    force: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    choice: WorldArgs,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let whole = WorldArgs::read(Some(&args.world))?;
    let NodeFile { rows, skipped } = NodeFile::read(&args.nodes, &whole.world)?;
    let source = args.choice.apply(whole)?;
    let bar = ui::spinner("importing");
    let layers = orefield::store::import(&source, rows, args.seed, &args.out, !args.no_heatmaps, args.force)?;
    bar.finish_and_clear();

    let materials = &source.world.materials;
    let finding = |((zone, material), rows)| {
        Finding::in_layer(
            zone,
            materials,
            material,
            format!("skipped {rows} of the rows: mineralconfigs has no settings for materialtype {material} here"),
        )
    };
    let filter = args.choice.filter.filter();
    let named: Vec<_> = filter.materials.iter().filter_map(|name| Some(materials.find(name).ok()?.id)).collect();
    let is_chosen = |&((zone, material), _): &_| {
        (filter.zones.is_empty() || filter.zones.contains(&zone)) && (named.is_empty() || named.contains(&material))
    };
    let findings: Vec<_> = skipped.into_iter().filter(is_chosen).map(finding).collect();
    let nodes: u64 = layers.iter().map(|layer| u64::from(layer.nodes)).sum();
    if args.json {
        ui::print_json(
            &json!({ "out": args.out.to_string_lossy(), "nodes": nodes, "layers": layers, "findings": findings }),
        )?;
    } else {
        print_layers(&source.world, &layers)?;
    }
    findings.iter().for_each(ui::note);
    ui::note(format_args!("Imported {nodes} nodes into {}.", args.out.display()));
    Ok(Outcome::findings_if(!findings.is_empty()))
}
