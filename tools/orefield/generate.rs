//! `orefield generate`.

use std::ops::Range;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Context;
use orefield::render::numbers::grouped;
use orefield::store::{Generated, Generation, LayerTotals};
use orefield::world::{Finding, World};
use serde::Serialize;
use serde_json::json;

use crate::args::{WorldArgs, seed_range};
use crate::backend::BackendArgs;
use crate::ui::{self, Outcome};

/// Grow a world's ore into ore.db, with a heatmap of each zone
#[derive(clap::Args)]
#[command(after_help = "Examples:
  orefield generate                                      the built-in world, into out/
  orefield generate my-world --seed 7 --zone 2
  orefield generate my-world --set titan.maxnodes=16 --out more-titan
  orefield generate --seeds 0..1000 --no-heatmaps        a folder for each seed")]
pub struct Args {
    /// A folder with the game's tables and terrain [default: the built-in world]
    world: Option<PathBuf>,
    /// The same seed always gives the same ore
    #[arg(long, default_value_t = 0, value_name = "N", conflicts_with = "seeds")]
    seed: u64,
    /// Many seeds, A included and B not, each into OUT/seed-N
    #[arg(long, value_name = "A..B", value_parser = seed_range)]
    seeds: Option<Range<u64>>,
    /// The folder to write
    #[arg(long, default_value = "out", value_name = "DIR")]
    out: PathBuf,
    /// Draw no pictures
    #[arg(long)]
    no_heatmaps: bool,
    /// Replace output that has been edited, mined or imported
    #[arg(long)]
    force: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    choice: WorldArgs,
    #[command(flatten)]
    backend: BackendArgs,
}

/// What is kept of each seed of a bulk run.
#[derive(Serialize)]
struct SeedTotals {
    seed: u64,
    nodes: u64,
    tiles: u64,
    total: u64,
    short_layers: usize,
    enclosed: u64,
    stamp_limit: u64,
    /// Kept only for JSON.
    findings: Vec<Finding>,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let began = Instant::now();
    let source = args.choice.load(args.world.as_deref())?;
    let seeds = match &args.seeds {
        Some(seeds) => seeds.clone(),
        None => args.seed..args.seed.checked_add(1).context("the largest seed is 18446744073709551614")?,
    };
    let count = seeds.end - seeds.start;
    let mut backend = args.backend.open(&source.world, count, true)?;
    let generation = Generation {
        source: &source,
        seeds,
        out: &args.out,
        folder_per_seed: args.seeds.is_some(),
        heatmaps: !args.no_heatmaps,
        force: args.force,
        stop: ui::stop_flag()?,
    };
    let bar = ui::progress(count.saturating_mul(source.world.zones.len() as u64), "zones");
    let (mut totals, mut last) = (Vec::new(), None);
    let finished = |generated: Generated| {
        let sum = |of: fn(&LayerTotals) -> u64| generated.layers.iter().map(of).sum::<u64>();
        let (seed, short_layers) = (generated.seed, generated.findings.len());
        totals.push(SeedTotals {
            seed,
            nodes: sum(|t| t.nodes.into()),
            tiles: sum(|t| t.tiles),
            total: sum(|t| t.total),
            short_layers,
            enclosed: sum(|t| t.enclosed.into()),
            stamp_limit: sum(|t| t.stamp_limit.into()),
            findings: if args.json { generated.findings.clone() } else { Vec::new() },
        });
        bar.suspend(|| generated.findings.iter().for_each(|finding| ui::note(format_args!("seed {seed}, {finding}"))));
        last = Some(generated);
    };
    generation.run(&mut backend, |zones| bar.inc(zones), finished)?;
    bar.finish_and_clear();

    let (usage, nodes) = (backend.usage(), totals.iter().map(|seed| seed.nodes).sum::<u64>());
    let mut result =
        json!({ "out": args.out.to_string_lossy(), "backend": usage.backend(), "usage": usage, "nodes": nodes });
    match (last.filter(|_| args.seeds.is_none()), args.json) {
        (Some(one), true) => {
            (result["seed"], result["layers"], result["findings"]) =
                (json!(one.seed), json!(one.layers), json!(one.findings));
            ui::print_json(&result)?;
        }
        (None, true) => {
            result["seeds"] = json!(totals);
            ui::print_json(&result)?;
        }
        (Some(one), false) => print_layers(&source.world, &one.layers)?,
        (None, false) => {
            let row = |t: &SeedTotals| {
                vec![
                    t.seed.to_string(),
                    grouped(t.nodes),
                    grouped(t.tiles),
                    grouped(t.total),
                    t.short_layers.to_string(),
                ]
            };
            ui::print_table(&["seed", "nodes", "tiles", "total", "short layers"], 0, totals.iter().map(row))?;
        }
    }
    let trapped = [totals.iter().map(|t| t.enclosed).sum::<u64>(), totals.iter().map(|t| t.stamp_limit).sum()];
    for (count, why) in trapped
        .into_iter()
        .zip(["enclosed in a pocket", "cut short by the stamp limit"])
        .filter(|&(count, _)| count > 0)
    {
        ui::note(format_args!("Nodes {why}, as in the game: {}. `orefield nodes` marks them.", grouped(count)));
    }
    ui::note(format_args!("Grew {} nodes on {usage}.", grouped(nodes)));
    ui::note(format_args!("Wrote {} in {:.2} s.", args.out.display(), began.elapsed().as_secs_f64()));
    Ok(Outcome::findings_if(totals.iter().any(|seed| seed.short_layers > 0)))
}

pub fn print_layers(world: &World, layers: &[LayerTotals]) -> std::io::Result<()> {
    let row = |t: &LayerTotals| {
        let name = world.zone(t.zone).map_or("", |zone| &zone.name);
        let nodes = match t.nodes {
            0 if t.maxnodes == 0 => "-".into(),
            nodes if nodes == t.maxnodes => grouped(nodes),
            nodes => format!("{} of {}", grouped(nodes), grouped(t.maxnodes)),
        };
        vec![t.zone.to_string(), name.into(), t.material.clone(), nodes, grouped(t.tiles), grouped(t.total)]
    };
    ui::print_table(&["zone", "name", "material", "nodes", "tiles", "total"], 3, layers.iter().map(row))
}
