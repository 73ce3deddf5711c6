//! Files with one JSON object a line, read and written in parallel batches.

use std::borrow::Cow;
use std::fmt;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use super::values::{FromText, refusal, same_word};
use super::{NOT_TEXT, decoded};
use crate::error::ensure;
use crate::{Error, Result};

/// The longest line.
pub const MAX_LINE_BYTES: usize = 1 << 20;
const BATCH_BYTES: u64 = 2 << 20;
const LINES_A_TASK: usize = 256;

/// Reads a file of any length in bounded memory. Blank lines are skipped.
pub struct Reader<'a> {
    input: Box<dyn BufRead + 'a>,
    path: PathBuf,
    bytes: Vec<u8>,
    lines_read: usize,
    /// The fault that ended the last batch.
    fault: Option<Error>,
}

impl<'a> Reader<'a> {
    /// Reads `input`, which errors call `path`.
    pub fn new(input: impl Read + 'a, path: &Path) -> Self {
        let input = Box::new(BufReader::new(decoded(input)));
        Self { input, path: path.to_owned(), bytes: Vec::new(), lines_read: 0, fault: None }
    }

    /// What `read` makes of the next lines, or None at the end. All lines before a bad one come before its error.
    pub fn batch<T: Send>(&mut self, read: impl Fn(&Object) -> Result<T> + Sync) -> Result<Option<Vec<T>>> {
        self.fault.take().map_or(Ok(()), Err)?;
        self.bytes.clear();
        (&mut self.input).take(BATCH_BYTES).read_to_end(&mut self.bytes).map_err(Error::at(&self.path))?;
        let mut rest_of_line = (&mut self.input).take(MAX_LINE_BYTES as u64 + 1);
        rest_of_line.read_until(b'\n', &mut self.bytes).map_err(Error::at(&self.path))?;
        if self.bytes.is_empty() {
            return Ok(None);
        }
        let mut lines = Vec::new();
        let mut rest = self.bytes.as_slice();
        while !rest.is_empty() {
            let line = rest;
            lines.push(&line[..rest.skip_until(b'\n').map_err(Error::at(&self.path))?]);
        }
        let tasks = lines.par_chunks(LINES_A_TASK).map(|lines| {
            let mut items = Vec::with_capacity(lines.len());
            for (index, line) in lines.iter().enumerate() {
                match read_line(line, &read) {
                    Ok(item) => items.extend(item),
                    Err(error) => return (items, Some((index, error))),
                }
            }
            (items, None)
        });
        let mut batch = Vec::with_capacity(lines.len());
        for (task, (items, fault)) in tasks.collect::<Vec<_>>().into_iter().enumerate() {
            batch.extend(items);
            if let Some((index, error)) = fault {
                let line = self.lines_read + task * LINES_A_TASK + index + 1;
                self.fault = Some(error.within(format!("{}, line {line}", self.path.display())));
                break;
            }
        }
        self.lines_read += lines.len();
        Ok(Some(batch))
    }
}

fn read_line<T>(line: &[u8], read: impl Fn(&Object) -> Result<T>) -> Result<Option<T>> {
    ensure!(line.len() <= MAX_LINE_BYTES, "the line is longer than 1 MiB; give one JSON object a line");
    let line = str::from_utf8(line).map_err(|_| Error::invalid(NOT_TEXT))?;
    // Files that were joined keep their byte order marks.
    let line = line.trim_start_matches('\u{feff}').trim_end();
    if line.is_empty() {
        return Ok(None);
    }
    let object = serde_json::from_str(line).map_err(|error| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line").map_or(&*message, |(cause, _)| cause);
        let hint = if line.contains('\0') { NOT_TEXT } else { "each line must be one whole JSON object" };
        Error::invalid(format!("{cause:.200} at column {}; {hint}", error.column()))
    })?;
    read(&object).map(Some)
}

/// Writes `show` of each item as a line, in pieces that are to be written out in order.
pub fn encode<'a, T: Sync, S: Serialize>(items: &'a [T], show: impl Fn(&'a T) -> S + Sync) -> Vec<Vec<u8>> {
    let pieces = items.par_chunks(4 * LINES_A_TASK).map(|items| {
        let mut bytes = Vec::new();
        items.iter().for_each(|item| write_line(&mut bytes, &show(item)));
        bytes
    });
    pieces.collect()
}

/// One item as a line.
pub fn line(item: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(768);
    write_line(&mut bytes, item);
    bytes
}

fn write_line(bytes: &mut Vec<u8>, item: &impl Serialize) {
    serde_json::to_writer(&mut *bytes, item).expect("our types have string keys, and memory takes any write");
    bytes.push(b'\n');
}

/// A JSON object whose values are still as they were written, so that no number loses digits.
pub struct Object<'a>(Vec<(Text<'a>, &'a RawValue)>);

#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Object<'a> {
    /// The value of a key in any letter case, or None if it is absent or null.
    pub fn get<T: FromText>(&self, key: &str) -> Result<Option<T>> {
        self.get_with(key, scalar)
    }

    /// The value of a key that must be there.
    pub fn need<T: FromText>(&self, key: &str) -> Result<T> {
        self.need_with(key, scalar)
    }

    pub(super) fn need_with<T>(&self, key: &str, read: impl FnOnce(&'a RawValue) -> Result<T>) -> Result<T> {
        self.get_with(key, read)?.ok_or_else(|| Error::invalid(format!("`{key}` is missing")))
    }

    fn get_with<T>(&self, key: &str, read: impl FnOnce(&'a RawValue) -> Result<T>) -> Result<Option<T>> {
        let initial = |word: &str| word.bytes().next().map(|letter| letter.to_ascii_lowercase());
        let is_key = |name: &str| initial(name) == initial(key) && (name == key || same_word(name, key));
        let mut values = self.entries().filter(|(name, _)| is_key(name)).map(|(_, value)| value);
        let value = values.next().filter(|value| value.get() != "null");
        ensure!(values.next().is_none(), "`{key}` is given twice");
        value.map(read).transpose().map_err(|error| error.within(format!("`{key}`")))
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (&str, &'a RawValue)> {
        self.0.iter().map(|(key, value)| (&*key.0, *value))
    }
}

/// Reads a number or a boolean, bare or in a string, or a string.
pub(super) fn scalar<T: FromText>(value: &RawValue) -> Result<T> {
    let text = value.get();
    match text.as_bytes() {
        [b'"', inner @ .., b'"'] if !inner.contains(&b'\\') => T::from_text(&text[1..text.len() - 1]),
        [b'"', ..] => T::from_text(&serde_json::from_str::<Text>(text).map_err(|_| refusal(text, "valid text"))?.0),
        [b'[' | b'{', ..] => Err(refusal(text, "a single value")),
        _ => T::from_text(text),
    }
}

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Entries;

        impl<'de> Visitor<'de> for Entries {
            type Value = Object<'de>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let mut entries = Vec::with_capacity(12);
                while let Some(entry) = map.next_entry()? {
                    entries.push(entry);
                }
                Ok(Object(entries))
            }
        }

        deserializer.deserialize_map(Entries)
    }
}
