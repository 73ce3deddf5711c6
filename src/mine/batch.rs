//! Running requests: one after another, or many at once with the same result.
//!
//! A request can only change nodes whose boxes hold its tile. So a node that overlaps no other is independent of
//! the rest of the world, and a field's overlapping nodes are so together. A large batch deals these groups into
//! shards, sorts its requests by shard without changing their order, and runs the shards in parallel.

use std::borrow::BorrowMut;

use rayon::prelude::*;

use super::boxes::Boxes;
use super::deposit::{Flow, Haul};
use super::{Deposit, EventKind, Mine, Outcome, Request, Seconds, Status};
use crate::world::{MaterialId, Tile};

/// A zone tells of mined flux ore at most once in this time.
const FLUX_PAUSE: Seconds = Seconds(5);
/// A smaller batch is not worth sharing among threads.
const LEAST_SHARED: usize = 1 << 12;
/// Requests are run this many at a time, so that their jobs stay in the cache.
const ROUND: usize = 1 << 18;
/// One thread sorts this many requests at a time.
const CHUNK: usize = 1 << 13;
const SHARDS: usize = 64;

/// A request that has found a box.
#[derive(Clone, Copy)]
pub(super) struct Job {
    request: u32,
    field: u32,
    /// The first node whose box holds the tile.
    node: u32,
    tile: [u16; 2],
    /// What it wants; once it has run, what it got.
    units: u32,
    found_ore: bool,
}

/// The job that first took ore from a node in this round, with that node and what it got.
type FirstHaul = Job;

impl Job {
    /// Runs it on the nodes of its field, which lie in `nodes` at the places that `place` gives. A node's first
    /// haul puts it on the list `hauled`.
    #[inline(always)]
    fn run(
        &mut self,
        (flow, boxes): (Flow, &Boxes),
        nodes: &mut [impl BorrowMut<Deposit>],
        place: impl Fn(usize) -> usize,
        hauled: &mut Vec<FirstHaul>,
    ) {
        let (tile, mut node) = (Tile::new(self.tile[0].into(), self.tile[1].into()), self.node as usize);
        if boxes.overlaps(node) {
            let deposit = |index| -> &Deposit { nodes[place(index)].borrow() };
            let with_ore = boxes.holding(tile).find(|&index| deposit(index).node.amount_at(tile) > 0);
            node = with_ore.or_else(|| boxes.holding(tile).find(|&index| deposit(index).total() > 0)).unwrap_or(node);
        }
        let deposit: &mut Deposit = nodes[place(node)].borrow_mut();
        let taken = deposit.drill(flow, tile, self.units);
        (self.found_ore, self.units) = (taken.is_some(), taken.unwrap_or(0));
        if self.units > 0 {
            if deposit.haul.units == 0 {
                hauled.push(Self { node: node as u32, ..*self });
            }
            deposit.haul.units += u64::from(self.units);
            deposit.haul.last_request = self.request;
        }
    }

    fn outcome(&self) -> Outcome {
        Outcome { amount: self.units, status: if self.found_ore { Status::Mined } else { Status::NoOre } }
    }
}

impl Mine {
    /// Runs the requests at the present world time. A large batch uses rayon's threads, with exactly the results
    /// and events of taking its requests one by one. A cycle yields at most `u32::MAX` units.
    pub fn extract(&mut self, requests: &[Request]) -> Vec<Outcome> {
        let (mut outcomes, mut buckets) = (Vec::with_capacity(requests.len()), Vec::new());
        for round in requests.chunks(ROUND) {
            let mut hauled = std::mem::take(&mut self.hauled);
            // Dealing out the nodes has its own cost.
            let nodes = || self.fields.iter().map(|field| field.nodes.len()).sum::<usize>();
            if round.len() >= LEAST_SHARED && round.len() >= ROUND.min(4 * nodes()) {
                hauled = self.run_in_shards(round, &mut buckets, &mut outcomes);
            } else {
                outcomes.extend((0..).zip(round).map(|(number, request)| self.run_alone(number, request, &mut hauled)));
            }
            self.settle(hauled);
        }
        outcomes
    }

    /// The same for one request, with no allocation.
    pub fn extract_one(&mut self, request: &Request) -> Outcome {
        let mut hauled = std::mem::take(&mut self.hauled);
        let outcome = self.run_alone(0, request, &mut hauled);
        self.settle(hauled);
        outcome
    }

    #[inline(always)]
    fn job(&self, number: usize, request: &Request) -> Result<Job, Status> {
        let index = self.field_index(request.zone, request.material).ok_or(Status::NoOre)?;
        let field = &self.fields[index];
        if field.needs_enabler && !request.enabler {
            return Err(Status::NeedsEnabler);
        }
        Ok(Job {
            request: number as u32,
            field: index as u32,
            node: field.boxes.holding(request.tile).next().ok_or(Status::NoOre)? as u32,
            tile: [request.tile.x as u16, request.tile.y as u16],
            units: (field.cycle * request.modifier) as u32,
            found_ore: false,
        })
    }

    #[inline(always)]
    fn run_alone(&mut self, number: usize, request: &Request, hauled: &mut Vec<FirstHaul>) -> Outcome {
        match self.job(number, request) {
            Err(status) => Outcome { amount: 0, status },
            Ok(mut job) => {
                let field = &mut self.fields[job.field as usize];
                job.run((field.flow, &field.boxes), &mut field.nodes, |index| index, hauled);
                job.outcome()
            }
        }
    }

    /// `buckets` is working memory: the jobs of each chunk of requests, by shard.
    fn run_in_shards(
        &mut self,
        requests: &[Request],
        buckets: &mut Vec<[Vec<Job>; SHARDS]>,
        outcomes: &mut Vec<Outcome>,
    ) -> Vec<FirstHaul> {
        // For each field, where its nodes begin in `homes`; for each node, its shard and its place there.
        let (mut firsts, mut homes, mut sizes, mut groups) = (Vec::new(), Vec::new(), [0_u32; SHARDS], 0);
        for field in &self.fields {
            firsts.push(homes.len());
            let mut overlapping = None;
            for node in 0..field.nodes.len() {
                groups += 1;
                let group = if field.boxes.overlaps(node) { *overlapping.get_or_insert(groups) } else { groups };
                homes.push(((group % SHARDS) as u32, sizes[group % SHARDS]));
                sizes[group % SHARDS] += 1;
            }
        }
        let done = outcomes.len();
        outcomes.par_extend(rayon::iter::repeat_n(Outcome::default(), requests.len()));
        let outcomes = &mut outcomes[done..];
        buckets.resize_with(requests.len().div_ceil(CHUNK), || std::array::from_fn(|_| Vec::new()));
        let chunks = (requests.par_chunks(CHUNK), outcomes.par_chunks_mut(CHUNK), buckets.par_iter_mut());
        chunks.into_par_iter().enumerate().for_each(|(chunk, (requests, outcomes, buckets))| {
            buckets.iter_mut().for_each(Vec::clear);
            for (offset, (request, outcome)) in requests.iter().zip(outcomes).enumerate() {
                match self.job(chunk * CHUNK + offset, request) {
                    Ok(job) => buckets[homes[firsts[job.field as usize] + job.node as usize].0 as usize].push(job),
                    Err(status) => outcome.status = status,
                }
            }
        });

        let mut shards: Vec<(Vec<&mut Deposit>, Vec<&mut Vec<Job>>)> =
            (0..SHARDS).map(|_| Default::default()).collect();
        let mut rules = Vec::new();
        for (field, &first) in self.fields.iter_mut().zip(&firsts) {
            rules.push((field.flow, &field.boxes));
            field.nodes.iter_mut().zip(&homes[first..]).for_each(|(node, home)| shards[home.0 as usize].0.push(node));
        }
        for chunk in buckets.iter_mut() {
            shards.iter_mut().zip(chunk).for_each(|(shard, bucket)| shard.1.push(bucket));
        }
        let run = |(mut nodes, jobs): (Vec<&mut Deposit>, Vec<&mut Vec<Job>>)| {
            let mut hauled = Vec::new();
            for job in jobs.into_iter().flatten() {
                let homes = &homes[firsts[job.field as usize]..];
                job.run(rules[job.field as usize], &mut nodes, |index| homes[index].1 as usize, &mut hauled);
            }
            hauled
        };
        let hauled = shards.into_par_iter().with_max_len(1).flat_map_iter(run).collect();

        outcomes.par_chunks_mut(CHUNK).zip(&*buckets).for_each(|(outcomes, buckets)| {
            buckets.iter().flatten().for_each(|job| outcomes[job.request as usize % CHUNK] = job.outcome());
        });
        hauled
    }

    /// Books what was taken from these nodes, removes the empty ones and publishes the events in request order.
    fn settle(&mut self, mut hauled: Vec<FirstHaul>) {
        let (now, mut events, mut emptied) = (self.clock, Vec::new(), Vec::new());
        // Of a zone's flux nodes, the one that was drilled first is the one to tell of.
        if hauled.len() > 1
            && hauled.iter().any(|first| self.fields[first.field as usize].material == MaterialId::FLUX_ORE)
        {
            hauled.sort_unstable_by_key(|first| first.request);
        }
        for first in hauled.drain(..) {
            let (index, node) = (first.field as usize, first.node as usize);
            self.mark_unsaved(index);
            let field = &mut self.fields[index];
            let Haul { units, last_request } = std::mem::take(&mut field.nodes[node].haul);
            field.nodes[node].touched = now;
            field.account.flows.extracted += units;
            if field.flow == Flow::Gravel {
                field.account.flows.grown += units;
            }
            let deposit = &field.nodes[node];
            if field.material == MaterialId::FLUX_ORE && now >= field.account.flux_quiet_until {
                field.account.flux_quiet_until = Seconds(now.0 + FLUX_PAUSE.0);
                events.push((first.request, field.event(now, EventKind::FluxDecreased, deposit, first.units.into())));
            }
            if deposit.total() == 0 {
                events.extend(field.farewell(now, EventKind::Emptied, deposit).map(|event| (last_request, event)));
                emptied.push((index, deposit.id));
            }
        }
        self.hauled = hauled;
        if events.is_empty() {
            return;
        }
        emptied.sort_unstable();
        for nodes in emptied.chunk_by(|a, b| a.0 == b.0) {
            let index = nodes[0].0;
            self.fields[index].remove(|deposit| nodes.binary_search(&(index, deposit.id)).is_ok());
            self.quiet_until = now;
        }
        events.sort_by_key(|&(request, _)| request);
        for (_, event) in events {
            self.history.publish(event);
        }
    }
}
