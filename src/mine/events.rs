//! What happens to nodes, in a numbered sequence.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::Seconds;
use crate::world::{MaterialId, Materials, Rect, ZoneId};

/// How many events a [`History`] keeps.
pub const KEPT_EVENTS: usize = 100_000;

/// What an [`Event`] tells of.
// A store's log holds a kind's place in this list, so new kinds go at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    /// A zone started.
    Started,
    /// A node grew.
    Grown,
    /// A node's last unit was mined.
    Emptied,
    /// A node went untouched for seven days.
    Expired,
    /// A zone start deleted a nearly empty node.
    Culled,
    /// Flux ore was mined. A zone tells of this at most once in five seconds.
    FluxDecreased,
    /// A node of flux ore is gone. It follows the event that says why.
    FluxRemoved,
}

impl EventKind {
    /// Every kind.
    pub const ALL: [Self; 7] = [
        Self::Started,
        Self::Grown,
        Self::Emptied,
        Self::Expired,
        Self::Culled,
        Self::FluxDecreased,
        Self::FluxRemoved,
    ];

    /// Its name in tables and JSON.
    pub fn name(self) -> &'static str {
        ["started", "grown", "emptied", "expired", "culled", "flux_decreased", "flux_removed"][self as usize]
    }

    /// Whether it is the end of a node. Each node has one such event.
    pub fn ends_node(self) -> bool {
        matches!(self, Self::Emptied | Self::Expired | Self::Culled)
    }
}

/// An [`Event`] as commands and the service show it, with its material by name.
#[derive(Clone, Copy, Debug, Serialize)]
#[expect(missing_docs, reason = "the fields are those of an event")]
pub struct NamedEvent<'a> {
    pub sequence: u64,
    pub time: Seconds,
    pub kind: EventKind,
    pub zone: ZoneId,
    pub material: Option<&'a str>,
    pub node: Option<i64>,
    #[serde(flatten)]
    pub area: Rect,
    pub units: u64,
}

impl Event {
    /// The same with its material's name.
    pub fn named<'a>(&self, materials: &'a Materials) -> NamedEvent<'a> {
        let Self { sequence, time, kind, zone, material, node, area, units, .. } = *self;
        NamedEvent { sequence, time, kind, zone, material: material.map(|id| materials.name(id)), node, area, units }
    }
}

/// Something that happened in a zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    /// Its number. A world's first event is 1, and there are no gaps.
    pub sequence: u64,
    /// The world time.
    pub time: Seconds,
    /// What happened.
    pub kind: EventKind,
    /// The zone.
    pub zone: ZoneId,
    /// The node's material. A zone start has none.
    pub material: Option<MaterialId>,
    /// The node's ID. A zone start has none.
    pub node: Option<i64>,
    /// The node's box, or the whole zone.
    pub area: Rect,
    /// The units that grew, expired, were culled or, for `FluxDecreased`, were mined in that cycle.
    pub units: u64,
    /// When the node was placed.
    pub born: Option<Seconds>,
}

pub(crate) type Listener = Box<dyn FnMut(&Event) + Send + Sync>;

/// The latest [`KEPT_EVENTS`] events of a world.
#[derive(Default)]
pub struct History {
    pub(super) kept: VecDeque<Event>,
    /// The events since the last save, if anyone saves them.
    pub(super) unsaved: Option<Vec<Event>>,
    pub(super) listeners: Vec<Listener>,
}

impl History {
    /// The number of the latest event, or 0.
    pub fn latest(&self) -> u64 {
        self.kept.back().map_or(0, |event| event.sequence)
    }

    /// The events from this number on. If the first has a higher number, those before it are no longer kept.
    pub fn from(&self, sequence: u64) -> impl ExactSizeIterator<Item = &Event> {
        self.kept.range(self.kept.partition_point(|event| event.sequence < sequence)..)
    }

    /// Numbers an event and tells everyone.
    pub(super) fn publish(&mut self, event: Event) -> Event {
        let event = Event { sequence: self.latest() + 1, ..event };
        if self.kept.len() >= KEPT_EVENTS {
            self.kept.pop_front();
        }
        self.kept.push_back(event);
        self.unsaved.iter_mut().for_each(|unsaved| unsaved.push(event));
        self.listeners.iter_mut().for_each(|listener| listener(&event));
        event
    }
}
