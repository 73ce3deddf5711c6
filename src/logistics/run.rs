//! A world with timed actions and a log.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::{Action, Event, Seconds, World};
use crate::Result;
use crate::error::ensure;

/// An action and when it is due.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timed {
    /// The game time.
    pub at: Seconds,
    /// What to do.
    pub action: Action,
    /// Where it was written, for an error.
    pub origin: String,
}

/// A scenario being played.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    /// Its name.
    pub title: String,
    /// The state.
    pub world: World,
    /// The length of an increment.
    pub increment: Seconds,
    /// What is still to be done, in order of time.
    pub schedule: VecDeque<Timed>,
    /// Everything that has happened.
    pub log: Vec<Event>,
}

impl Timed {
    /// Carries it out. An error tells where it was written.
    pub fn apply(&self, world: &mut World) -> Result<Vec<Event>> {
        world.apply(&self.action).map_err(|error| error.within(&self.origin))
    }
}

impl Run {
    /// The most increments in one call of [`advance`](Self::advance).
    pub const MAX_INCREMENTS: i64 = 10_000_000;
    /// The most events in the log.
    pub const MAX_EVENTS: usize = 10_000_000;

    /// Plays on for `span`, as [`advance_watching`](Self::advance_watching) does.
    pub fn advance(&mut self, span: Seconds) -> Result<()> {
        self.advance_watching(span, |_, _| Ok(()))
    }

    /// Plays on for `span`, showing `watch` the world and the new events at the start and after each increment.
    ///
    /// Increments end at multiples of their length. A timed action or the end of the span cuts one in two. On an
    /// error the run stands at the end of its last whole increment or action.
    pub fn advance_watching(&mut self, span: Seconds, watch: impl FnMut(&World, &[Event]) -> Result<()>) -> Result<()> {
        self.advance_acting(span, Timed::apply, watch)
    }

    /// The same, with `act` to carry out each action that falls due.
    pub fn advance_acting(
        &mut self,
        span: Seconds,
        mut act: impl FnMut(&Timed, &mut World) -> Result<Vec<Event>>,
        mut watch: impl FnMut(&World, &[Event]) -> Result<()>,
    ) -> Result<()> {
        span.check("the time to run")?;
        self.world.clock.pulses(self.increment)?;
        let increments = span.0 / self.increment.0;
        ensure!(
            increments <= Self::MAX_INCREMENTS,
            "that is {increments} increments of {} s, and the limit is ten million; use a longer increment",
            self.increment.0
        );
        let end = self.world.clock.now + span;
        let mut seen = self.log.len();
        loop {
            let now = self.world.clock.now;
            while let Some(timed) = self.schedule.front().filter(|timed| timed.at <= now) {
                self.log.extend(act(timed, &mut self.world)?);
                self.schedule.pop_front();
            }
            watch(&self.world, &self.log[seen..])?;
            seen = self.log.len();
            if now == end {
                return Ok(());
            }
            ensure!(seen <= Self::MAX_EVENTS, "the log passed its limit of ten million events at {} s", now.0);
            let boundary = Seconds((now.0 / self.increment.0 + 1) * self.increment.0);
            let stop = boundary.min(end).min(self.schedule.front().map_or(end, |timed| timed.at));
            let events = self.world.step(stop - now);
            self.log.extend(events.map_err(|error| error.within(format!("in the increment up to {} s", stop.0)))?);
        }
    }
}
