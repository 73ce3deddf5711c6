//! `orefield sweep`.

use std::cell::{Cell, RefCell};
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Instant;

use orefield::render::numbers::{grouped, percent, short};
use orefield::render::sweep::findings;
use orefield::store::{SweepProgress, Sweeping};
use orefield::sweep::report::{LayerReport, Report};
use orefield::sweep::{Measure, Options, Shard};

use crate::args::{WorldArgs, seed_range};
use crate::backend::BackendArgs;
use crate::ui::{self, Outcome};

/// Grow many seeds and keep only tallies: where ore lands, how much, and what goes wrong
///
/// Ctrl-C or a crash keeps the finished work, and the same command resumes it.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  orefield sweep --seeds 0..100000 --zone 2 --material epriton
  orefield sweep my-world --seeds 0..1000000 --by fairness --top 5
  orefield sweep my-world --seeds 0..1000000 --shard 3/8 --no-maps --out part-3")]
pub struct Args {
    /// A folder with the game's tables and terrain [default: the built-in world]
    world: Option<PathBuf>,
    /// The seeds, A included and B not
    #[arg(long, value_name = "A..B", value_parser = seed_range)]
    seeds: Range<u64>,
    /// Only one of N equal parts of the seeds, I from 0; `merge` puts the parts together
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// The folder to write
    #[arg(long, default_value = "out", value_name = "DIR")]
    out: PathBuf,
    /// How many of the best and of the worst seeds to list
    #[arg(long, default_value_t = Options::default().top, value_name = "N")]
    top: u32,
    /// What makes a seed good: the most ore (total), the most tiles (tiles), the richest tile (richest), ore near
    /// bases and teleports (distance), or bases equally near to ore (fairness)
    #[arg(long, default_value = "total", value_name = "MEASURE")]
    by: Measure,
    /// Maps with a value for every tile, instead of at most 512 x 512 bins
    #[arg(long)]
    full: bool,
    /// Write only sweep.db and report.json
    #[arg(long)]
    no_maps: bool,
    /// Start afresh, and replace files that have been edited
    #[arg(long)]
    force: bool,
    /// Print report.json
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    choice: WorldArgs,
    #[command(flatten)]
    backend: BackendArgs,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let began = Instant::now();
    let source = args.choice.load(args.world.as_deref())?;
    let shard = args.shard.unwrap_or(Shard::WHOLE);
    let mine = shard.of(&args.seeds);
    let mut backend = args.backend.open(&source.world, mine.end - mine.start, false)?;
    let sweeping = Sweeping {
        source: &source,
        seeds: args.seeds.clone(),
        shard,
        options: Options { full_maps: args.full, top: args.top, by: args.by },
        out: &args.out,
        pictures: !args.no_maps,
        force: args.force,
        stop: ui::stop_flag()?,
    };
    let (bar, is_drawing, kept) = (RefCell::new(ui::spinner("preparing terrain")), Cell::new(false), Cell::new(0));
    let result = sweeping.run(&mut backend, |progress| match progress {
        SweepProgress::Starting { done, total } => {
            bar.replace(ui::progress(total, "nodes").with_position(done));
            bar.borrow().reset_eta();
            kept.set(done);
            if done > 0 {
                bar.borrow().suspend(|| {
                    ui::note(format_args!(
                        "Resuming: {} of the work is kept from an earlier run.",
                        percent(done as f64 / total as f64)
                    ))
                });
            }
        }
        SweepProgress::Grown(nodes) => {
            let bar = bar.borrow();
            bar.inc(nodes);
            bar.set_message(format!(
                "{} a second",
                short((bar.position() - kept.get()) as f64 / bar.elapsed().as_secs_f64())
            ));
        }
        SweepProgress::Drawn(layers) => {
            if !is_drawing.replace(true) {
                bar.replace(ui::progress(layers, "layers drawn"));
            }
            bar.borrow().inc(1);
        }
    });
    drop(bar);
    if let Err(orefield::Error::Interrupted) = result {
        anyhow::bail!(
            "interrupted; the finished work is kept in {}, and the same command without --force resumes it",
            args.out.display()
        );
    }
    print_report(&result?, args.json)?;
    let (usage, seconds) = (backend.usage(), began.elapsed().as_secs_f64());
    let nodes = usage.cpu_nodes + usage.gpu_nodes;
    ui::note(format_args!(
        "Grew {} nodes in {seconds:.2} s, {} a second, on {usage}.",
        grouped(nodes),
        short(nodes as f64 / seconds)
    ));
    note_written(&args.out, !args.no_maps);
    Ok(Outcome::Clean)
}

pub fn note_written(out: &Path, has_page: bool) {
    ui::note(format_args!("Wrote {}.", out.join(if has_page { "report.html" } else { "report.json" }).display()));
}

pub fn print_report(report: &Report, as_json: bool) -> std::io::Result<()> {
    if as_json {
        return std::io::stdout().write_all(&report.to_json());
    }
    let row = |layer: &LayerReport| {
        let means = [&layer.total_ore, &layer.node_tiles, &layer.distance]
            .map(|found| found.as_ref().map_or("-".into(), |found| short(found.mean)));
        let seeds = [&layer.best, &layer.worst]
            .map(|ranked| ranked.first().map_or("-".into(), |ranked| ranked.seed.to_string()));
        let shares = [layer.short.seeds.share, layer.enclosed.nodes.share].map(percent);
        [layer.zone.to_string(), layer.material.clone(), grouped(layer.nodes)]
            .into_iter()
            .chain(means)
            .chain(shares)
            .chain(seeds)
            .collect()
    };
    let header = [
        "zone",
        "material",
        "nodes",
        "mean ore",
        "mean tiles",
        "mean distance",
        "short",
        "in pockets",
        "best seed",
        "worst seed",
    ];
    ui::print_table(&header, 2, report.layers.iter().map(row))?;
    if report.layers.iter().any(|layer| layer.worst.is_empty() && layer.nodes > 0) {
        ui::note(
            "Some layers rank no seed: `--by distance` needs a base or teleport, `fairness` two, and `--top` at least 1.",
        );
    }
    findings::of(&report.layers).iter().try_for_each(ui::print)
}
