//! The `orefield` command: parses the arguments, runs one command and turns its result into an exit code.

mod logistics;
mod packets;
mod ui;
mod waypoints;

use std::io::{self, Write};
use std::num::NonZeroU16;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use ui::Outcome;

/// Grows, draws and mines ore fields for whole game zones, on the GPU and the CPU.
#[derive(Parser)]
#[command(version, max_term_width = 110)]
#[command(after_help = "Exit codes: 0 success, 1 finished with findings, 2 bad input or failure.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// CPU threads to use [default: one a core]
    #[arg(long, global = true, value_name = "N", help_heading = "Performance")]
    threads: Option<NonZeroU16>,
}

#[derive(Subcommand)]
enum Command {
    /// Works out mass-driver launches
    #[command(subcommand)]
    Packets(packets::Command),
    /// Creates waypoints in batches
    #[command(subcommand)]
    Waypoints(waypoints::Command),
    /// Plays scenarios of packets, fleets and waypoints, and forecasts Aurora saves
    #[command(subcommand)]
    Logistics(logistics::Command),
}

fn run(cli: Cli) -> anyhow::Result<Outcome> {
    if let Some(threads) = cli.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.get().into()).build_global()?;
    }
    match cli.command {
        Command::Packets(command) => packets::run(command),
        Command::Waypoints(command) => waypoints::run(command),
        Command::Logistics(command) => logistics::run(command),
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
