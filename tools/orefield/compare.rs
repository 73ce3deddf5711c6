//! `orefield compare`.

use std::path::PathBuf;

use orefield::render::sweep::compare_page::cells;

use crate::ui::{self, Outcome};

/// Show what differs between two sweeps, with a difference map
#[derive(clap::Args)]
#[command(after_help = "Example:
  orefield sweep --seeds 0..20000 --zone 2 --material titan --out before
  orefield sweep --seeds 0..20000 --zone 2 --material titan --set titan.keepout=150 --out after
  orefield compare before after")]
pub struct Args {
    /// The first sweep's folder
    before: PathBuf,
    /// The second sweep's folder
    after: PathBuf,
    /// The folder for compare.html, compare.json and the maps
    #[arg(long, default_value = "out", value_name = "DIR")]
    out: PathBuf,
    /// Replace files that have been edited
    #[arg(long)]
    force: bool,
    /// Print compare.json
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let bar = ui::spinner("comparing");
    let compared = orefield::store::compare([&args.before, &args.after], &args.out, args.force)?;
    bar.finish_and_clear();
    if args.json {
        ui::print_json(&compared)?;
    } else {
        for layer in compared.layers.iter().filter(|layer| !layer.identical) {
            let changes = if layer.changes.is_empty() { "the same settings".into() } else { layer.changes.join(", ") };
            ui::print(format_args!("zone {}, {}: {changes}", layer.zone, layer.material))?;
            let rows = layer.figures.iter().map(|figure| {
                let verdict = if figure.is_clear { "clear" } else { "" };
                [figure.name.into()].into_iter().chain(cells(figure)).chain([verdict.into()]).collect()
            });
            ui::print_table(&["mean or share", "first", "second", "change (95%)", ""], 1, rows)?;
            ui::print("")?;
        }
        compared.notes.iter().try_for_each(ui::print)?;
    }
    ui::note(format_args!("Wrote {}.", args.out.join("compare.html").display()));
    Ok(Outcome::Clean)
}
