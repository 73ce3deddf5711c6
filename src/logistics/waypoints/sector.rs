//! One race's waypoints in one system. Matching and numbering never look beyond it.

use std::collections::BTreeSet;
use std::hash::Hasher;

use rustc_hash::FxHasher;

use super::index::{Index, Slot};
use super::{Kind, Request, Waypoint};
use crate::logistics::{Point, WaypointId};

/// A request reuses a waypoint that is less than this far off on each axis.
const SAME_SPOT_KM: f64 = 1.0;
/// The same for an NPR's points of interest, if none is on the spot.
const SAME_AREA_KM: f64 = 5_000_000.0;

#[derive(Clone, Default)]
pub struct Sector {
    slots: Vec<Option<Waypoint>>,
    free: Vec<Slot>,
    /// Each waypoint's number, which only a save can give twice.
    numbers: BTreeSet<(i64, Slot)>,
    /// The [`name_key`] of each that has a name.
    names: BTreeSet<(i64, Slot)>,
    indexes: Vec<(Kind, Index)>,
}

impl Sector {
    pub fn get(&self, slot: Slot) -> &Waypoint {
        self.slots[slot as usize].as_ref().expect("only filled slots are handed out")
    }

    pub fn iter(&self) -> impl Iterator<Item = &Waypoint> {
        self.slots.iter().flatten()
    }

    /// Those whose name may be this one, and those without a name that have the number after its `#`.
    pub fn maybe_named(&self, name: &str) -> impl Iterator<Item = &Waypoint> {
        let with = |keys: &'_ BTreeSet<(i64, Slot)>, key| -> Vec<Slot> {
            keys.range((key, 0)..=(key, Slot::MAX)).map(|&(_, slot)| slot).collect()
        };
        let number = name.split_once('#').and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok());
        let numbered = number.map_or_else(Vec::new, |number| with(&self.numbers, number));
        let numbered = numbered.into_iter().filter(|&slot| self.get(slot).name.is_empty());
        numbered.chain(with(&self.names, name_key(name))).map(|slot| self.get(slot))
    }

    pub fn index(&self, kind: Kind) -> Option<&Index> {
        self.indexes.iter().find(|(of, _)| *of == kind).map(|(_, index)| index)
    }

    fn index_mut(&mut self, kind: Kind) -> &mut Index {
        match self.indexes.iter().position(|(of, _)| *of == kind) {
            Some(position) => &mut self.indexes[position].1,
            None => &mut self.indexes.push_mut((kind, Index::default())).1,
        }
    }

    /// The waypoint that a request matches, with its creation time refreshed.
    pub fn reuse(&mut self, request: &Request) -> Option<&Waypoint> {
        let kind = request.stored_kind();
        let index = self.index(kind)?;
        let within = |km| index.first_within(request.position, km, |slot| self.get(slot).id);
        let slot = if request.npr && matches!(kind, Kind::Poi | Kind::UrgentPoi) {
            // The wide square holds the narrow one, so when it is empty one search is enough.
            within(SAME_AREA_KM).map(|in_area| within(SAME_SPOT_KM).unwrap_or(in_area))?
        } else {
            within(SAME_SPOT_KM)?
        };
        let waypoint = self.slots[slot as usize].as_mut()?;
        waypoint.created = request.time;
        Some(waypoint)
    }

    /// Adds a waypoint for a request, with the next number.
    pub fn create(&mut self, request: &Request, id: WaypointId) -> Slot {
        self.insert(Waypoint {
            id,
            race: request.race,
            system: request.system,
            kind: request.stored_kind(),
            number: self.numbers.last().map_or(1, |(highest, _)| highest + 1),
            name: request.name.clone(),
            created: request.time,
            position: request.body.map_or(request.position, |(_, position)| position),
            body: request.body.map(|(body, _)| body),
            jump_point: request.jump_point,
            fleet: request.owner(),
        })
    }

    pub fn insert(&mut self, waypoint: Waypoint) -> Slot {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as Slot - 1
        });
        self.numbers.insert((waypoint.number, slot));
        if !waypoint.name.is_empty() {
            self.names.insert((name_key(&waypoint.name), slot));
        }
        self.index_mut(waypoint.kind).insert(waypoint.position, slot);
        self.slots[slot as usize] = Some(waypoint);
        slot
    }

    pub fn remove(&mut self, slot: Slot) -> Waypoint {
        let waypoint = self.slots[slot as usize].take().expect("only filled slots are handed out");
        self.numbers.remove(&(waypoint.number, slot));
        self.names.remove(&(name_key(&waypoint.name), slot));
        self.index_mut(waypoint.kind).remove(waypoint.position, slot);
        self.free.push(slot);
        waypoint
    }

    /// Changes a waypoint, which keeps its slot: the last one freed is the first one filled.
    pub fn edit(&mut self, slot: Slot, edit: impl FnOnce(&mut Waypoint)) {
        let mut waypoint = self.remove(slot);
        edit(&mut waypoint);
        self.insert(waypoint);
    }

    /// Gives a waypoint another ID, if it is still in its slot.
    pub fn rename(&mut self, slot: Slot, from: WaypointId, to: WaypointId) {
        if let Some(waypoint) = self.slots[slot as usize].as_mut().filter(|waypoint| waypoint.id == from) {
            waypoint.id = to;
        }
    }

    /// Moves each waypoint that `place` has a new position for.
    pub fn reposition(&mut self, place: impl Fn(&Waypoint) -> Option<Point>) {
        for slot in 0..self.slots.len() {
            if let Some(to) = self.slots[slot].as_ref().and_then(|at| place(at).filter(|&to| to != at.position)) {
                self.edit(slot as Slot, |waypoint| waypoint.position = to);
            }
        }
    }
}

/// A name as it is compared: without letter case or outer spaces.
pub fn folded(name: &str) -> impl Iterator<Item = char> {
    name.trim().chars().flat_map(char::to_lowercase)
}

fn name_key(name: &str) -> i64 {
    let mut hasher = FxHasher::default();
    folded(name).for_each(|letter| hasher.write_u32(letter.into()));
    hasher.finish() as i64
}
