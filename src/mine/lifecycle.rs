//! The life of nodes: zone starts, expiry and replacement.
//!
//! The clock jumps from one moment at which something is due to the next. Within a moment, events go by zone and
//! material, and a field's expiries come before its new nodes. So the size of the steps makes no difference.

use rayon::prelude::*;

use super::field::Field;
use super::{Deposit, Event, EventKind, Mine, Seconds};
use crate::Result;
use crate::error::ensure;
use crate::grow::{Ending, Grower, Layer, Placer};
use crate::world::{Finding, MaterialId};

/// Short layers are topped up whenever the clock reaches a multiple of this.
pub const TICK: Seconds = Seconds(120);
/// A node expires when it has not been mined for this long.
pub const UNTOUCHED_LIFE: Seconds = Seconds(7 * Seconds::DAY.0);
/// The clock ends here, after some 30,000 years.
pub const MAX_CLOCK: Seconds = Seconds(1_000_000_000_000);
/// An advance of more than a week may replace at most this many nodes.
pub const MAX_NODES_PER_ADVANCE: u64 = 5_000_000;
const NEVER: Seconds = Seconds(u64::MAX);

impl Field {
    fn wants_nodes(&self) -> bool {
        !self.is_crowded && self.settings.is_some_and(|settings| self.nodes.len() < settings.max_nodes as usize)
    }

    /// The first moment after `now` at which something happens here, unless there is mining before it.
    fn next_due(&self, now: Seconds) -> Seconds {
        let oldest = self.nodes.iter().map(Deposit::touched).min().filter(|_| self.settings.is_some());
        let expiry = oldest.map_or(NEVER, |touched| Seconds((touched.0 + UNTOUCHED_LIFE.0).max(now.0 + 1)));
        expiry.min(if self.wants_nodes() { Seconds((now.0 + 1).next_multiple_of(TICK.0)) } else { NEVER })
    }

    fn is_spent(&self, deposit: &Deposit) -> bool {
        self.settings.is_some_and(|settings| settings.is_spent(deposit.total()))
    }

    /// Removes nodes for a reason, and books what was left in them.
    fn retire(&mut self, now: Seconds, kind: EventKind, goes: impl Fn(&Deposit) -> bool) -> Vec<Event> {
        let (gone, flows) = (self.remove(goes), &mut self.account.flows);
        *(if kind == EventKind::Culled { &mut flows.culled } else { &mut flows.expired }) +=
            gone.iter().map(Deposit::total).sum::<u64>();
        gone.iter().flat_map(|deposit| self.farewell(now, kind, deposit)).collect()
    }

    /// Grows what the field lacks, as far as there is room. Returns how many nodes that is; they have no IDs yet.
    fn top_up(&mut self, now: Seconds, seed: u64, grower: &mut Grower) -> usize {
        let Some(layer) = self.layer.clone().filter(|_| self.wants_nodes()) else { return 0 };
        let mut placer = Placer::holding(&layer, self.nodes.iter().map(|deposit| deposit.node.area));
        let before = self.nodes.len();
        while self.wants_nodes() {
            let Some(grown) = grower.node(&mut placer, seed, self.account.serial) else {
                self.is_crowded = true;
                break;
            };
            let short = Some(grown.ending).filter(|&ending| ending != Ending::Full);
            let deposit = Deposit::new(None, grown.node.clone(), short, now, now);
            self.account.serial = self.account.serial.wrapping_add(1);
            self.account.flows.grown += deposit.total();
            self.nodes.push(deposit);
        }
        self.index();
        self.nodes.len() - before
    }
}

impl Mine {
    /// Starts every zone: deletes the nodes at or below 1% of `totalamountpernode`, and tops each layer up to
    /// `maxnodes`. Returns the events. If terrain cannot be had, nothing changes.
    pub fn start_zones(&mut self) -> Result<Vec<Event>> {
        self.load_terrain(|field| field.wants_nodes() || field.nodes.iter().any(|deposit| field.is_spent(deposit)))?;
        self.load_gravel()?;
        let (time, kind) = (self.clock, EventKind::Started);
        let starts = self.world.zones.iter().map(|zone| {
            let (zone, area) = (zone.id, zone.bounds());
            Event { sequence: 0, time, kind, zone, material: None, node: None, area, units: 0, born: None }
        });
        let mut events = starts.map(|event| self.history.publish(event)).collect();
        let cull = |field: &mut Field| {
            let spent: Vec<_> = field.nodes.iter().filter(|node| field.is_spent(node)).map(Deposit::id).collect();
            field.retire(time, EventKind::Culled, |deposit| spent.binary_search(&deposit.id).is_ok())
        };
        self.renew(|_| true, cull, true, &mut events);
        Ok(events)
    }

    /// Grows at once what the next tick would.
    pub(super) fn fill_layers(&mut self) -> Result<()> {
        self.load_terrain(Field::wants_nodes)?;
        self.renew(Field::wants_nodes, |_| Vec::new(), true, &mut Vec::new());
        Ok(())
    }

    /// Moves the clock on, expiring and replacing nodes on the way. Returns the events. After an error nothing
    /// has changed.
    pub fn advance(&mut self, by: Seconds) -> Result<Vec<Event>> {
        let end = Seconds(self.clock.0.saturating_add(by.0));
        self.check_advance(by)?;
        let mut events = Vec::new();
        if end >= self.quiet_until {
            let now = self.clock;
            self.fields.iter_mut().filter(|field| field.due <= now).for_each(|field| field.due = field.next_due(now));
            self.load_terrain(|field| field.due <= end && field.next_due(now) <= end)?;
            loop {
                self.quiet_until = self.fields.iter().map(|field| field.due).min().unwrap_or(NEVER);
                if self.quiet_until > end {
                    break;
                }
                self.clock = self.quiet_until;
                let now = self.clock;
                let is_stale = |deposit: &Deposit| deposit.touched.0 + UNTOUCHED_LIFE.0 <= now.0;
                let expire = |field: &mut Field| field.retire(now, EventKind::Expired, is_stale);
                self.renew(|field| field.due == now, expire, now.0.is_multiple_of(TICK.0), &mut events);
            }
        }
        self.clock = end;
        Ok(events)
    }

    /// Fails if [`advance`](Self::advance) would refuse this length of time.
    pub fn check_advance(&self, by: Seconds) -> Result<()> {
        ensure!(by.0 <= MAX_CLOCK.0.saturating_sub(self.clock.0), "{by} would take the clock past {MAX_CLOCK}");
        if by > UNTOUCHED_LIFE {
            let nodes: u64 = self.fields.iter().flat_map(|field| field.settings).map(|s| u64::from(s.max_nodes)).sum();
            let most_weeks = (MAX_NODES_PER_ADVANCE / nodes.max(1)).max(1);
            ensure!(
                by.0 / UNTOUCHED_LIFE.0 <= most_weeks,
                "{by} would replace more than {MAX_NODES_PER_ADVANCE} nodes; advance this world by at most {}d at a time",
                7 * most_weeks
            );
        }
        Ok(())
    }

    /// The layers that were last found to have no room for `maxnodes` nodes.
    pub fn short_layers(&self) -> Vec<Finding> {
        let finding = |field: &Field| field.layer.as_ref()?.finding(field.nodes.len() as u32, &self.world.materials);
        self.fields.iter().filter(|field| field.is_crowded).filter_map(finding).collect()
    }

    /// Lets the chosen fields lose nodes to `retire` and, if `tops_up`, grow new ones.
    fn renew(
        &mut self,
        is_chosen: impl Fn(&Field) -> bool,
        retire: impl Fn(&mut Field) -> Vec<Event> + Sync,
        tops_up: bool,
        events: &mut Vec<Event>,
    ) {
        let (now, seed) = (self.clock, self.seed);
        let chosen: Vec<_> = self.fields.iter_mut().enumerate().filter(|(_, field)| is_chosen(field)).collect();
        let renew = |grower: &mut Grower, (index, field): (usize, &mut Field)| {
            let ends = retire(field);
            let grown = if tops_up { field.top_up(now, seed, grower) } else { 0 };
            field.due = field.next_due(now);
            (index, ends, grown)
        };
        let renewed: Vec<_> = chosen.into_par_iter().map_init(Grower::default, renew).collect();
        for (index, ends, grown) in renewed.into_iter().filter(|(_, ends, grown)| ends.len() + grown > 0) {
            self.mark_unsaved(index);
            events.extend(ends.into_iter().map(|event| self.history.publish(event)));
            let field = &mut self.fields[index];
            for place in field.nodes.len() - grown..field.nodes.len() {
                field.nodes[place].id = Some(self.next_node);
                self.next_node += 1;
                let deposit = &field.nodes[place];
                events.push(self.history.publish(field.event(now, EventKind::Grown, deposit, deposit.total())));
            }
        }
        self.quiet_until = now;
    }

    /// Readies every zone for growth now, so that no later advance has to wait for terrain.
    pub fn prepare_terrain(&mut self) -> Result<()> {
        self.load_terrain(|_| true)
    }

    fn load_terrain(&mut self, may_grow: impl Fn(&Field) -> bool) -> Result<()> {
        let lacks_terrain = |field: &&Field| field.layer.is_none() && field.settings.is_some() && may_grow(field);
        let mut zones: Vec<_> =
            self.fields.iter().filter(lacks_terrain).flat_map(|field| self.world.zone(field.zone)).collect();
        zones.dedup_by_key(|zone| zone.id);
        let prepare = |zone| Layer::of_zone(&self.map(zone)?, &self.world.materials);
        for layer in zones.into_par_iter().map(prepare).collect::<Result<Vec<_>>>()?.into_iter().flatten() {
            if let Some(index) = self.field_index(layer.zone(), layer.settings().material) {
                self.fields[index].layer = Some(layer);
            }
        }
        Ok(())
    }

    /// Lays down the gravel of the training zones that have none yet.
    pub(super) fn load_gravel(&mut self) -> Result<()> {
        let bare = self.world.zones.iter().filter(|zone| zone.has_gravel).filter_map(|zone| {
            let index = self.field_index(zone.id, MaterialId::GRAVEL)?;
            self.fields[index].nodes.is_empty().then_some((index, zone))
        });
        let load = |(index, zone)| Ok((index, self.map(zone)?.gravel));
        for (index, gravel) in bare.collect::<Vec<_>>().into_par_iter().map(load).collect::<Result<Vec<_>>>()? {
            let field = &mut self.fields[index];
            field.nodes.extend(gravel.map(|node| Deposit::new(None, node, None, Seconds(0), Seconds(0))));
            field.account.flows.grown = field.in_ground() + field.account.flows.extracted;
            field.index();
        }
        Ok(())
    }
}
