//! Game time: increments, their sub-pulses and the construction cycle.

use std::ops::{Add, Sub};

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::decimal;
use crate::Result;
use crate::error::ensure;

/// Increments up to the first length run in sub-pulses of the second.
const PULSE_SECONDS: [(i64, i64); 9] = [
    (60, 5),
    (200, 10),
    (400, 20),
    (1_200, 60),
    (3_600, 120),
    (10_800, 360),
    (28_800, 900),
    (86_400, 1_800),
    (432_000, 7_200),
];

/// A game time or a length of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Seconds(pub i64);

impl Seconds {
    /// A day.
    pub const DAY: Self = Self(86_400);
    /// A year of 365 days.
    pub const YEAR: Self = Self(31_536_000);
    /// The latest time and the longest span: a million years.
    pub const LIMIT: Self = Self(Self::YEAR.0 * 1_000_000);

    /// The years that production is given for this span. The game passes them through an f64, leaving 15 digits.
    pub fn years(self) -> Decimal {
        let exact = Decimal::from(self.0) / Decimal::from(Self::YEAR.0);
        decimal::from_f64(decimal::to_f64(exact)).expect("an i64 of seconds is under 1e12 years")
    }

    /// Fails unless it lies from 0 to [`LIMIT`](Self::LIMIT).
    pub fn check(self, what: &str) -> Result<()> {
        ensure!(self.0 >= 0 && self <= Self::LIMIT, "{what} is {} s, but must be from 0 to a million years", self.0);
        Ok(())
    }
}

impl Add for Seconds {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Seconds {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

/// The time, and the settings that govern its passing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    /// The game time.
    pub now: Seconds,
    /// When the last construction cycle ran.
    pub last_cycle: Seconds,
    /// A cycle runs after the first increment that ends strictly more than this after the last.
    pub cycle_period: Seconds,
    /// Whether a five-second increment runs in sub-pulses of one second.
    pub one_second_pulses: bool,
}

impl Default for Clock {
    /// Time 0, with a period just short of five days, so that increments of one day or five give five-day cycles.
    fn default() -> Self {
        Self { now: Seconds(0), last_cycle: Seconds(0), cycle_period: Seconds(430_000), one_second_pulses: false }
    }
}

impl Clock {
    /// The longest increment: a year.
    pub const MAX_INCREMENT: Seconds = Seconds::YEAR;

    /// The sub-pulses of an increment.
    pub fn pulses(&self, increment: Seconds) -> Result<Pulses> {
        ensure!(
            increment.0 > 0 && increment <= Self::MAX_INCREMENT,
            "the increment is {} s, but must be from 1 s to 365 days",
            increment.0
        );
        let usual = PULSE_SECONDS.iter().find(|&&(longest, _)| increment.0 <= longest).map_or(21_600, |row| row.1);
        let length = if increment.0 == 5 && self.one_second_pulses { 1 } else { usual.min(increment.0) };
        Ok(Pulses { length: Seconds(length), count: increment.0 / length, rest: Seconds(increment.0 % length) })
    }

    /// Whether a construction cycle runs after an increment that ends at `time`.
    pub fn cycle_is_due(&self, time: Seconds) -> bool {
        time - self.last_cycle > self.cycle_period
    }

    /// The first construction cycle that is both still to come and strictly after `time`, if all increments are alike.
    pub fn first_cycle_after(&self, time: Seconds, increment: Seconds) -> Seconds {
        let steps_past = |span: Seconds, step: i64| Seconds((span.0.max(0) / step + 1) * step);
        let next = self.now + steps_past(self.last_cycle + self.cycle_period - self.now, increment.0);
        if next > time { next } else { next + steps_past(time - next, steps_past(self.cycle_period, increment.0).0) }
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.now.check("the game time")?;
        self.last_cycle.check("the time of the last construction cycle")?;
        self.cycle_period.check("the construction cycle")
    }
}

/// How a span of time is cut into sub-pulses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pulses {
    /// The length of a full sub-pulse.
    pub length: Seconds,
    /// How many full ones there are.
    pub count: i64,
    /// The length of a last, shorter one, or 0.
    pub rest: Seconds,
}

impl Pulses {
    /// How long after the start the sub-pulse `index`, counted from 0, ends.
    pub fn end_of(self, index: i64) -> Seconds {
        Seconds(((index + 1) * self.length.0).min(self.count * self.length.0 + self.rest.0))
    }
}
