//! The game's list of waypoints, kept so that no rule has to scan it.

use std::collections::BTreeSet;
use std::fmt;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::index::Slot;
use super::sector::Sector;
use super::{Kind, Placed, Request, Waypoint};
use crate::Result;
use crate::error::ensure;
use crate::logistics::{BodyId, FleetId, Id, Point, RaceId, Seconds, SystemId, WaypointId};

/// Below this many waypoints, a pass over all of them is not worth another thread.
const GRAIN: usize = 4_096;

/// Where a waypoint is kept.
#[derive(Clone, Copy)]
pub(super) struct Home {
    pub sector: u32,
    pub slot: Slot,
}

/// Every waypoint of every race. Where several would do, a rule takes the one with the lowest ID.
#[derive(Clone, Default)]
pub struct Waypoints {
    pub(super) sectors: Vec<Sector>,
    sector_numbers: FxHashMap<(RaceId, SystemId), u32>,
    /// In order of ID. The entries of removed waypoints stay until they are half of all.
    homes: Vec<(WaypointId, Option<Home>)>,
    removed: usize,
    owned: BTreeSet<(FleetId, WaypointId)>,
    marked: BTreeSet<WaypointId>,
    pub(super) last_id: WaypointId,
}

impl Waypoints {
    /// A list of saved waypoints. IDs go on from `last_id`, or from a higher one among them.
    pub fn restore(mut waypoints: Vec<Waypoint>, last_id: WaypointId) -> Result<Self> {
        waypoints.sort_by_key(|waypoint| waypoint.id);
        let mut list = Self::default();
        for waypoint in waypoints {
            let Waypoint { id, kind, fleet, .. } = waypoint;
            ensure!(id > list.last_id, "the waypoint ID {id} is used twice, or is not above 0");
            waypoint.position.check().map_err(|error| error.within(format!("waypoint {id}")))?;
            let sector = list.sector_number(waypoint.race, waypoint.system);
            let slot = list.sectors[sector as usize].insert(waypoint);
            list.enrol(id, Home { sector, slot }, kind, fleet);
        }
        list.last_id = list.last_id.max(last_id);
        Ok(list)
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.homes.len() - self.removed
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The last ID issued.
    pub fn last_id(&self) -> WaypointId {
        self.last_id
    }

    /// All of them, in order of ID.
    pub fn iter(&self) -> impl Iterator<Item = &Waypoint> {
        self.homes.iter().filter_map(|&(_, home)| Some(self.at(home?)))
    }

    /// One of them.
    pub fn get(&self, id: WaypointId) -> Option<&Waypoint> {
        self.home(id).map(|home| self.at(home))
    }

    /// One of them, or an error that names it.
    pub fn find(&self, id: WaypointId) -> Result<&Waypoint> {
        self.get(id).ok_or_else(|| id.unknown())
    }

    /// A race's waypoints in a system, in order of number.
    pub fn in_system(&self, race: RaceId, system: SystemId) -> Vec<&Waypoint> {
        let mut waypoints: Vec<_> = self.sector(race, system).into_iter().flat_map(Sector::iter).collect();
        waypoints.sort_unstable_by_key(|waypoint| (waypoint.number, waypoint.id));
        waypoints
    }

    /// Those that carry a fleet's ID: at most one, unless a save says otherwise.
    pub fn owned_by(&self, fleet: FleetId) -> impl Iterator<Item = &Waypoint> {
        self.homes_of(fleet).map(|home| self.at(home))
    }

    /// A few of a race's waypoints, in one system or in any, among which are all that go by this name.
    pub(super) fn maybe_named(
        &self,
        race: RaceId,
        system: Option<SystemId>,
        name: &str,
    ) -> impl Iterator<Item = &Waypoint> {
        let is_meant = move |(of, at): (RaceId, SystemId)| of == race && system.is_none_or(|system| system == at);
        let sectors = self.sector_numbers.iter().filter(move |(key, _)| is_meant(**key));
        sectors.flat_map(move |(_, &number)| self.sectors[number as usize].maybe_named(name))
    }

    /// The get-or-create rule, from which every waypoint comes.
    pub fn get_or_create(&mut self, request: &Request) -> Result<Placed> {
        request.check()?;
        Ok(self.place(request))
    }

    /// The rule for a request that is known to be valid.
    pub(crate) fn place(&mut self, request: &Request) -> Placed {
        let sector = self.sector_number(request.race, request.system);
        if let Some(waypoint) = self.sectors[sector as usize].reuse(request) {
            return Placed::new(waypoint, false, None);
        }
        let earlier = request.owner().and_then(|fleet| self.owned_by(fleet).next()).map(|waypoint| waypoint.id);
        let replaced = earlier.and_then(|id| self.remove(id)).map(|waypoint| waypoint.id);
        let id = WaypointId(self.last_id.0 + 1);
        let home = Home { sector, slot: self.sectors[sector as usize].create(request, id) };
        self.enrol(id, home, request.kind, request.owner());
        Placed::new(self.at(home), true, replaced)
    }

    /// Removes one at once.
    pub fn remove(&mut self, id: WaypointId) -> Option<Waypoint> {
        let home = self.home(id)?;
        let waypoint = self.sectors[home.sector as usize].remove(home.slot);
        self.strike(id, waypoint.fleet);
        Some(waypoint)
    }

    /// Removes those that `doomed` picks, and returns them in order of ID.
    pub fn remove_where(&mut self, doomed: impl Fn(&Waypoint) -> bool + Sync) -> Vec<Waypoint> {
        let picked = |&(id, home): &(_, Option<Home>)| doomed(self.at(home?)).then_some(id);
        let ids: Vec<_> = self.homes.par_iter().with_min_len(GRAIN).filter_map(picked).collect();
        ids.into_iter().filter_map(|id| self.remove(id)).collect()
    }

    /// Puts one somewhere else, on a body or not. Nothing else about it changes.
    pub fn relocate(&mut self, id: WaypointId, body: Option<BodyId>, position: Point) -> Result<()> {
        position.check()?;
        let home = self.home(id).ok_or_else(|| id.unknown())?;
        self.sectors[home.sector as usize].edit(home.slot, |at| (at.body, at.position) = (body, position));
        Ok(())
    }

    /// Marks one for deletion. It keeps its position and its number until the purge.
    pub fn mark(&mut self, id: WaypointId) {
        if let Some(home) = self.home(id) {
            self.sectors[home.sector as usize].edit(home.slot, |waypoint| waypoint.kind = Kind::Marked);
            self.marked.insert(id);
        }
    }

    /// Removes those that are marked.
    pub fn purge(&mut self) -> Vec<Waypoint> {
        std::mem::take(&mut self.marked).into_iter().filter_map(|id| self.remove(id)).collect()
    }

    /// Removes those that are strictly past their age limit and are not `targeted`.
    pub fn expire(&mut self, now: Seconds, targeted: impl Fn(WaypointId) -> bool + Sync) -> Vec<Waypoint> {
        self.remove_where(|waypoint| waypoint.lasts_until().is_some_and(|last| now > last) && !targeted(waypoint.id))
    }

    /// Moves those on a body to where it is now. Those whose body is gone stay.
    pub fn follow_bodies(&mut self, position_of: impl Fn(BodyId) -> Option<Point> + Sync) {
        let grain = if self.len() < GRAIN { usize::MAX } else { 1 };
        let follow = |sector: &mut Sector| sector.reposition(|waypoint| position_of(waypoint.body?));
        self.sectors.par_iter_mut().with_min_len(grain).for_each(follow);
    }

    pub(super) fn sector(&self, race: RaceId, system: SystemId) -> Option<&Sector> {
        self.known_sector(race, system).map(|number| &self.sectors[number as usize])
    }

    pub(super) fn known_sector(&self, race: RaceId, system: SystemId) -> Option<u32> {
        self.sector_numbers.get(&(race, system)).copied()
    }

    pub(super) fn sector_number(&mut self, race: RaceId, system: SystemId) -> u32 {
        *self.sector_numbers.entry((race, system)).or_insert_with(|| {
            self.sectors.push(Sector::default());
            self.sectors.len() as u32 - 1
        })
    }

    fn at(&self, home: Home) -> &Waypoint {
        self.sectors[home.sector as usize].get(home.slot)
    }

    fn entry(&self, id: WaypointId) -> Option<usize> {
        self.homes.binary_search_by_key(&id, |&(id, _)| id).ok()
    }

    fn home(&self, id: WaypointId) -> Option<Home> {
        self.homes[self.entry(id)?].1
    }

    pub(super) fn homes_of(&self, fleet: FleetId) -> impl Iterator<Item = Home> {
        let ids = self.owned.range((fleet, WaypointId(i64::MIN))..=(fleet, WaypointId(i64::MAX)));
        ids.filter_map(|&(_, id)| self.home(id))
    }

    /// Lists a waypoint that its sector has taken in. Its ID is above all others.
    pub(super) fn enrol(&mut self, id: WaypointId, home: Home, kind: Kind, fleet: Option<FleetId>) {
        self.last_id = id;
        self.homes.push((id, Some(home)));
        self.owned.extend(fleet.map(|fleet| (fleet, id)));
        if kind == Kind::Marked {
            self.marked.insert(id);
        }
    }

    /// Strikes off a waypoint that its sector has let go.
    pub(super) fn strike(&mut self, id: WaypointId, fleet: Option<FleetId>) {
        if let Some(entry) = self.entry(id) {
            self.homes[entry].1 = None;
            self.removed += 1;
        }
        self.owned.remove(&(fleet.unwrap_or_default(), id));
        self.marked.remove(&id);
        if self.removed * 2 > self.homes.len() {
            self.homes.retain(|(_, home)| home.is_some());
            self.removed = 0;
        }
    }
}

impl PartialEq for Waypoints {
    fn eq(&self, other: &Self) -> bool {
        self.last_id == other.last_id && self.iter().eq(other.iter())
    }
}

impl fmt::Debug for Waypoints {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
