//! `orefield merge`.

use std::path::PathBuf;

use crate::sweep::{note_written, print_report};
use crate::ui::{self, Outcome};

/// Put the shards of a sweep together, giving exactly the result of one run
#[derive(clap::Args)]
pub struct Args {
    /// The shards' folders, or their sweep.db files
    #[arg(required = true, value_name = "DIR")]
    dirs: Vec<PathBuf>,
    /// The folder to write
    #[arg(long, default_value = "out", value_name = "DIR")]
    out: PathBuf,
    /// Write only sweep.db and report.json
    #[arg(long)]
    no_maps: bool,
    /// Replace files that an earlier merge did not write, or that have been edited
    #[arg(long)]
    force: bool,
    /// Print report.json
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let bar = ui::spinner("merging");
    let merged = orefield::store::merge(&args.dirs, &args.out, !args.no_maps, args.force)?;
    bar.finish_and_clear();
    print_report(&merged.report, args.json)?;
    if merged.gaps.count() > 0 {
        ui::note(format_args!("There are gaps: no folder has seeds {}. The report covers the others.", merged.gaps));
    }
    note_written(&args.out, !args.no_maps);
    Ok(Outcome::findings_if(merged.gaps.count() > 0))
}
