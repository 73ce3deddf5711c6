//! One increment: the sub-pulses, then the construction cycle if it is due.
//!
//! Everything that can fail is worked out first, beside the state. Only then is the state changed.

use super::packets::{Deliveries, Production};
use super::{Event, Seconds, World};
use crate::Result;

impl World {
    /// Runs one increment, and returns its events in order of time.
    pub fn step(&mut self, increment: Seconds) -> Result<Vec<Event>> {
        let pulses = self.clock.pulses(increment)?;
        let end = self.clock.now + increment;
        end.check("the game time")?;
        let elapsed = self.clock.cycle_is_due(end).then(|| end - self.clock.last_cycle);

        let flight = self.fly(pulses)?;
        let deliveries = Deliveries::work_out(self, &flight, pulses)?;
        let production = elapsed.map(|elapsed| Production::work_out(self, &deliveries, elapsed)).transpose()?;

        let mut events = deliveries.commit(self);
        let mut moves = self.move_fleets(pulses);
        if !moves.is_empty() {
            // Within a sub-pulse, fleets and salvos move before packets.
            moves.append(&mut events);
            moves.sort_by_key(|event| event.time);
            events = moves;
        }
        self.packets.land(flight);
        self.clock.now = end;
        self.purge_waypoints(&mut events);
        if let Some((elapsed, production)) = elapsed.zip(production) {
            self.clock.last_cycle = end;
            self.chart.move_bodies(elapsed);
            production.commit(self, &mut events);
            self.age_waypoints(&mut events);
        }
        Ok(events)
    }
}
