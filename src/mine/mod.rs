//! Mining: extraction, the life of nodes on a world clock, and the events and the ledger that record both.
//!
//! A [`Mine`] is plain data in memory. The `store` module loads one from `ore.db` and keeps it on disk.
//!
//! ```
//! use orefield::mine::{Mine, Request, Seconds};
//! use orefield::world::{MaterialId, Tile, World, ZoneId, ZoneMap};
//!
//! let (daoden, crude) = (ZoneId(2), MaterialId(2));
//! let mut mine = Mine::new(World::built_in(), 7, ZoneMap::stand_in);
//! mine.start_zones()?;
//! let ore = mine.nearest_ore(daoden, Some(crude), Tile::new(1000, 1000)).unwrap();
//! assert_eq!(mine.extract(&[Request::new(daoden, crude, ore.tile)])[0].amount, 1500);
//! mine.advance(Seconds(3600))?;
//! assert!(mine.ledger().all(|line| line.balances()));
//! # Ok::<(), orefield::Error>(())
//! ```

mod batch;
mod boxes;
mod deposit;
mod events;
mod field;
mod ledger;
mod lifecycle;
mod live_tiles;
mod query;
mod request;
#[cfg(feature = "store")]
pub(crate) mod saved;
pub mod simulation;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub use deposit::Deposit;
pub use events::{Event, EventKind, History, KEPT_EVENTS, NamedEvent};
pub use ledger::{Flows, LedgerLine};
pub use lifecycle::{MAX_CLOCK, MAX_NODES_PER_ADVANCE, TICK, UNTOUCHED_LIFE};
pub use query::{OreInArea, OreOnTile};
pub use request::{MAX_MODIFIER, Modifiers, Outcome, Request, Status};

use crate::Result;
use crate::world::{MaterialId, World, Zone, ZoneId, ZoneMap};
use field::Field;

/// A length of world time, or a moment counted from the world's creation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Seconds(pub u64);

impl Seconds {
    /// One day.
    pub const DAY: Self = Self(86_400);

    /// The same in days.
    pub fn days(self) -> f64 {
        self.0 as f64 / Self::DAY.0 as f64
    }
}

impl From<Seconds> for Duration {
    fn from(time: Seconds) -> Self {
        Self::from_secs(time.0)
    }
}

/// As `7d 00:02:00`.
impl fmt::Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}d {:02}:{:02}:{:02}", self.0 / Self::DAY.0, self.0 / 3600 % 24, self.0 / 60 % 60, self.0 % 60)
    }
}

/// One word hashes faster than two.
fn field_key(zone: ZoneId, material: MaterialId) -> u64 {
    u64::from(zone.0) << 8 | u64::from(material.0)
}

/// Makes or reads a zone's terrain.
pub type MapSource = Arc<dyn Fn(&Zone) -> Result<ZoneMap> + Send + Sync>;

/// A world's ore as it is mined, with its clock.
pub struct Mine {
    world: World,
    seed: u64,
    maps: MapSource,
    clock: Seconds,
    next_node: i64,
    /// In order of zone.
    fields: Vec<Field>,
    zone_fields: FxHashMap<ZoneId, Range<usize>>,
    field_indices: FxHashMap<u64, u32>,
    /// The fields whose `is_unsaved` is set.
    unsaved: Vec<usize>,
    /// The clock can pass any moment before this one without a node being grown or expiring.
    quiet_until: Seconds,
    history: History,
    /// Working memory for extraction; empty between calls.
    hauled: Vec<batch::Job>,
}

impl Mine {
    /// A world with no ore yet: [`start_zones`](Self::start_zones) grows the nodes that `generate` would for the
    /// seed. `maps` is asked for a zone's terrain when a node must first grow there.
    pub fn new(world: World, seed: u64, maps: impl Fn(&Zone) -> Result<ZoneMap> + Send + Sync + 'static) -> Self {
        let (mut fields, mut zone_fields) = (Vec::new(), FxHashMap::default());
        for zone in &world.zones {
            let first = fields.len();
            fields.extend(zone.materials().map(|material| Field::new(zone, material, &world.materials)));
            zone_fields.insert(zone.id, first..fields.len());
        }
        let field_indices = fields.iter().map(|field| field_key(field.zone, field.material)).zip(0..).collect();
        let (clock, quiet_until, unsaved, history, hauled) = Default::default();
        Self {
            world,
            seed,
            maps: Arc::new(maps),
            clock,
            next_node: 1,
            fields,
            zone_fields,
            field_indices,
            unsaved,
            quiet_until,
            history,
            hauled,
        }
    }

    /// Its materials, zones and settings.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The seed that its nodes grow from.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The world time.
    pub fn clock(&self) -> Seconds {
        self.clock
    }

    /// A zone's terrain, made or read anew.
    pub fn map(&self, zone: &Zone) -> Result<ZoneMap> {
        (self.maps)(zone)
    }

    /// The same for other threads.
    pub fn map_source(&self) -> MapSource {
        Arc::clone(&self.maps)
    }

    /// The latest events.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// Calls `listener` with every event from now on, in order, as it happens.
    pub fn subscribe(&mut self, listener: impl FnMut(&Event) + Send + Sync + 'static) {
        self.history.listeners.push(Box::new(listener));
    }

    fn fields_of(&self, zone: ZoneId) -> Range<usize> {
        self.zone_fields.get(&zone).cloned().unwrap_or_default()
    }

    #[inline]
    fn field_index(&self, zone: ZoneId, material: MaterialId) -> Option<usize> {
        self.field_indices.get(&field_key(zone, material)).map(|&index| index as usize)
    }

    fn mark_unsaved(&mut self, field: usize) {
        if !std::mem::replace(&mut self.fields[field].is_unsaved, true) {
            self.unsaved.push(field);
        }
    }
}
