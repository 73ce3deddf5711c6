//! A mine's state on its way into and out of a store.

use serde::{Deserialize, Serialize};

pub(crate) use super::events::Listener;
pub(crate) use super::field::Account;
use super::{Deposit, Event, EventKind, KEPT_EVENTS, Mine, Seconds};
use crate::Result;
use crate::world::{MaterialId, ZoneId};

/// A field's name.
pub(crate) type Place = (ZoneId, MaterialId);

/// What belongs to the whole world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Counters {
    pub clock: Seconds,
    pub next_node: i64,
}

/// What drills have done to a node.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Mined {
    pub touched: Seconds,
    /// Tiles by their index in the box, with the units that they hold now. Later entries win.
    pub tiles: Vec<(u32, u32)>,
}

/// Everything that has changed since the last save. The events say which nodes are gone.
pub(crate) struct Changes<'a> {
    pub counters: Counters,
    pub accounts: Vec<(Place, Account)>,
    pub grown: Vec<(Place, &'a Deposit)>,
    pub mined: Vec<(i64, Mined)>,
    pub events: Vec<Event>,
}

impl Mine {
    /// Fills a new mine. Each field's nodes must come in order of ID.
    pub(crate) fn restore(
        &mut self,
        counters: Counters,
        accounts: impl IntoIterator<Item = (Place, Account)>,
        nodes: impl IntoIterator<Item = (Place, Deposit)>,
        events: Vec<Event>,
    ) -> Result<()> {
        (self.clock, self.next_node) = (counters.clock, counters.next_node);
        for ((zone, material), account) in accounts {
            self.field_index(zone, material).into_iter().for_each(|index| self.fields[index].account = account);
        }
        for ((zone, material), deposit) in nodes {
            if let Some(index) = self.field_index(zone, material) {
                self.fields[index].nodes.push(deposit);
            }
        }
        self.fields.iter_mut().for_each(|field| field.index());
        self.history.kept.extend(&events[events.len().saturating_sub(KEPT_EVENTS)..]);
        self.load_gravel()
    }

    pub(crate) fn counters(&self) -> Counters {
        Counters { clock: self.clock, next_node: self.next_node }
    }

    /// From now on, [`take_changes`](Self::take_changes) is called from time to time.
    pub(crate) fn track_changes(&mut self) {
        self.history.unsaved = Some(Vec::new());
    }

    pub(crate) fn take_changes(&mut self) -> Changes<'_> {
        let events = self.history.unsaved.replace(Vec::new()).unwrap_or_default();
        let (mut accounts, mut mined) = (Vec::new(), Vec::new());
        for index in self.unsaved.drain(..) {
            let field = &mut self.fields[index];
            field.is_unsaved = false;
            accounts.push(((field.zone, field.material), field.account));
            for deposit in field.nodes.iter_mut().filter(|deposit| !deposit.changed.is_empty()) {
                let mut tiles = Vec::new();
                for (first, mut word) in (0..).step_by(64).zip(std::mem::take(&mut deposit.changed)) {
                    while word != 0 {
                        let tile = first + word.trailing_zeros();
                        tiles.push((tile, deposit.node.amounts[tile as usize]));
                        word &= word - 1;
                    }
                }
                mined.extend(deposit.id.map(|id| (id, Mined { touched: deposit.touched, tiles })));
            }
        }
        let still_there = |event: &Event| {
            let place = (event.zone, event.material?);
            Some((place, self.fields[self.field_index(place.0, place.1)?].node(event.node)?))
        };
        let grown = events.iter().filter(|event| event.kind == EventKind::Grown).filter_map(still_there).collect();
        Changes { counters: self.counters(), accounts, grown, mined, events }
    }
}
