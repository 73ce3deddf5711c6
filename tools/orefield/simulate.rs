//! `orefield simulate`.

use std::path::PathBuf;
use std::time::Instant;

use orefield::mine::Seconds;
use orefield::mine::simulation::{MaterialReport, Simulation};
use orefield::render::numbers::{grouped, short};
use orefield::render::simulation::span;
use orefield::store::{SIMULATION_CHART, Trial};
use serde_json::json;

use crate::advance::seconds;
use crate::args::FilterArgs;
use crate::ui::{self, Outcome};

/// Let miners loose on a copy of a store, and report yield, node lifetimes and turnover
///
/// Miners are dealt out in turn to the chosen zones and materials. Each drills without rest, works one node until
/// it is gone, and then picks another at random. The store does not change.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  orefield simulate out --miners 50 --for 30d
  orefield simulate out --miners 50 --for 30d --zone 2 --material crude --modifier 1.5")]
pub struct Args {
    /// A folder that `generate` or `import` wrote
    #[arg(default_value = "out")]
    dir: PathBuf,
    /// How many miners there are in all
    #[arg(long, value_name = "N")]
    miners: u32,
    /// How long they work, such as 12h or 30d
    #[arg(long = "for", value_name = "TIME", value_parser = seconds)]
    length: Seconds,
    /// How long a drill cycle takes
    #[arg(long, value_name = "TIME", value_parser = seconds, default_value = "10s")]
    cycle: Seconds,
    /// Every miner's mining amount modifier
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0)]
    modifier: f64,
    /// The folder for the table, the chart and the heatmaps
    #[arg(long, default_value = "simulation", value_name = "DIR")]
    out: PathBuf,
    /// Draw no maps of before and after
    #[arg(long)]
    no_heatmaps: bool,
    /// Replace output that has been edited
    #[arg(long)]
    force: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    filter: FilterArgs,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let began = Instant::now();
    let simulation =
        Simulation { miners: args.miners, length: args.length, cycle: args.cycle, modifier: args.modifier };
    let trial = Trial {
        store: &args.dir,
        filter: args.filter.filter(),
        simulation,
        out: &args.out,
        heatmaps: !args.no_heatmaps,
        force: args.force,
        stop: ui::stop_flag()?,
    };
    let bar = ui::progress(args.length.0.div_ceil(3600), "hours");
    let report = trial.run(|passed| bar.set_position(passed.0 / 3600))?;
    bar.finish_and_clear();

    if args.json {
        let mut result = json!(report);
        (result["out"], result["simulation"]) = (json!(args.out.to_string_lossy()), json!(simulation));
        ui::print_json(&result)?;
    } else {
        let daily = |count: u64| short(count as f64 / args.length.days());
        let row = |m: &MaterialReport| {
            vec![
                m.material.clone(),
                grouped(m.miners),
                grouped(m.extracted),
                daily(m.extracted),
                m.stock_lasted
                    .map_or(if m.nodes == 0 { "-".into() } else { format!("over {}", span(args.length)) }, span),
                grouped(m.emptied),
                m.lifetimes.map_or("-".into(), |[_, median, _]| span(median)),
                grouped(m.expired),
                daily(m.grown),
            ]
        };
        let header = [
            "material",
            "miners",
            "extracted",
            "a day",
            "stock lasts",
            "mined out",
            "median life",
            "expired",
            "new nodes a day",
        ];
        ui::print_table(&header, 1, report.materials.iter().map(row))?;
    }
    if report.unworked_layers > 0 {
        let left_out = report.unworked_layers;
        ui::note(format_args!("{left_out} layers got no miner and are left out; choose with --zone or --material."));
    }
    ui::note(format_args!(
        "Ran {} drill cycles in {:.2} s. The chart is {}.",
        grouped(report.cycles),
        began.elapsed().as_secs_f64(),
        args.out.join(SIMULATION_CHART).display()
    ));
    Ok(Outcome::Clean)
}
