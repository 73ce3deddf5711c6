//! TOML tables read key by key: numbers keep their digits, errors name their line, and no key goes unread.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::super::values::{FromText, same_word};
use crate::logistics::{Id, Mineral, Minerals, Point};
use crate::{Error, Result};

/// A file's name and where its lines start.
pub struct Source<'a> {
    name: &'a str,
    line_ends: Vec<usize>,
}

impl<'a> Source<'a> {
    pub fn new(name: &'a str, text: &str) -> Self {
        Self { name, line_ends: text.match_indices('\n').map(|(offset, _)| offset).collect() }
    }

    pub fn place(&self, offset: usize) -> String {
        format!("{}, line {}", self.name, self.line_ends.partition_point(|&end| end < offset) + 1)
    }
}

/// A value, with the key that it stands under.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    source: &'a Source<'a>,
    key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Value<'a> {
    pub fn blame(self, error: Error) -> Error {
        error.within(format!("{}: `{}`", self.place(), self.key))
    }

    pub fn place(self) -> String {
        self.source.place(self.value.span().start)
    }

    pub fn refuse<T>(self, why: impl Into<String>) -> Result<T> {
        Err(self.blame(Error::invalid(why)))
    }

    pub fn read<T: FromText>(self) -> Result<T> {
        let read = match self.value.get_ref() {
            DeValue::String(text) => T::from_text(text),
            DeValue::Integer(number) if number.radix() == 10 => T::from_text(number.as_str()),
            DeValue::Integer(_) => Err(Error::invalid("write the number in base 10")),
            DeValue::Float(number) => T::from_text(number.as_str()),
            DeValue::Boolean(flag) => T::from_text(&flag.to_string()),
            other => Err(Error::invalid(format!("a single value is wanted here, not this {}", other.type_str()))),
        };
        read.map_err(|error| self.blame(error))
    }

    /// Reads it as text, and passes that through `meaning`.
    pub fn read_with<T>(self, meaning: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        meaning(&self.read::<String>()?).map_err(|error| self.blame(error))
    }

    /// The items of an array. Anything else is a list of one.
    pub fn items(self) -> Vec<Self> {
        match self.value.get_ref() {
            DeValue::Array(items) => items.iter().map(|value| Self { value, ..self }).collect(),
            _ => vec![self],
        }
    }

    /// It as a table, for a look at some of its keys.
    pub fn peek(self) -> Result<Table<'a>> {
        match self.value.get_ref() {
            DeValue::Table(entries) => Ok(Table::new(self.source, entries, self.value.span().start)),
            other => self.refuse(format!("a table is wanted here, not this {}", other.type_str())),
        }
    }

    /// Reads it as a table, all of whose keys `read` must ask for.
    pub fn table<T>(self, read: impl FnOnce(&Table<'a>) -> Result<T>) -> Result<T> {
        self.peek()?.read(read)
    }

    pub fn point(self) -> Result<Point> {
        let [x, y] = self.items()[..] else { return self.refuse("a position is [x, y], in km") };
        let point = Point::new(x.read()?, y.read()?);
        point.check().map(|()| point).map_err(|error| self.blame(error))
    }

    pub fn minerals(self) -> Result<Minerals> {
        self.table(|table| {
            let amounts = Mineral::ALL.map(|mineral| Ok((mineral, table.or_default(mineral.name())?)));
            amounts.into_iter().collect::<Result<Vec<_>>>().map(Minerals::of)
        })
    }
}

pub struct Table<'a> {
    source: &'a Source<'a>,
    entries: &'a DeTable<'a>,
    start: usize,
    asked: RefCell<Vec<&'static str>>,
}

impl<'a> Table<'a> {
    pub fn new(source: &'a Source<'a>, entries: &'a DeTable<'a>, start: usize) -> Self {
        Self { source, entries, start, asked: RefCell::default() }
    }

    /// Runs `read`, then refuses any key that it did not ask for, since that is likely misspelt.
    pub fn read<T>(self, read: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        let result = read(&self)?;
        let mut unused = self.asked.take();
        let known = unused.clone();
        for value in self.values() {
            let before = unused.len();
            unused.retain(|key| !same_word(key, value.key));
            if unused.len() == before && known.iter().any(|key| same_word(key, value.key)) {
                return value.refuse("this key is given twice");
            } else if unused.len() == before {
                return value.refuse(format!("this key has no meaning here; the keys are {}", known.join(", ")));
            }
        }
        Ok(result)
    }

    fn values(&self) -> impl Iterator<Item = Value<'a>> {
        self.entries.iter().map(|(key, value)| Value { source: self.source, key: key.get_ref(), value })
    }

    pub fn place(&self) -> String {
        self.source.place(self.start)
    }

    pub fn blame(&self, error: Error) -> Error {
        error.within(self.place())
    }

    pub fn value(&self, key: &'static str) -> Option<Value<'a>> {
        let mut asked = self.asked.borrow_mut();
        if !asked.contains(&key) {
            asked.push(key);
        }
        self.values().find(|value| same_word(value.key, key))
    }

    pub fn need(&self, key: &'static str) -> Result<Value<'a>> {
        self.value(key).ok_or_else(|| self.blame(Error::invalid(format!("`{key}` is missing"))))
    }

    pub fn get<T: FromText>(&self, key: &'static str) -> Result<Option<T>> {
        self.value(key).map(Value::read).transpose()
    }

    pub fn or_default<T: FromText + Default>(&self, key: &'static str) -> Result<T> {
        Ok(self.get(key)?.unwrap_or_default())
    }

    pub fn minerals(&self, key: &'static str) -> Result<Minerals> {
        self.value(key).map_or(Ok(Minerals::ZERO), Value::minerals)
    }

    /// The items under a key, if it is there.
    pub fn list(&self, key: &'static str) -> Vec<Value<'a>> {
        self.value(key).map_or_else(Vec::new, Value::items)
    }

    /// Reads each `[[key]]`, numbering them from 1.
    pub fn each<I: From<i64>>(
        &self,
        key: &'static str,
        mut read: impl FnMut(I, &Table<'a>) -> Result<()>,
    ) -> Result<()> {
        (1..).zip(self.list(key)).try_for_each(|(id, value)| value.table(|table| read(id.into(), table)))
    }
}

/// The names that a scenario gives to one kind of thing. Letter case and outer spaces do not count.
pub struct Names<I> {
    ids: FxHashMap<String, I>,
    first_few: Vec<String>,
}

impl<I: Id> Names<I> {
    /// The names of each `[[key]]`, read ahead so that a thing can be named before it is defined.
    pub fn gather(top: &Table, key: &'static str) -> Result<Self> {
        let mut names = Self { ids: FxHashMap::default(), first_few: Vec::new() };
        for (id, item) in (1..).zip(top.list(key)) {
            let value = item.peek()?.need("name")?;
            let name: String = value.read()?;
            if names.ids.insert(name.trim().to_lowercase(), id.into()).is_some() {
                return value.refuse(format!("another {} is named {name:?} too", I::NOUN));
            }
            if names.first_few.len() < 12 {
                names.first_few.push(name);
            }
        }
        Ok(names)
    }

    /// The same, or this one name if there are none.
    pub fn or_only(self, name: &str) -> Self {
        let only =
            || Self { ids: FxHashMap::from_iter([(name.to_lowercase(), 1.into())]), first_few: vec![name.into()] };
        if self.ids.is_empty() { only() } else { self }
    }

    pub fn find(&self, value: Value) -> Result<I> {
        value.read_with(|name| {
            self.ids.get(&name.trim().to_lowercase()).copied().ok_or_else(|| {
                let more = if self.ids.len() > self.first_few.len() { " and more" } else { "" };
                let known = if self.ids.is_empty() { "none".to_owned() } else { self.first_few.join(", ") };
                Error::invalid(format!("there is no {} named {name:?}; the scenario has {known}{more}", I::NOUN))
            })
        })
    }

    pub fn need(&self, table: &Table, key: &'static str) -> Result<I> {
        self.find(table.need(key)?)
    }

    pub fn get(&self, table: &Table, key: &'static str) -> Result<Option<I>> {
        table.value(key).map(|value| self.find(value)).transpose()
    }

    /// Those named in a list, which may be absent.
    pub fn list<C: FromIterator<I>>(&self, table: &Table, key: &'static str) -> Result<C> {
        table.list(key).into_iter().map(|value| self.find(value)).collect()
    }

    /// The one named, or else the scenario's first.
    pub fn or_first(&self, table: &Table, key: &'static str) -> Result<I> {
        Ok(self.get(table, key)?.unwrap_or(1.into()))
    }
}
