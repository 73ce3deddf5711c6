//! `orefield init`.

use std::path::PathBuf;

use orefield::formats::world_tables;
use orefield::store::output::Output;
use orefield::world::World;

use crate::ui::{self, Outcome};

/// Write the built-in world as files to edit
#[derive(clap::Args)]
pub struct Args {
    /// The folder to write
    dir: PathBuf,
    /// Replace files that have been edited
    #[arg(long)]
    force: bool,
    /// Print the files' names as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let files = world_tables::write(&World::built_in());
    let mut output = Output::begin(&args.dir, "init", args.force)?;
    files.iter().try_for_each(|(name, bytes)| output.write(name, bytes))?;
    output.commit()?;
    ui::print_paths(files.iter().map(|(name, _)| args.dir.join(name)), args.json)?;
    ui::note(format_args!("Edit them, then run: orefield generate {}", args.dir.display()));
    Ok(Outcome::Clean)
}
