//! Extraction requests and their results as CSV.

use std::io::{self, Read, Write};
use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::table::{self, Columns, Row, Table, as_text};
use crate::mine::{Modifiers, Outcome, Request};
use crate::world::{MaterialId, Materials, Tile, World, ZoneId};
use crate::{Error, Result};

/// The columns of the results.
pub const RESULT_HEADER: [&str; 7] = ["zone", "material", "x", "y", "amount", "definition", "result"];

/// The game's four modifiers, as a header is matched: without its underscores.
const NAMED: [&str; 4] = [
    "miningamountmodifier",
    "effectminingamountmodifier",
    "droneamplificationminingamountmodifier",
    "effectexcavatorminingamountmodifier",
];
const COLUMNS: Columns = Columns {
    required: &["zone", "material", "x", "y"],
    optional: &["modifier", "enabler", NAMED[0], NAMED[1], NAMED[2], NAMED[3]],
    may_lack_header: false,
};
/// One thread spells this many results at a time.
const CHUNK: usize = 1 << 13;

/// Reads and checks a file of requests.
pub fn open(path: &Path, world: &World) -> Result<Vec<Request>> {
    parse(&Table::open(path, &COLUMNS)?, world)
}

/// The same from anywhere. Messages call the table `name`.
pub fn read(source: impl Read, name: &Path, world: &World) -> Result<Vec<Request>> {
    parse(&Table::read(source, name, &COLUMNS)?, world)
}

fn parse(table: &Table, world: &World) -> Result<Vec<Request>> {
    let [has_modifier, has_enabler] = ["modifier", "enabler"].map(|column| table.has(column));
    let has_named = NAMED.iter().any(|column| table.has(column));
    let read = |spellings: &mut FxHashMap<String, MaterialId>, row: &Row| {
        let material = match row.get("material").and_then(|text| spellings.get(text)) {
            Some(&material) => material,
            None => {
                // A spreadsheet may have made 2.0 of a number.
                let number = row.whole("material").ok().map(|number| number.to_string());
                row.required("material", |text| {
                    let material = world.materials.find(number.as_deref().unwrap_or(text))?.id;
                    spellings.insert(text.to_owned(), material);
                    Ok::<_, Error>(material)
                })?
            }
        };
        let mut request =
            Request::new(ZoneId(row.whole("zone")?), material, Tile::new(row.whole("x")?, row.whole("y")?));
        if has_named {
            let [own, effect, drone, excavator] = NAMED.map(|column| modifier(row, column));
            request.modifier = Modifiers::from([own?, effect?, drone?, excavator?]).product();
        }
        if has_modifier {
            request.modifier *= modifier(row, "modifier")?;
        }
        request.enabler = has_enabler && row.bit("enabler")?.unwrap_or(false);
        request.check(world).map(|()| request)
    };
    table.map_rows(FxHashMap::default, read)
}

fn modifier(row: &Row, column: &str) -> Result<f64> {
    Modifiers::checked(column, row.optional_number(column)?)
}

/// Writes a row for each request, in order.
pub fn write(mut out: impl Write, materials: &Materials, requests: &[Request], outcomes: &[Outcome]) -> io::Result<()> {
    // For each material: its name as a cell, and its definition.
    let mut cells = vec![(Vec::new(), String::new()); 256];
    for material in materials.iter() {
        let mut name = table::to_bytes(&[&as_text(&material.name)], [[""; 1]; 0]);
        name.pop();
        cells[usize::from(material.id.0)] = (name, material.definition.map_or(String::new(), |item| item.to_string()));
    }
    let spell = |(requests, outcomes): (&[Request], &[Outcome])| {
        let (mut text, mut digits) = (Vec::with_capacity(48 * requests.len()), [(); 4].map(|()| itoa::Buffer::new()));
        for (request, outcome) in requests.iter().zip(outcomes) {
            let ((name, definition), [zone, x, y, amount]) = (&cells[usize::from(request.material.0)], &mut digits);
            let (zone, amount) = (zone.format(request.zone.0).as_bytes(), amount.format(outcome.amount).as_bytes());
            let (x, y) = (x.format(request.tile.x).as_bytes(), y.format(request.tile.y).as_bytes());
            for cell in [zone, name, x, y, amount, definition.as_bytes()] {
                text.extend_from_slice(cell);
                text.push(b',');
            }
            text.extend_from_slice(outcome.status.name().as_bytes());
            text.push(b'\n');
        }
        text
    };
    writeln!(out, "{}", RESULT_HEADER.join(","))?;
    let round = 8 * CHUNK * rayon::current_num_threads();
    for (requests, outcomes) in requests.chunks(round).zip(outcomes.chunks(round)) {
        let texts: Vec<_> = requests.par_chunks(CHUNK).zip(outcomes.par_chunks(CHUNK)).map(spell).collect();
        texts.iter().try_for_each(|text| out.write_all(text))?;
    }
    out.flush()
}
