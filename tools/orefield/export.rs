//! `orefield export`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::ensure;
use orefield::formats::nodes;
use orefield::formats::tsql::Script;
use orefield::store::output::write_file;
use orefield::store::{Handover, Store};
use orefield::world::TerrainKind;

use crate::args::FilterArgs;
use crate::ui::{self, Outcome};

/// Write a store's nodes for the game: as mineralnodes rows, or as a T-SQL script
#[derive(clap::Args)]
pub struct Args {
    /// A folder that `generate` or `import` wrote
    #[arg(default_value = "out")]
    dir: PathBuf,
    /// What to write [default: as the name after --out says, or csv]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// The file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace the file
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    filter: FilterArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// The mineralnodes table, which `import` reads
    Csv,
    /// One transaction that backs up and replaces the chosen layers and their settings; stop the server first
    Sql,
}

impl Args {
    fn format(&self) -> anyhow::Result<Format> {
        let extension = self.out.as_ref().and_then(|out| out.extension()?.to_str()).unwrap_or_default().to_lowercase();
        ensure!(
            !matches!(&*extension, "db" | "db-log" | "json" | "xlsx"),
            "--out names a .{extension} file; export writes .csv or .sql"
        );
        let named = clap::ValueEnum::from_str(&extension, false).ok();
        let agrees = named.zip(self.format).is_none_or(|(named, asked)| named == asked);
        ensure!(agrees, "--out names a .{extension} file, but --format asks for another kind");
        Ok(self.format.or(named).unwrap_or(Format::Csv))
    }
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let format = args.format()?;
    let store = Store::open(&args.dir)?;
    let filter = args.filter.filter();
    let mut world = store.world().select(&filter)?;
    // SQL for gravel that was asked for is refused below. Other gravel is left out.
    let came_along =
        filter.zones.is_empty() && filter.materials.is_empty() && world.zones.iter().any(|zone| !zone.has_gravel);
    for zone in world.zones.extract_if(.., |zone| zone.has_gravel && (came_along || format == Format::Csv)) {
        ui::note(format_args!(
            "Zone {} is left out: the game keeps gravel in a picture, not in mineralnodes.",
            zone.id
        ));
    }
    let rows = world.zones.iter().map(|zone| store.rows(zone)).collect::<Result<Vec<_>, _>>()?.concat();
    let script = (format == Format::Sql).then(|| Script::new(&world, &rows)).transpose()?;
    let Handover { culls, crowded } = if script.is_some() { store.handover(&world)? } else { Handover::default() };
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
    let is_exported = |id| script.is_some() && world.zones.iter().any(|zone| zone.layer(id).is_some());
    for material in world.materials.iter().filter(|it| it.keep_out != it.id.game_keep_out() && is_exported(it.id)) {
        ui::note(format_args!(
            "note: SQL cannot carry {}'s keep-out of {} tiles. Nodes that the server grows later keep {}.",
            material.name,
            material.keep_out,
            material.id.game_keep_out()
        ));
    }
    culls.iter().for_each(|cull| ui::note(format_args!("note: {cull}")));
    crowded.iter().for_each(ui::note);
    if world.zones.iter().any(|zone| zone.terrain != TerrainKind::Layers) {
        ui::note("note: this ore was grown on stand-in terrain, and would lie in the wrong places on a real island.");
    }
    let advice = if script.is_some() { " Stop the game server before you run the script." } else { "" };
    ui::note(format_args!("Exported {} nodes.{advice}", rows.len()));
    Ok(Outcome::findings_if(!crowded.is_empty()))
}
