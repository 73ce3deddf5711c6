//! `orefield ledger`.

use std::path::PathBuf;

use orefield::mine::{Flows, LedgerLine};
use orefield::render::numbers::grouped;
use orefield::store::Store;
use orefield::world::{MaterialId, ZoneId};
use serde::Serialize;
use serde_json::json;

use crate::args::FilterArgs;
use crate::ui::{self, Outcome};

/// Show where a store's ore came from and where it went
///
/// For each zone and material, grown + imported = in the ground + extracted + expired + culled.
#[derive(clap::Args)]
pub struct Args {
    /// A folder that `generate` or `import` wrote
    #[arg(default_value = "out")]
    dir: PathBuf,
    /// Print the clock and the ledger as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    filter: FilterArgs,
}

#[derive(Serialize)]
struct Listed<'a> {
    zone: ZoneId,
    material: &'a str,
    materialtype: MaterialId,
    in_ground: u64,
    #[serde(flatten)]
    flows: Flows,
    balances: bool,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let store = Store::open(&args.dir)?;
    let world = store.world().select(&args.filter.filter())?;
    let mine = store.into_part(&world)?;
    let list = |line: LedgerLine| {
        let LedgerLine { zone, material, in_ground, flows } = line;
        let name = world.materials.name(material);
        Listed { zone, material: name, materialtype: material, in_ground, flows, balances: line.balances() }
    };
    let lines: Vec<_> = mine.ledger().map(list).collect();
    if args.json {
        ui::print_json(&json!({ "clock": mine.clock(), "ledger": lines }))?;
    } else {
        let row = |line: &Listed| {
            let Flows { grown, imported, extracted, expired, culled } = line.flows;
            let units = [grown, imported, line.in_ground, extracted, expired, culled].map(grouped);
            [line.zone.to_string(), line.material.into()].into_iter().chain(units).collect()
        };
        let header = ["zone", "material", "grown", "imported", "in the ground", "extracted", "expired", "culled"];
        ui::print_table(&header, 2, lines.iter().map(row))?;
        ui::note(format_args!("The clock is at {}.", mine.clock()));
    }
    for Listed { zone, material, .. } in lines.iter().filter(|line| !line.balances) {
        ui::note(format_args!("zone {zone}, {material}: the ledger does not balance; was ore.db edited by hand?"));
    }
    Ok(Outcome::findings_if(lines.iter().any(|line| !line.balances)))
}
