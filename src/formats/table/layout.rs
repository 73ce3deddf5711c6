//! Finding a table's header and its columns.
//!
//! The header decides the separator: it is the first row that, under one of the separators, names the most of the
//! wanted columns. Rows above it are titles.

use csv::StringRecord;

use super::{Columns, is_decoration, line_at, reader};
use crate::error::ensure;
use crate::formats::cell;
use crate::{Error, Result};

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// The header must be among this many rows.
const MOST_TITLE_ROWS: usize = 50;

pub(super) struct Layout {
    pub separator: u8,
    /// Where the first row of data may begin, in bytes and in lines.
    pub start: csv::Position,
    pub header: StringRecord,
    places: Vec<(&'static str, usize)>,
    /// Whether a row may leave its last column empty.
    pub may_end_empty: bool,
}

/// A header's cell as it is matched.
fn letters(cell: &str) -> impl Iterator<Item = char> {
    cell.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase())
}

impl Layout {
    pub fn place(&self, column: &str) -> Option<usize> {
        self.places.iter().find(|(name, _)| *name == column).map(|&(_, place)| place)
    }

    pub fn find(text: &str, columns: &Columns) -> Result<Self> {
        let opening_rows = SEPARATORS.iter().flat_map(|&separator| {
            let mut reader = reader(text, separator);
            let next_row = move || {
                let mut record = StringRecord::new();
                reader.read_record(&mut record).ok()?.then(|| (separator, record, reader.position().clone()))
            };
            std::iter::from_fn(next_row).take(MOST_TITLE_ROWS)
        });
        let rows: Vec<_> = opening_rows.collect();
        let places_of = |record: &StringRecord, name: &str| -> Vec<usize> {
            record
                .iter()
                .enumerate()
                .filter(|(_, cell)| letters(cell).eq(name.chars()))
                .map(|(place, _)| place)
                .collect()
        };
        let missing_from = |record| -> Vec<&str> {
            columns.required.iter().copied().filter(|name| places_of(record, name).is_empty()).collect()
        };
        let wanted = columns.required.join(", ");

        let best = rows.iter().min_by_key(|(_, record, _)| missing_from(record).len());
        if let Some((separator, header, start)) =
            best.filter(|(_, record, _)| missing_from(record).len() < columns.required.len())
        {
            let missing = missing_from(header);
            ensure!(missing.is_empty(), "the header lacks {}; the columns needed are {wanted}", missing.join(", "));
            let mut places = Vec::new();
            for &name in columns.required.iter().chain(columns.optional) {
                let found = places_of(header, name);
                ensure!(found.len() <= 1, "the header has the column {name} twice");
                let is_typo =
                    |cell: &&str| strsim::osa_distance(&letters(cell).take(80).collect::<String>(), name) == 1;
                if found.is_empty()
                    && name.len() > 4
                    && let Some(typo) = header.iter().find(is_typo)
                {
                    return Err(Error::invalid(format!(
                        "the header has {typo:?}, which is nearly {name}; correct it, or give it another name"
                    )));
                }
                places.extend(found.first().map(|&place| (name, place)));
            }
            let required = &places[..columns.required.len()];
            // Every table of more than one column has two of numbers, which a title does not.
            let is_data = |row: &StringRecord| {
                let cells = required.iter().filter_map(|&(_, place)| row.get(place));
                cells.filter(|text| cell::number(text.trim(), b',').is_ok()).count() >= 2 && !is_decoration(row)
            };
            let mut above = rows.iter().filter(|(by, _, end)| by == separator && end.byte() < start.byte());
            if let Some((_, row, _)) = above.find(|(_, row, _)| is_data(row)) {
                let line = line_at(text, row.position().map_or(0, csv::Position::byte) as usize);
                return Err(Error::invalid(format!(
                    "row {line} looks like data, but stands above the header; put the header first"
                )));
            }
            let may_end_empty = required.iter().all(|&(_, place)| place + 1 < header.len());
            let (separator, start, header) = (*separator, start.clone(), header.clone());
            return Ok(Self { separator, start, header, places, may_end_empty });
        }

        let is_number = |cell: &str| cell.trim().parse::<u64>().is_ok();
        let first_data = rows.iter().find(|(_, record, _)| record.len() > 1 && record.iter().take(2).all(is_number));
        match first_data {
            Some((separator, record, _)) if columns.may_lack_header && record.len() == columns.required.len() + 1 => {
                let places: Vec<_> = ["id"].iter().chain(columns.required).copied().zip(0..).collect();
                let (start, header) = (
                    record.position().cloned().unwrap_or(csv::Position::new()),
                    places.iter().map(|(name, _)| name).collect(),
                );
                Ok(Self { separator: *separator, start, header, places, may_end_empty: false })
            }
            _ => Err(Error::invalid(format!(
                "no header row names the columns {wanted}{}. In Management Studio, turn on \"Include column headers when copying \
                 or saving the results\"; give sqlcmd a separator with -s,",
                if columns.may_lack_header { ", and the rows are not id followed by those" } else { "" }
            ))),
        }
    }
}
