//! `orefield nodes`.

use std::path::PathBuf;

use orefield::formats::table::{self, as_text};
use orefield::grow::Ending;
use orefield::render::numbers::grouped;
use orefield::store::Store;
use orefield::world::{MaterialId, Rect, ZoneId};
use serde::Serialize;

use crate::args::FilterArgs;
use crate::ui::{self, Outcome};

/// List the nodes of a store
#[derive(clap::Args)]
pub struct Args {
    /// A folder that `generate` or `import` wrote
    #[arg(default_value = "out")]
    dir: PathBuf,
    /// How to print them
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    #[command(flatten)]
    filter: FilterArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Table,
    Csv,
    Json,
}

#[derive(Serialize)]
struct Listed<'a> {
    zone: ZoneId,
    material: &'a str,
    materialtype: MaterialId,
    id: Option<i64>,
    #[serde(flatten)]
    area: Rect,
    tiles: u32,
    total: u64,
    richest: u32,
    short: Option<Ending>,
}

const HEADER: [&str; 11] =
    ["zone", "material", "id", "x", "y", "width", "height", "tiles", "total", "richest", "short"];

impl Listed<'_> {
    fn cells(&self, text: fn(&str) -> String, amount: fn(u64) -> String) -> Vec<String> {
        let Rect { x, y, width, height } = self.area;
        let short = match self.short {
            Some(Ending::Enclosed) => "enclosed",
            Some(Ending::StampLimit) => "stamp_limit",
            Some(Ending::Full) | None => "",
        };
        let mut cells =
            vec![self.zone.to_string(), text(self.material), self.id.map_or(String::new(), |id| id.to_string())];
        cells.extend([x, y, width, height].map(|value| value.to_string()));
        cells.extend([amount(self.tiles.into()), amount(self.total), amount(self.richest.into()), short.into()]);
        cells
    }
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let store = Store::open(&args.dir)?;
    let world = store.world().select(&args.filter.filter())?;
    let mut listed = Vec::new();
    for zone in &world.zones {
        listed.extend(store.nodes(zone)?.iter().map(|stored| Listed {
            zone: zone.id,
            material: world.materials.name(stored.material),
            materialtype: stored.material,
            id: stored.id,
            area: stored.node.area,
            tiles: stored.node.tiles(),
            total: stored.node.total(),
            richest: stored.node.richest(),
            short: stored.short,
        }));
    }
    match if args.json { Format::Json } else { args.format } {
        Format::Table => ui::print_table(&HEADER, 2, listed.iter().map(|node| node.cells(str::to_owned, grouped)))?,
        Format::Csv => table::write(
            ui::stdout(),
            &HEADER,
            listed.iter().map(|node| node.cells(as_text, |amount| amount.to_string())),
        )?,
        Format::Json => ui::print_json(&listed)?,
    }
    Ok(Outcome::Clean)
}
