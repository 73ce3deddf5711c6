//! CSV tables as Management Studio, `sqlcmd` and spreadsheets save them.

mod layout;
mod row;
mod writing;

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use csv::StringRecord;
use encoding_rs_io::DecodeReaderBytesBuilder;
use rayon::prelude::*;

pub use row::Row;
pub use writing::{as_text, to_bytes, write};

use crate::error::ensure;
use crate::{Error, Result};
use layout::Layout;

/// The largest table, in bytes.
pub const MAX_TABLE_BYTES: u64 = 2 << 30;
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
