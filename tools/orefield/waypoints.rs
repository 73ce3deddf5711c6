//! `orefield waypoints`.

use std::path::PathBuf;

use orefield::formats::logistics::{jsonl, requests};
use orefield::logistics::waypoints::Waypoints;

use crate::packets::{AlwaysJson, open, print};
use crate::ui::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Runs the get-or-create rule on each line, starting from an empty list
    #[command(after_help = r#"A line of input, in which `npr`, `name` and `fleet` may be left out:
  {"time":0,"race":1,"npr":true,"system":1,"type":1,"x":1e8,"y":0,"name":"","fleet":0}
What it prints:
  {"id":1,"number":1,"display_name":"Point of Interest #1","created":true}"#)]
    Apply {
        /// One request a line, or - for standard input
        #[arg(value_name = "REQUESTS.jsonl")]
        file: PathBuf,
        #[command(flatten)]
        _json: AlwaysJson,
    },
}

pub fn run(Command::Apply { file, .. }: Command) -> anyhow::Result<Outcome> {
    let (mut lines, mut waypoints) = (open(&file)?, Waypoints::default());
    while let Some(batch) = lines.batch(requests::waypoint)? {
        print(jsonl::encode(&waypoints.get_or_create_all(&batch)?, requests::Answer::from))?;
    }
    // Freeing a million waypoints one by one would only hold up the exit.
    std::mem::forget(waypoints);
    Ok(Outcome::Clean)
}
