//! `orefield bench`.

use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::ensure;
use orefield::gpu::{Adapter, Tuning, adapters};
use orefield::render::chart::{self, Panel};
use orefield::render::numbers::{grouped, percent, short};
use orefield::store::output::Output;
use orefield::sweep::stress::{Case, DeviceResult, Measurement, Sizes, Stage, Stress};
use serde_json::json;

use crate::backend::profiles;
use crate::ui::{self, Outcome};

const FILES: [&str; 2] = ["bench.json", "bench.svg"];
/// A shorter run ends before its batches are large enough to show the true rates.
const THOROUGH: Duration = Duration::from_secs(20);

/// Stress and time this machine's GPUs and CPU, checking each GPU's ore against the CPU's
///
/// It needs no files. It tries several workgroup and batch sizes on each GPU, and remembers the best for later runs.
/// Any difference from the CPU, or a lost device, is a failure.
#[derive(clap::Args)]
pub struct Args {
    /// How long to run; time beyond the first minute soaks the GPUs with their heaviest batch
    #[arg(long = "for", default_value = "1m", value_name = "TIME", value_parser = |text: &str| orefield::formats::span::seconds(text).map(Duration::from_secs_f64))]
    duration: Duration,
    /// Only this adapter, by its number in `orefield devices` or by part of its name [default: all]
    #[arg(long, value_name = "N|NAME")]
    device: Option<String>,
    /// auto tries every adapter, cpu none, and gpu fails if there is none
    #[arg(long, value_enum, default_value = "auto", hide_possible_values = true)]
    backend: crate::backend::Choice,
    /// The folder for bench.json and bench.svg
    #[arg(long, default_value = "out", value_name = "DIR")]
    out: PathBuf,
    /// Do not remember the best sizes
    #[arg(long)]
    no_save: bool,
    /// Replace files that have been edited
    #[arg(long)]
    force: bool,
    /// Print bench.json
    #[arg(long)]
    json: bool,
    /// Threads in a walk workgroup, 32 to 256
    #[arg(long, value_delimiter = ',', value_name = "N,...", help_heading = "Sizes to try")]
    walk_threads: Vec<u32>,
    /// Threads in a fill workgroup, 32 to 256
    #[arg(long, value_delimiter = ',', value_name = "N,...", help_heading = "Sizes to try")]
    fill_threads: Vec<u32>,
    /// Walks under way at once
    #[arg(long, value_delimiter = ',', value_name = "N,...", help_heading = "Sizes to try")]
    walkers: Vec<u32>,
    /// Tens of steps that a walk takes in one dispatch, 1 to 64
    #[arg(long, value_delimiter = ',', value_name = "N,...", help_heading = "Sizes to try")]
    words_per_round: Vec<u32>,
    /// The most nodes in one batch
    #[arg(long, value_delimiter = ',', value_name = "N,...", help_heading = "Sizes to try")]
    batch_nodes: Vec<u32>,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    use crate::backend::Choice;
    ensure!(args.duration <= Duration::from_secs(30 * 86_400), "--for is at most 30 days");
    if !args.force {
        Output::check(&args.out, "bench", FILES)?;
    }
    let adapters = match (args.backend, &args.device) {
        (Choice::Cpu, _) => Vec::new(),
        (_, Some(device)) => vec![Adapter::find(Some(device))?],
        (Choice::Gpu, None) => Adapter::find(None).map(|_| adapters())?,
        (Choice::Auto, None) => adapters(),
    };
    let sizes = Sizes(
        [&args.walk_threads, &args.fill_threads, &args.walkers, &args.words_per_round, &args.batch_nodes]
            .map(Vec::clone),
    );
    let bar = ui::progress(args.duration.as_secs(), "s");
    let stress = Stress { duration: args.duration, sizes, stop: ui::stop_flag()? };
    let devices = stress.run(&adapters, |device, measured| {
        bar.set_position(bar.elapsed().as_secs());
        bar.set_message(format!("{device}: {} nodes a second", short(measured.nodes_per_second)));
    })?;
    bar.finish_and_clear();

    let result = json!({ "version": 1, "orefield": env!("CARGO_PKG_VERSION"), "devices": devices });
    let mut output = Output::begin(&args.out, "bench", args.force)?;
    output.write(FILES[0], serde_json::to_vec_pretty(&result)?)?;
    output.write(FILES[1], draw(&devices))?;
    output.commit()?;
    let failures: Vec<_> =
        devices.iter().filter_map(|device| Some(format!("{}: {}", device.name, device.failure.as_ref()?))).collect();
    let printed = if args.json { ui::print_json(&result) } else { devices.iter().try_for_each(print) };
    ui::note(format_args!("Wrote {} and {}.", args.out.join(FILES[0]).display(), FILES[1]));
    ensure!(failures.is_empty(), "{}", failures.join("; "));
    printed?;
    let learnt: Vec<_> = devices.iter().filter_map(|device| device.profile.clone()).collect();
    if !args.no_save && !learnt.is_empty() && !stress.stop.load(Ordering::Relaxed) {
        match profiles::save(&learnt, args.duration >= THOROUGH) {
            Ok(None) => {
                ui::note(format_args!("A run of under {THOROUGH:?} does not replace the sizes that are saved."))
            }
            Ok(Some(path)) => {
                ui::note(format_args!("Later runs use the best sizes, which are saved in {}.", path.display()))
            }
            Err(error) => ui::note(format_args!("The best sizes could not be saved: {error}")),
        }
    }
    Ok(Outcome::Clean)
}

fn title(device: &DeviceResult) -> String {
    match device.kind {
        "software" => format!("{} (software: this is CPU speed, not GPU speed)", device.name),
        "cpu" => device.name.clone(),
        kind => format!("{} ({kind}, {})", device.name, device.driver),
    }
}

/// The sizes in which a trial differs from the first.
fn changes(first: Option<Tuning>, tuning: Tuning) -> String {
    let (first, text) = (first.unwrap_or(tuning).to_string(), tuning.to_string());
    let changed: Vec<_> = text.split(", ").filter(|&size| first.split(", ").all(|same| same != size)).collect();
    if changed.is_empty() { "first sizes".into() } else { changed.join(", ") }
}

fn print(device: &DeviceResult) -> std::io::Result<()> {
    ui::print(format_args!("{}; start-up {:.3} s", title(device), device.start_seconds))?;
    let is_gpu = device.kind != "cpu";
    let first_sizes = device.measurements.iter().find(|m| m.stage == Stage::Tuning).and_then(|m| m.tuning);
    first_sizes.iter().try_for_each(|sizes| ui::print(format_args!("First sizes: {sizes}.")))?;
    let row = |m: &Measurement| {
        let what = match (m.stage, m.tuning) {
            (Stage::Tuning, Some(tuning)) => changes(first_sizes, tuning),
            (stage, _) => stage.name().into(),
        };
        let mut cells = vec![
            what,
            m.case.terrain().into(),
            grouped(m.case.tiles),
            grouped(m.nodes),
            short(m.nodes_per_second),
            short(m.tiles_per_second),
        ];
        cells.push(format!("{:.3}", m.seconds));
        if is_gpu {
            cells.extend([
                format!("{:.3}", m.kernel_seconds),
                (m.device_bytes >> 20).to_string(),
                percent(m.cpu_share),
                grouped(m.checked_nodes),
            ]);
        }
        cells
    };
    let header = [
        "test",
        "terrain",
        "tiles",
        "nodes",
        "nodes/s",
        "tiles/s",
        "end to end s",
        "kernel s",
        "MiB",
        "to CPU",
        "checked",
    ];
    ui::print_table(&header[..if is_gpu { 11 } else { 7 }], 2, device.measurements.iter().map(row))?;
    if let Some(soak) = &device.soak {
        let [slowest, fastest] = [soak.slowest, soak.fastest].map(short);
        ui::print(format_args!(
            "Soak: {} batches and {} nodes in {:.0} s, at {slowest} to {fastest} nodes a second.",
            soak.batches,
            grouped(soak.nodes),
            soak.seconds
        ))?;
    }
    match (&device.failure, &device.profile) {
        (Some(failure), _) => ui::print(format_args!("FAILED: {failure}\n")),
        (None, Some(profile)) => {
            ui::print(format_args!("Every check against the CPU passed. Best sizes: {}.\n", profile.tuning))
        }
        (None, None) => ui::print(""),
    }
}

fn draw(devices: &[DeviceResult]) -> String {
    let panel = |case: Case| {
        let points = |device: &DeviceResult| {
            let of_case = device.measurements.iter().filter(|m| m.stage == Stage::Sweep && m.case == case);
            of_case.map(|m| (m.nodes as f64, m.nodes_per_second)).collect()
        };
        Panel {
            title: format!("{} terrain, {} tiles a node", case.terrain(), grouped(case.tiles)),
            series: devices.iter().map(points).collect(),
        }
    };
    chart::log_lines(
        "Orefield: nodes a second in a sweep, end to end",
        "nodes in the run",
        &devices.iter().map(title).collect::<Vec<_>>(),
        &Case::ALL.map(panel),
    )
}
