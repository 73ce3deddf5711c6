//! The cells of a row, read by the names of their columns.

use std::borrow::Cow;
use std::fmt::Display;

use csv::StringRecord;

use super::layout::Layout;
use crate::formats::cell;
use crate::{Error, Result};

/// One row of a table. Columns are named in lower case.
pub struct Row<'a> {
    pub(super) layout: &'a Layout,
    pub(super) record: &'a StringRecord,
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
