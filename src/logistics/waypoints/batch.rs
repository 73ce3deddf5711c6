//! Get-or-create for many requests at once, with the IDs and numbers that they would get one by one.
//!
//! Sectors affect each other only through fleets, whose new waypoint removes their old one wherever it is. So sectors
//! that share a fleet form a group, and groups run in parallel. A new waypoint first gets a provisional ID from its
//! request's place in the batch, which keeps the order of IDs; a pass in order of request then closes the gaps.

use std::collections::VecDeque;

use petgraph::unionfind::UnionFind;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::index::Slot;
use super::list::Home;
use super::sector::Sector;
use super::{Kind, Placed, Request, Waypoints};
use crate::Result;
use crate::logistics::{FleetId, WaypointId};

/// Fewer requests than this are faster one by one.
const LEAST: usize = 64;
const GRAIN: usize = 4_096;

/// Sectors that share fleets, taken out of the list, and their part of the batch.
#[derive(Default)]
struct Group {
    sectors: Vec<(u32, Sector)>,
    /// Each request's place in the batch, and its sector's in this group.
    requests: Vec<(u32, u32)>,
    /// Each fleet's waypoints in order of ID, with the sector's place in this group.
    owned: FxHashMap<FleetId, VecDeque<(u32, Slot)>>,
    /// For each request, with provisional IDs.
    placed: Vec<Placed>,
    /// For each request, what the pass in order needs of it.
    steps: Vec<Step>,
}

#[derive(Clone, Copy)]
enum Step {
    Reused,
    Created(Home),
    /// Created, but with a fleet or a mark, which the list keeps track of.
    Special(Home),
}

/// Where a request was dealt to.
#[derive(Clone, Copy)]
struct Seat {
    group: u32,
    turn: u32,
}

impl Waypoints {
    /// Runs [`get_or_create`](Self::get_or_create) for each request, in parallel. If one is invalid, none is run.
    pub fn get_or_create_all(&mut self, requests: &[Request]) -> Result<Vec<Placed>> {
        if let Some(index) = requests.par_iter().with_min_len(GRAIN).position_first(|request| request.check().is_err())
        {
            requests[index].check().map_err(|error| error.within(format!("request {}", index + 1)))?;
        }
        let in_one_sector = || requests.iter().all(|at| (at.race, at.system) == (requests[0].race, requests[0].system));
        if requests.len() < LEAST || in_one_sector() {
            return Ok(requests.iter().map(|request| self.place(request)).collect());
        }
        let first = self.last_id.0 + 1;
        let (mut groups, seats) = self.deal(requests);
        groups.par_iter_mut().with_max_len(1).for_each(|group| group.run(requests, first));

        let mut ids = Vec::with_capacity(requests.len());
        let settled = |ids: &[WaypointId], id: WaypointId| if id.0 < first { id } else { ids[(id.0 - first) as usize] };
        for (request, seat) in requests.iter().zip(&seats) {
            let (group, id) = (&groups[seat.group as usize], WaypointId(self.last_id.0 + 1));
            match group.steps[seat.turn as usize] {
                Step::Reused => {}
                Step::Created(home) => self.enrol(id, home, Kind::Normal, None),
                Step::Special(home) => {
                    if let Some(replaced) = group.placed[seat.turn as usize].replaced {
                        self.strike(settled(&ids, replaced), request.owner());
                    }
                    self.enrol(id, home, request.kind, request.owner());
                }
            }
            ids.push(id);
        }

        groups.par_iter_mut().for_each(|group| group.settle(&ids, first));
        let placed = seats.par_iter().with_min_len(GRAIN).map(|seat| {
            let placed = groups[seat.group as usize].placed[seat.turn as usize].clone();
            Placed { id: settled(&ids, placed.id), replaced: placed.replaced.map(|id| settled(&ids, id)), ..placed }
        });
        let placed = placed.collect();
        for (number, sector) in groups.iter_mut().flat_map(|group| group.sectors.drain(..)) {
            self.sectors[number as usize] = sector;
        }
        groups.into_par_iter().for_each(drop);
        Ok(placed)
    }

    /// Shares out the requests and the sectors that they can touch.
    fn deal(&mut self, requests: &[Request]) -> (Vec<Group>, Vec<Seat>) {
        let keys: Vec<_> = requests
            .par_iter()
            .with_min_len(GRAIN)
            .map(|at| (self.known_sector(at.race, at.system), at.owner().is_some()))
            .collect();
        let sector_of =
            requests.iter().zip(&keys).map(|(at, key)| key.0.unwrap_or_else(|| self.sector_number(at.race, at.system)));
        let sector_of: Vec<_> = sector_of.collect();

        let mut links = UnionFind::new(self.sectors.len());
        let mut fleets = FxHashMap::default();
        for ((request, &sector), _) in requests.iter().zip(&sector_of).zip(&keys).filter(|(_, key)| key.1) {
            let anchor = *fleets.entry(request.owner().unwrap_or_default()).or_insert(sector);
            links.union(anchor, sector);
        }
        let owned: Vec<_> =
            fleets.keys().flat_map(|&fleet| self.homes_of(fleet).map(move |home| (fleet, home))).collect();
        for (fleet, home) in &owned {
            links.union(fleets[fleet], home.sector);
        }

        let mut groups = Vec::<Group>::new();
        let (mut group_of_root, mut places) = (FxHashMap::default(), vec![None; self.sectors.len()]);
        // A sector's group, and its place in that.
        let mut take = |groups: &mut Vec<Group>, sector: u32| -> (u32, u32) {
            *places[sector as usize].get_or_insert_with(|| {
                let group = *group_of_root.entry(links.find_mut(sector)).or_insert(groups.len());
                groups.resize_with(groups.len().max(group + 1), Group::default);
                groups[group].sectors.push((sector, std::mem::take(&mut self.sectors[sector as usize])));
                (group as u32, groups[group].sectors.len() as u32 - 1)
            })
        };
        for (fleet, home) in owned {
            let (group, place) = take(&mut groups, home.sector);
            groups[group as usize].owned.entry(fleet).or_default().push_back((place, home.slot));
        }
        let seats = sector_of.iter().zip(0..).map(|(&sector, index)| {
            let (group, place) = take(&mut groups, sector);
            let dealt = &mut groups[group as usize].requests;
            dealt.push((index, place));
            Seat { group, turn: dealt.len() as u32 - 1 }
        });
        let seats = seats.collect();
        (groups, seats)
    }
}

impl Group {
    fn run(&mut self, requests: &[Request], first: i64) {
        (self.placed, self.steps) = (Vec::with_capacity(self.requests.len()), Vec::with_capacity(self.requests.len()));
        // Copying the requests first lets the cache misses of their scattered places overlap.
        let copies: Vec<_> = self.requests.iter().map(|&(index, _)| requests[index as usize].clone()).collect();
        for (&(index, place), request) in self.requests.iter().zip(&copies) {
            if let Some(waypoint) = self.sectors[place as usize].1.reuse(request) {
                self.placed.push(Placed::new(waypoint, false, None));
                self.steps.push(Step::Reused);
                continue;
            }
            let mut owned = request.owner().map(|fleet| self.owned.entry(fleet).or_default());
            let earlier = owned.as_mut().and_then(|owned| owned.pop_front());
            let replaced = earlier.map(|(place, slot)| self.sectors[place as usize].1.remove(slot).id);
            let (number, sector) = &mut self.sectors[place as usize];
            let home = Home { sector: *number, slot: sector.create(request, WaypointId(first + i64::from(index))) };
            self.placed.push(Placed::new(sector.get(home.slot), true, replaced));
            let plain = owned.is_none() && request.kind != Kind::Marked;
            self.steps.push(if plain { Step::Created(home) } else { Step::Special(home) });
            if let Some(owned) = owned {
                owned.push_back((place, home.slot));
            }
        }
    }

    /// Gives the new waypoints their final IDs.
    fn settle(&mut self, ids: &[WaypointId], first: i64) {
        for (&(index, place), step) in self.requests.iter().zip(&self.steps) {
            if let Step::Created(home) | Step::Special(home) = step {
                self.sectors[place as usize].1.rename(
                    home.slot,
                    WaypointId(first + i64::from(index)),
                    ids[index as usize],
                );
            }
        }
    }
}
