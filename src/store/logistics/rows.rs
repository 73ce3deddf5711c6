//! Rust values as rows of SQLite tables.
//!
//! A [`Row`] lists its columns once, and that list creates the table, fills it and reads it. Reading goes by column
//! name and takes a value in whatever type SQLite holds it, because the game's tables vary in both.

use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, params_from_iter};
use rust_decimal::Decimal;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::ensure;
use crate::formats::logistics::values::FromText;
use crate::logistics::decimal::{self, OrOverflow};
use crate::logistics::{BodyClass, Id, Mineral, Minerals, Point, Seconds};
use crate::{Error, Result};

pub fn sql_error(error: rusqlite::Error) -> Error {
    Error::invalid(match error.sqlite_error_code() {
        Some(rusqlite::ErrorCode::DatabaseBusy) => {
            "another program is writing it; try again when it has finished".into()
        }
        // To read it, SQLite would first have to roll the journal back.
        _ if error.sqlite_extended_error_code() == Some(rusqlite::ffi::SQLITE_READONLY_ROLLBACK) => {
            "a save into it was interrupted; let the program that wrote it open it once".into()
        }
        _ => error.to_string(),
    })
}

/// An SQL expression for a column of whole numbers, whatever type holds them.
pub fn whole(column: &str) -> String {
    format!("CAST({column} AS INTEGER)")
}

/// A value that fits a column. NULL, and a column that is not there, read as its default.
pub trait Cell: Default {
    const TYPE: &'static str;
    /// Whether its default can stand for "none". Otherwise a column that is needed may not be NULL.
    const MAY_BE_NONE: bool = true;
    fn to_sql(&self) -> Value;
    fn from_sql(value: ValueRef) -> Result<Self>;
}

fn via_text<T: FromText>(value: ValueRef) -> Result<T> {
    match value {
        ValueRef::Integer(number) => T::from_text(&number.to_string()),
        ValueRef::Real(number) => T::from_text(&number.to_string()),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => T::from_text(&String::from_utf8_lossy(bytes)),
        ValueRef::Null => T::from_text(""),
    }
}

macro_rules! cell {
    ($type:ty, $sql:literal, |$this:ident| $to:expr, |$value:ident| $from:expr) => {
        impl Cell for $type {
            const TYPE: &'static str = $sql;
            const MAY_BE_NONE: bool = false;

            fn to_sql(&self) -> Value {
                let $this = self;
                $to.into()
            }

            fn from_sql($value: ValueRef) -> Result<Self> {
                $from
            }
        }
    };
}

cell!(String, "TEXT", |text| text.clone(), |value| via_text(value));
cell!(bool, "INTEGER", |flag| *flag, |value| via_text(value));
cell!(BodyClass, "INTEGER", |class| class.0, |value| i64::from_sql(value).map(Self));
cell!(i64, "INTEGER", |number| *number, |value| match value {
    ValueRef::Integer(number) if number.unsigned_abs() <= 1 << 53 => Ok(number),
    other => via_text(other),
});
cell!(f64, "REAL", |number| *number, |value| match value {
    ValueRef::Real(number) => Ok(number),
    ValueRef::Integer(number) => Ok(number as f64),
    other => via_text(other),
});
// Text keeps every digit. The game stores a REAL, and loads 15 digits of it.
cell!(Decimal, "TEXT", |number| number.to_string(), |value| match value {
    ValueRef::Real(number) => decimal::from_f64(number).or_overflow("the value"),
    ValueRef::Integer(number) => Ok(number.into()),
    other => via_text(other),
});
cell!(Seconds, "INTEGER", |time| time.0, |value| {
    let seconds = f64::from_sql(value)?.floor();
    ensure!(seconds.abs() <= Seconds::LIMIT.0 as f64, "{seconds} s is beyond a million years");
    Ok(Self(seconds as i64))
});

impl<I: Id + Default> Cell for I {
    const TYPE: &'static str = "INTEGER";

    fn to_sql(&self) -> Value {
        Value::Integer((*self).into())
    }

    fn from_sql(value: ValueRef) -> Result<Self> {
        i64::from_sql(value).map(I::from)
    }
}

impl<I: Id + Default> Cell for Option<I> {
    const TYPE: &'static str = "INTEGER";

    fn to_sql(&self) -> Value {
        self.unwrap_or_default().to_sql()
    }

    fn from_sql(value: ValueRef) -> Result<Self> {
        i64::from_sql(value).map(|id| (id > 0).then(|| id.into()))
    }
}

/// A value whose absence matters.
#[derive(Clone, Copy, Default)]
pub struct Maybe<T>(pub Option<T>);

impl<T: Cell> Cell for Maybe<T> {
    const TYPE: &'static str = T::TYPE;

    fn to_sql(&self) -> Value {
        self.0.as_ref().map_or(Value::Null, T::to_sql)
    }

    fn from_sql(value: ValueRef) -> Result<Self> {
        T::from_sql(value).map(|value| Self(Some(value)))
    }
}

/// A value that the game has no columns for, as JSON.
#[derive(Clone)]
pub struct Json<T>(pub Option<T>);

impl<T> Default for Json<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Serialize + DeserializeOwned> Cell for Json<T> {
    const TYPE: &'static str = "TEXT";

    fn to_sql(&self) -> Value {
        self.0.as_ref().map(|value| serde_json::to_string(value).expect("our types have string keys")).into()
    }

    fn from_sql(value: ValueRef) -> Result<Self> {
        let parsed = serde_json::from_str(&String::from_sql(value)?);
        parsed.map(|value| Self(Some(value))).map_err(|error| Error::invalid(error.to_string()))
    }
}

/// A column's name in two parts, so that naming it allocates nothing.
type Name = [&'static str; 2];

/// Something that is shown each column of a row in turn, to write it or to fill it in.
pub trait Columns {
    fn column<T: Cell>(&mut self, name: Name, needed: bool, cell: &mut T);

    /// A column without which the table cannot be read.
    fn need(&mut self, name: &'static str, cell: &mut impl Cell) {
        self.column(["", name], true, cell);
    }

    /// A column that may be absent.
    fn may(&mut self, name: &'static str, cell: &mut impl Cell) {
        self.column(["", name], false, cell);
    }

    /// `Xcor` and `Ycor`.
    fn position(&mut self, needed: bool, point: &mut Point) {
        self.column(["", "Xcor"], needed, &mut point.x);
        self.column(["", "Ycor"], needed, &mut point.y);
    }

    /// A column of JSON that may be absent.
    fn json<T: Serialize + DeserializeOwned + Default>(&mut self, name: &'static str, value: &mut T) {
        let mut cell = Json(Some(std::mem::take(value)));
        self.may(name, &mut cell);
        *value = cell.0.unwrap_or_default();
    }

    /// Eleven columns, in which NULL is none of the mineral.
    fn minerals(&mut self, prefix: &'static str, needed: bool, minerals: &mut Minerals) {
        for mineral in Mineral::ALL {
            let mut tons = Maybe(Some(minerals[mineral]));
            self.column([prefix, mineral.name()], needed, &mut tons);
            minerals[mineral] = tons.0.unwrap_or_default();
        }
    }
}

pub trait Row: Default {
    const TABLE: &'static str;

    /// Shows every column but `GameID`, always in the same order. The first one identifies the row in errors.
    fn columns(&mut self, columns: &mut impl Columns);
}

/// Implements [`Row`]: the type, its table, a pattern for its parts and its columns.
macro_rules! row {
    ($type:ty, $table:literal, |$this:pat_param, $columns:ident| $body:expr) => {
        impl Row for $type {
            const TABLE: &'static str = $table;

            fn columns(&mut self, $columns: &mut impl Columns) {
                let $this = self;
                $body
            }
        }
    };
}

pub(super) use row;

struct Column {
    name: String,
    sql_type: &'static str,
    needed: bool,
}

impl Columns for Vec<Column> {
    fn column<T: Cell>(&mut self, name: Name, needed: bool, _: &mut T) {
        self.push(Column { name: name.concat(), sql_type: T::TYPE, needed });
    }
}

impl Columns for Vec<Value> {
    fn column<T: Cell>(&mut self, _: Name, _: bool, cell: &mut T) {
        self.push(cell.to_sql());
    }
}

struct Reading<'a> {
    row: &'a rusqlite::Row<'a>,
    next: usize,
    fault: Option<Error>,
}

impl Columns for Reading<'_> {
    fn column<T: Cell>(&mut self, name: Name, needed: bool, cell: &mut T) {
        let value = self.row.get_ref(self.next).map_err(sql_error);
        self.next += 1;
        match value.and_then(|value| match value {
            ValueRef::Null if needed && !T::MAY_BE_NONE => Err(Error::invalid("it is NULL, but needs a value")),
            ValueRef::Text(b"") if needed && !T::MAY_BE_NONE => Err(Error::invalid("it is empty, but needs a value")),
            ValueRef::Null | ValueRef::Text(b"") => Ok(T::default()),
            value => T::from_sql(value),
        }) {
            Ok(value) => *cell = value,
            Err(error) => drop(self.fault.get_or_insert(error.within(name.concat()))),
        }
    }
}

fn columns_of<R: Row>() -> Vec<Column> {
    let mut columns = Vec::new();
    R::default().columns(&mut columns);
    columns
}

/// The rows of one game in a database.
#[derive(Clone, Copy)]
pub struct Tables<'a> {
    pub db: &'a Connection,
    /// None reads the rows of every game.
    pub game: Option<i64>,
}

impl Tables<'_> {
    /// Replaces a table.
    pub fn write<R: Row>(self, rows: impl IntoIterator<Item = R>) -> Result<()> {
        let (table, columns) = (R::TABLE, columns_of::<R>());
        let game = self.game.filter(|_| columns.iter().all(|column| column.name != "GameID"));
        let typed = columns.iter().map(|column| format!("\"{}\" {}", column.name, column.sql_type));
        let typed: Vec<_> = typed.chain(game.map(|_| "GameID INTEGER".into())).collect();
        let create = format!("DROP TABLE IF EXISTS {table}; CREATE TABLE {table} ({})", typed.join(", "));
        self.db.execute_batch(&create).map_err(sql_error)?;
        let insert = format!("INSERT INTO {table} VALUES ({})", vec!["?"; typed.len()].join(", "));
        let mut insert = self.db.prepare(&insert).map_err(sql_error)?;
        let mut values = Vec::<Value>::new();
        for mut row in rows {
            row.columns(&mut values);
            insert.execute(params_from_iter(values.drain(..).chain(game.map(Value::from)))).map_err(sql_error)?;
        }
        Ok(())
    }

    /// The names of a table's columns: none if there is no such table.
    fn column_names(self, table: &str) -> Result<Vec<String>> {
        let mut query = self.db.prepare_cached("SELECT name FROM pragma_table_info(?)").map_err(sql_error)?;
        query.query_map([table], |row| row.get(0)).and_then(Iterator::collect).map_err(sql_error)
    }

    pub fn has(self, table: &str) -> Result<bool> {
        Ok(!self.column_names(table)?.is_empty())
    }

    pub fn has_column(self, table: &str, name: &str) -> Result<bool> {
        Ok(self.column_names(table)?.iter().any(|column| column.eq_ignore_ascii_case(name)))
    }

    /// Reads a table that need not exist.
    pub fn read_if_there<R: Row>(self) -> Result<Vec<R>> {
        if self.has(R::TABLE)? { self.read() } else { Ok(Vec::new()) }
    }

    /// Reads a table.
    pub fn read<R: Row>(self) -> Result<Vec<R>> {
        self.read_where("1", "")
    }

    /// Reads the rows that meet an SQL condition. `tail` may order and limit them.
    pub fn read_where<R: Row>(self, condition: &str, tail: &str) -> Result<Vec<R>> {
        let (table, columns) = (R::TABLE, columns_of::<R>());
        let present = self.column_names(table)?;
        ensure!(!present.is_empty(), "it lacks the table {table}");
        let has = |name: &str| present.iter().any(|column| column.eq_ignore_ascii_case(name));
        let mut selected = Vec::new();
        for Column { name, needed, .. } in &columns {
            ensure!(has(name) || !needed, "the table {table} lacks the column {name}");
            selected.push(if has(name) { format!("\"{name}\"") } else { "NULL".into() });
        }
        let game =
            self.game.filter(|_| has("GameID")).map_or("1".into(), |game| format!("{} = {game}", whole("GameID")));
        let query = format!("SELECT {} FROM {table} WHERE {game} AND {condition} {tail}", selected.join(", "));
        let mut query = self.db.prepare(&query).map_err(sql_error)?;
        let mut found = query.query([]).map_err(sql_error)?;
        let mut rows = Vec::new();
        while let Some(row) = found.next().map_err(sql_error)? {
            let mut reading = Reading { row, next: 0, fault: None };
            rows.push_mut(R::default()).columns(&mut reading);
            if let Some(error) = reading.fault {
                let key = row.get_ref(0).map_err(sql_error).and_then(via_text::<String>)?;
                return Err(error.within(format!("{table}, row with {} {key:.40}", columns[0].name)));
            }
        }
        Ok(rows)
    }
}
