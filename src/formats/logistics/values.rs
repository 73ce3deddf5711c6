//! Single values written as text. Every logistics format reads them the same way.

use rust_decimal::Decimal;

use crate::formats::span;
use crate::logistics::waypoints::Kind;
use crate::logistics::{Mineral, Seconds, decimal};
use crate::{Error, Result};

/// A value that can be read from text.
pub trait FromText: Sized {
    /// Reads it, or says what would be accepted.
    fn from_text(text: &str) -> Result<Self>;
}

impl FromText for String {
    fn from_text(text: &str) -> Result<Self> {
        Ok(text.to_owned())
    }
}

impl FromText for Decimal {
    fn from_text(text: &str) -> Result<Self> {
        decimal::parse(text)
    }
}

impl FromText for i64 {
    /// At most 2^53, so that counting on from it is safe and JSON readers keep it exact.
    fn from_text(text: &str) -> Result<Self> {
        let whole = || decimal::parse(text).ok().filter(Decimal::is_integer)?.try_into().ok();
        let number = text.parse().ok().or_else(whole).filter(|number: &i64| number.unsigned_abs() <= 1 << 53);
        number.ok_or_else(|| refusal(text, "a whole number of up to 15 digits"))
    }
}

impl FromText for f64 {
    fn from_text(text: &str) -> Result<Self> {
        let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| refusal(text, "a finite number; write it like 1234.5 or 1e8"))
    }
}

impl FromText for bool {
    fn from_text(text: &str) -> Result<Self> {
        let is = |words: [&str; 3]| words.iter().any(|word| word.eq_ignore_ascii_case(text.trim()));
        let (yes, no) = (is(["true", "1", "yes"]), is(["false", "0", "no"]));
        (yes || no).then_some(yes).ok_or_else(|| refusal(text, "true or false"))
    }
}

impl FromText for Mineral {
    fn from_text(text: &str) -> Result<Self> {
        text.parse()
    }
}

impl FromText for Kind {
    /// Its number or its name.
    fn from_text(text: &str) -> Result<Self> {
        const NAMES: [&str; 11] = [
            "normal",
            "poi",
            "urgent_poi",
            "transit_poi",
            "marked",
            "training",
            "rendezvous",
            "named",
            "temporary",
            "deep_space",
            "fleet",
        ];
        let by_label = || Self::ALL.into_iter().find(|kind| same_word(kind.label(), text));
        let by_name = || choose(text, &Self::ALL.map(|kind| (NAMES[kind as usize], kind)));
        i64::from_text(text).map_or_else(|_| by_label().map_or_else(by_name, Ok), Self::from_number)
    }
}

impl FromText for Seconds {
    /// A span with its units, such as `30d` or `1y 12h`. A year is the game's: 365 days.
    fn from_text(text: &str) -> Result<Self> {
        let seconds = Self(span::whole_seconds(text)? as i64);
        seconds.check("the time").map(|()| seconds)
    }
}

pub(crate) fn refusal(text: &str, wanted: &str) -> Error {
    Error::invalid(format!("{:?} is not {wanted}", text.chars().take(60).collect::<String>()))
}

/// Whether two keys or names are the same, apart from letter case and the marks between words.
pub(crate) fn same_word(a: &str, b: &str) -> bool {
    fn letters(word: &str) -> impl Iterator<Item = u8> {
        word.bytes().filter(|byte| !b" _-".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}

/// The meaning of `text` among `choices`.
pub(crate) fn choose<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T> {
    choices.iter().find(|(word, _)| same_word(word, text)).map(|&(_, meaning)| meaning).ok_or_else(|| {
        refusal(text, &format!("one of {}", choices.iter().map(|&(word, _)| word).collect::<Vec<_>>().join(", ")))
    })
}
