//! The `orefield` command: parses the arguments, runs one command and turns its result into an exit code.

mod advance;
mod args;
mod backend;
#[cfg(feature = "gpu")]
mod bench;
mod check;
mod compare;
mod completions;
#[cfg(feature = "gpu")]
mod devices;
mod export;
mod extract;
mod generate;
mod heatmap;
mod import;
mod init;
mod ledger;
mod logistics;
mod merge;
mod nodes;
mod packets;
#[cfg(feature = "service")]
mod serve;
mod simulate;
mod sweep;
mod ui;
mod waypoints;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use ui::Outcome;

/// Batches allocate on one thread and free on another, for which the system's allocator keeps faulting pages in.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Grows, draws and mines ore fields for whole game zones, on the GPU and the CPU.
#[derive(Parser)]
#[command(version, max_term_width = 110)]
#[command(after_help = "Exit codes: 0 success, 1 finished with findings, 2 bad input or failure.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// CPU threads to use [default: one a core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), help_heading = "Performance")]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    Generate(generate::Args),
    Init(init::Args),
    Check(check::Args),
    Nodes(nodes::Args),
    Heatmap(heatmap::Args),
    Import(import::Args),
    Export(export::Args),
    Sweep(sweep::Args),
    Merge(merge::Args),
    Compare(compare::Args),
    #[cfg(feature = "gpu")]
    Bench(bench::Args),
    Extract(extract::Args),
    Advance(advance::Args),
    Ledger(ledger::Args),
    Simulate(simulate::Args),
    #[cfg(feature = "service")]
    Serve(serve::Args),
    #[cfg(feature = "gpu")]
    Devices(devices::Args),
    /// Work out mass-driver launches
    #[command(subcommand)]
    Packets(packets::Command),
    /// Create waypoints in batches
    #[command(subcommand)]
    Waypoints(waypoints::Command),
    /// Play scenarios of packets, fleets and waypoints, and forecast Aurora saves
    #[command(subcommand)]
    Logistics(logistics::Command),
    Completions(completions::Args),
}

fn run(cli: Cli) -> anyhow::Result<Outcome> {
    if let Some(threads) = cli.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
    }
    match cli.command {
        Command::Generate(args) => generate::run(&args),
        Command::Init(args) => init::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Nodes(args) => nodes::run(&args),
        Command::Heatmap(args) => heatmap::run(&args),
        Command::Import(args) => import::run(&args),
        Command::Export(args) => export::run(&args),
        Command::Sweep(args) => sweep::run(&args),
        Command::Merge(args) => merge::run(&args),
        Command::Compare(args) => compare::run(&args),
        #[cfg(feature = "gpu")]
        Command::Bench(args) => bench::run(&args),
        Command::Extract(args) => extract::run(&args),
        Command::Advance(args) => advance::run(&args),
        Command::Ledger(args) => ledger::run(&args),
        Command::Simulate(args) => simulate::run(&args),
        #[cfg(feature = "service")]
        Command::Serve(args) => serve::run(args),
        #[cfg(feature = "gpu")]
        Command::Devices(args) => devices::run(&args),
        Command::Packets(command) => packets::run(command),
        Command::Waypoints(command) => waypoints::run(command),
        Command::Logistics(command) => logistics::run(command),
        Command::Completions(args) => completions::run(&args, Cli::command()),
    }
}

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(Outcome::Clean) => ExitCode::SUCCESS,
        Ok(Outcome::Findings) => ExitCode::from(1),
        // Whoever was reading has seen enough.
        Err(error) if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::from(2)
        }
    }
}
