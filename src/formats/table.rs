//! CSV tables as Management Studio, `sqlcmd` and spreadsheets save them.
//!
//! The header decides the separator: it is the first row that, under one of the separators, names the most of the
//! wanted columns. Rows above it are titles.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use csv::StringRecord;
use encoding_rs_io::DecodeReaderBytesBuilder;
use rayon::prelude::*;

use super::cell;
use crate::error::ensure;
use crate::{Error, Result};

/// The largest table, in bytes.
pub const MAX_TABLE_BYTES: u64 = 2 << 30;
const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// The header must be among this many rows.
const MOST_TITLE_ROWS: usize = 50;
/// One thread reads about this many bytes of rows at a time.
const RUN_BYTES: usize = 1 << 18;

/// The columns of a table.
pub struct Columns {
    /// Those that it must have.
    pub required: &'static [&'static str],
    /// Those that it may have.
    pub optional: &'static [&'static str],
    /// Whether it may come without a header, as `id` followed by the required columns.
    pub may_lack_header: bool,
}

/// A table that has been read, but whose rows have not been looked at.
pub struct Table {
    name: String,
    text: String,
    layout: Layout,
}

struct Layout {
    separator: u8,
    /// Where the first row of data may begin, in bytes and in lines.
    start: csv::Position,
    header: StringRecord,
    places: Vec<(&'static str, usize)>,
    /// Whether a row may leave its last column empty.
    may_end_empty: bool,
}

impl Table {
    /// Reads a file.
    pub fn open(path: &Path, columns: &Columns) -> Result<Self> {
        let file = File::open(path).map_err(Error::at(path))?;
        let bytes = file.metadata().map_err(Error::at(path))?.len();
        ensure!(bytes <= MAX_TABLE_BYTES, "{} has {bytes} bytes; the limit is {MAX_TABLE_BYTES}", path.display());
        Self::read(file, path, columns)
    }

    /// Reads from anywhere. Messages call the table `name`.
    pub fn read(source: impl Read, name: &Path, columns: &Columns) -> Result<Self> {
        let mut text = String::new();
        let mut source = source.take(MAX_TABLE_BYTES + 1);
        let mut decoder =
            DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(&mut source);
        decoder.read_to_string(&mut text).map_err(Error::at(name))?;
        let name = name.display().to_string();
        ensure!(source.limit() > 0, "{name} is larger than the limit of {MAX_TABLE_BYTES} bytes");
        let layout = Layout::find(&text, columns).map_err(|error| error.within(&name))?;
        Ok(Self { name, text, layout })
    }

    /// Shows each row of data to `visit`. An error that it returns gains the file's name and the row's number.
    pub fn for_each_row(&self, visit: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        self.for_each_row_in(self.layout.start.byte() as usize..self.text.len(), visit)
    }

    /// Whether it has the column.
    pub fn has(&self, column: &str) -> bool {
        self.layout.place(column).is_some()
    }

    /// What `read` makes of each row of data, in parallel; or the error of the first bad row. Each run of rows
    /// gets working memory from `begin`.
    pub fn map_rows<S, T: Send>(
        &self,
        begin: impl Fn() -> S + Sync,
        read: impl Fn(&mut S, &Row) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let read_run = |run: &Range<usize>| {
            let (mut memory, mut values) = (begin(), Vec::new());
            self.for_each_row_in(run.clone(), |row| read(&mut memory, row).map(|value| values.push(value)))?;
            Ok(values)
        };
        let mut values = Vec::new();
        for runs in self.runs().chunks(4 * rayon::current_num_threads()) {
            for run in runs.par_iter().map(read_run).collect::<Vec<Result<_>>>() {
                values.append(&mut run?);
            }
        }
        Ok(values)
    }

    /// The rows of data in runs of about [`RUN_BYTES`].
    fn runs(&self) -> Vec<Range<usize>> {
        let (mut runs, mut at) = (Vec::new(), self.layout.start.byte() as usize);
        while at < self.text.len() {
            let rest = &self.text[at..];
            let line_end = rest.bytes().skip(RUN_BYTES).position(|byte| byte == b'\n');
            let mut length = line_end.map_or(rest.len(), |gap| RUN_BYTES + gap);
            // A line break may lie within a quoted cell, which only reading the rows can tell.
            if rest.as_bytes()[..length].contains(&b'"') {
                let (mut reader, mut record) = (reader(rest, self.layout.separator), csv::ByteRecord::new());
                while reader.position().byte() < RUN_BYTES as u64
                    && reader.read_byte_record(&mut record).is_ok_and(|more| more)
                {}
                length = if reader.is_done() { rest.len() } else { reader.position().byte() as usize };
            }
            runs.push(at..at + length);
            at += length;
        }
        runs
    }

    fn for_each_row_in(&self, bytes: Range<usize>, mut visit: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        let Layout { separator, header, .. } = &self.layout;
        let (mut reader, mut record) = (reader(&self.text[bytes.clone()], *separator), StringRecord::new());
        while reader.read_record(&mut record).map_err(Error::at(Path::new(&self.name)))? {
            let at = bytes.start + record.position().map_or(0, csv::Position::byte) as usize;
            let is_last = bytes.start + reader.position().byte() as usize == self.text.len();
            let mut check_and_visit = || {
                ensure!(
                    !(is_last && leaves_a_quote_open(&self.text[at..], *separator)),
                    "a quote opens here and is never closed, so the rest of the file would be one cell"
                );
                if is_decoration(&record) || record == *header {
                    return Ok(());
                }
                ensure!(
                    record.iter().skip(header.len()).all(|cell| cell.trim().is_empty()),
                    "it has {} cells but there are {} columns; is a decimal comma or a name missing its quotes?",
                    record.len(),
                    header.len()
                );
                visit(&Row { layout: &self.layout, record: &record })
            };
            check_and_visit()
                .map_err(|error| error.within(format_args!("{}, row {}", self.name, line_at(&self.text, at))))?;
        }
        Ok(())
    }
}

/// The number of the first line with anything on it, from byte `at` on.
fn line_at(text: &str, at: usize) -> usize {
    let before = &text[..text.len() - text[at..].trim_start_matches(['\r', '\n']).len()];
    1 + before.matches('\n').count().max(before.matches('\r').count())
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

/// The reader takes the end of the text for a closing quote. After a row that is whole, it would find another.
fn leaves_a_quote_open(last_row: &str, separator: u8) -> bool {
    last_row.contains('"') && reader(&format!("{last_row}\n."), separator).byte_records().nth(1).is_none()
}

/// Empty rows, comments, and what SQL tools print around a result.
fn is_decoration(record: &StringRecord) -> bool {
    let first = record.get(0).unwrap_or_default().trim();
    if first.starts_with(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let mut others = record.iter().skip(1).map(str::trim).filter(|cell| !cell.is_empty());
    let is_row_count = first
        .strip_prefix('(')
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()) && rest.ends_with(')'));
    is_row_count && others.clone().next().is_none()
        || first.starts_with("Completion time:")
        // A spreadsheet's errors, such as #REF!, are no comments.
        || first.starts_with('#') && others.all(|cell| cell.parse::<f64>().is_err() && !cell.starts_with('#'))
        || record.iter().all(|cell| cell.trim().chars().all(|c| c == '-'))
}

/// A header's cell as it is matched.
fn letters(cell: &str) -> impl Iterator<Item = char> {
    cell.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase())
}

impl Layout {
    fn place(&self, column: &str) -> Option<usize> {
        self.places.iter().find(|(name, _)| *name == column).map(|&(_, place)| place)
    }

    fn find(text: &str, columns: &Columns) -> Result<Self> {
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

/// One row of a table. Columns are named in lower case.
pub struct Row<'a> {
    layout: &'a Layout,
    record: &'a StringRecord,
}

impl Row<'_> {
    /// The cell, unless it is empty or `NULL` or the table has no such column.
    pub fn get(&self, column: &str) -> Option<&str> {
        let cell = self.record.get(self.layout.place(column)?)?.trim();
        Some(cell).filter(|cell| !cell.is_empty() && !cell.eq_ignore_ascii_case("null"))
    }

    /// An unquoted decimal comma makes two cells of one. Where the row ended in an empty cell, only its length tells.
    fn check_unsplit(&self, column: &str) -> Result<(), &'static str> {
        let Self { layout, record } = self;
        let is_digits = |place| record.get(place).is_some_and(|cell| cell.trim().parse::<i64>().is_ok());
        let may_be_split = record.len() > layout.header.len() && layout.separator == b',' && layout.may_end_empty;
        if may_be_split && layout.place(column).is_some_and(|place| is_digits(place) && is_digits(place + 1)) {
            return Err(
                "the row has more cells than the header, so the next may be its decimals; write a decimal point",
            );
        }
        Ok(())
    }

    /// What `read` makes of the cell, if there is one.
    pub fn optional<T, E: Display>(&self, column: &str, read: impl FnOnce(&str) -> Result<T, E>) -> Result<Option<T>> {
        let Some(cell) = self.get(column) else { return Ok(None) };
        read(cell).map(Some).map_err(|cause| {
            let shown =
                cell.char_indices().nth(40).map_or(cell.into(), |(end, _)| Cow::from(format!("{}...", &cell[..end])));
            Error::invalid(format!("{column} is {shown:?}: {cause}"))
        })
    }

    /// What `read` makes of the cell, which must be there.
    pub fn required<T, E: Display>(&self, column: &str, read: impl FnOnce(&str) -> Result<T, E>) -> Result<T> {
        self.optional(column, read)?
            .ok_or_else(|| Error::invalid(format!("{column} is empty or NULL, but needs a value")))
    }

    /// A whole number that fits the game's `int` and is not negative, if the cell has anything.
    pub fn optional_whole(&self, column: &str) -> Result<Option<u32>> {
        self.optional(column, |text| cell::whole(text, self.layout.separator))
    }

    /// The same, which must be there.
    pub fn whole(&self, column: &str) -> Result<u32> {
        self.required(column, |text| cell::whole(text, self.layout.separator))
    }

    /// A finite number, if the cell has anything.
    pub fn optional_number(&self, column: &str) -> Result<Option<f64>> {
        self.optional(column, |text| self.check_unsplit(column).and(cell::number(text, self.layout.separator)))
    }

    /// The same, which must be there.
    pub fn number(&self, column: &str) -> Result<f64> {
        self.required(column, |text| self.check_unsplit(column).and(cell::number(text, self.layout.separator)))
    }

    /// The same, which is at most `most`. That tells a decimal mark from one that separates thousands.
    pub fn number_up_to(&self, column: &str, most: f64) -> Result<f64> {
        let as_thousands = || self.get(column).and_then(|text| text.replace([',', '.'], "").parse::<f64>().ok());
        self.number(column).or_else(|error| match as_thousands() {
            Some(value) if value > most => self.fraction(column),
            _ => Err(error),
        })
    }

    /// A number that cannot be in the thousands, so that a comma in it is a decimal one.
    pub fn fraction(&self, column: &str) -> Result<f64> {
        self.required(column, |text| self.check_unsplit(column).and(cell::number(&text.replace(',', "."), b',')))
    }

    /// 0 or 1, True or False, if the cell has anything.
    pub fn bit(&self, column: &str) -> Result<Option<bool>> {
        self.optional(column, cell::bit)
    }

    /// A name of reasonable length, if the cell has anything.
    pub fn name(&self, column: &str) -> Result<Option<String>> {
        self.optional(column, cell::name)
    }
}

/// Writes a table with a header. Text from users goes through [`as_text`] first.
pub fn write<R: IntoIterator<Item: AsRef<[u8]>>>(
    out: impl std::io::Write,
    header: &[&str],
    rows: impl IntoIterator<Item = R>,
) -> std::io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    // The plain conversion would hide a closed pipe behind another kind of error.
    let unwrap = |error: csv::Error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => std::io::Error::other(format!("{other:?}")),
    };
    writer.write_record(header).map_err(unwrap)?;
    rows.into_iter().try_for_each(|row| writer.write_record(row)).map_err(unwrap)?;
    writer.flush()
}

/// The same, into memory.
pub fn to_bytes<R: IntoIterator<Item: AsRef<[u8]>>>(header: &[&str], rows: impl IntoIterator<Item = R>) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(&mut bytes, header, rows).expect("the rows are as long as the header, and memory takes any write");
    bytes
}

/// A cell that a spreadsheet shows as it is, and never runs as a formula.
pub fn as_text(text: &str) -> String {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{text}") } else { text.to_owned() }
}
