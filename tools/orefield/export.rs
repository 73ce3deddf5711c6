//! `orefield export`.

use std::io::Write;
use std::path::PathBuf;

use orefield::formats::nodes;
use orefield::formats::tsql::Script;
use orefield::store::Store;
use orefield::store::output::write_file;

use crate::args::FilterArgs;
use crate::ui::{self, Outcome};

/// Write a store's nodes for the game: as mineralnodes rows, or as a T-SQL script
#[derive(clap::Args)]
pub struct Args {
    /// A folder that `generate` or `import` wrote
    #[arg(default_value = "out")]
    dir: PathBuf,
    /// What to write
    #[arg(long, value_enum, default_value = "csv")]
    format: Format,
    /// The file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace the file
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    filter: FilterArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// The mineralnodes table, which `import` reads
    Csv,
    /// One transaction that backs up and replaces the chosen layers and their settings; stop the server first
    Sql,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let store = Store::open(&args.dir)?;
    let filter = args.filter.filter();
    let mut world = store.world().select(&filter)?;
    // Gravel that was asked for is refused below. Gravel that merely came along is left out.
    let came_along =
        filter.zones.is_empty() && filter.materials.is_empty() && world.zones.iter().any(|zone| !zone.has_gravel);
    for zone in world.zones.extract_if(.., |zone| zone.has_gravel && came_along) {
        ui::note(format_args!(
            "Zone {} is left out: the game keeps gravel in a picture, not in mineralnodes.",
            zone.id
        ));
    }
    let rows = world.zones.iter().map(|zone| store.rows(zone)).collect::<Result<Vec<_>, _>>()?.concat();
    let script = matches!(args.format, Format::Sql).then(|| Script::new(&world, &rows)).transpose()?;
    let write = |out: &mut dyn Write| match &script {
        Some(script) => script.write(out),
        None => nodes::write(out, &rows),
    };
    match &args.out {
        None => write(&mut ui::stdout())?,
        Some(path) => {
            let mut bytes = Vec::new();
            write(&mut bytes)?;
            write_file(path, &bytes, args.force)?;
        }
    }
    let advice = if script.is_some() { " Stop the game server before you run the script." } else { "" };
    ui::note(format_args!("Exported {} nodes.{advice}", rows.len()));
    Ok(Outcome::Clean)
}
