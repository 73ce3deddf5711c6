//! `orefield extract`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use orefield::formats::requests;
use orefield::mine::{Outcome as Got, Request, Status};
use orefield::render::numbers::grouped;
use orefield::store::Extracted;
use orefield::world::ZoneId;
use serde::{Serialize, Serializer};

use crate::ui::{self, Outcome};

/// Mine a store: run a file of drill cycles, and print what each got
///
/// The whole file is mined or none of it, and nothing is printed before it is on disk. The clock does not move.
#[derive(clap::Args)]
#[command(after_help = "Example:
  printf 'zone,material,x,y\\n2,titan,911,1089\\n' | orefield extract out -")]
pub struct Args {
    /// A folder that `generate` or `import` wrote
    dir: PathBuf,
    /// A table with zone, material, x and y, and optionally modifier and enabler; - is standard input
    #[arg(value_name = "REQUESTS.csv")]
    requests: PathBuf,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Listed<'a> {
    zone: ZoneId,
    material: &'a str,
    x: u32,
    y: u32,
    amount: u32,
    definition: Option<u32>,
    result: &'static str,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let (batch, store) = Extracted::mine(&args.dir, |world| match args.requests == Path::new("-") {
        true => requests::read(io::stdin().lock(), Path::new("standard input"), world),
        false => requests::open(&args.requests, world),
    })?;
    let saving = std::thread::spawn(|| store.close());
    let printed = match args.json {
        true => print_json(&batch),
        false => requests::write(ui::stdout(), &batch.world.materials, &batch.requests, &batch.outcomes),
    };
    let mined = batch.outcomes.iter().filter(|got| got.status == Status::Mined).count() as u64;
    let units: u64 = batch.outcomes.iter().map(|got| u64::from(got.amount)).sum();
    let asked = batch.requests.len() as u64;
    ui::note(format_args!(
        "Mined {} units; {} of {} requests found ore.",
        grouped(units),
        grouped(mined),
        grouped(asked)
    ));
    ui::note_unsaved(saving.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
    printed.context("the requests are mined and stored, but their results could not be printed")?;
    Ok(Outcome::Clean)
}

fn print_json(batch: &Extracted) -> io::Result<()> {
    let materials = &batch.world.materials;
    let listed = batch.requests.iter().zip(&batch.outcomes).map(|(request, got): (&Request, &Got)| Listed {
        zone: request.zone,
        material: materials.name(request.material),
        x: request.tile.x,
        y: request.tile.y,
        amount: got.amount,
        definition: materials.get(request.material).and_then(|material| material.definition),
        result: got.status.name(),
    });
    let mut out = ui::stdout();
    serde_json::Serializer::pretty(&mut out).collect_seq(listed)?;
    writeln!(out)?;
    out.flush()
}
