//! One zone's nodes of one material, with their rules and their account.

use serde::{Deserialize, Serialize};

use super::boxes::Boxes;
use super::deposit::Flow;
use super::{Deposit, Event, EventKind, Flows, Seconds};
use crate::grow::Layer;
use crate::world::{Extraction, LayerSettings, MaterialId, Materials, Rect, Zone, ZoneId};

/// What must be kept of a field besides its nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Account {
    pub flows: Flows,
    /// How many nodes it has ever had, which numbers the next one's random draws.
    pub serial: u32,
    /// No `FluxDecreased` is published before this moment.
    pub flux_quiet_until: Seconds,
}

pub(super) struct Field {
    pub zone: ZoneId,
    pub material: MaterialId,
    pub flow: Flow,
    pub needs_enabler: bool,
    /// The units of a cycle, before modifiers.
    pub cycle: f64,
    pub bounds: Rect,
    /// Gravel has none.
    pub settings: Option<LayerSettings>,
    /// In order of placement, which is that of their IDs.
    pub nodes: Vec<Deposit>,
    pub boxes: Boxes,
    pub account: Account,
    /// Its terrain, once a node has had to grow.
    pub layer: Option<Layer>,
    /// Whether there was no room for another node, and none has gone since.
    pub is_crowded: bool,
    pub is_unsaved: bool,
    /// The clock has nothing to do here before this moment.
    pub due: Seconds,
}

impl Field {
    pub fn new(zone: &Zone, id: MaterialId, materials: &Materials) -> Self {
        let (material, settings) = (materials.get(id), zone.layer(id).copied());
        let flow = match material.map(|material| material.extraction) {
            _ if settings.is_none() => Flow::Gravel,
            Some(Extraction::Liquid) => Flow::Liquid(materials.liquid_order),
            _ => Flow::Solid,
        };
        Self {
            zone: zone.id,
            material: id,
            flow,
            needs_enabler: zone.terraformable && material.is_some_and(|material| material.needs_enabler),
            cycle: material.map_or(0, |material| material.amount).into(),
            bounds: zone.bounds(),
            settings,
            nodes: Vec::new(),
            boxes: Boxes::default(),
            account: Account::default(),
            layer: None,
            is_crowded: false,
            is_unsaved: false,
            due: Seconds(0),
        }
    }

    pub fn in_ground(&self) -> u64 {
        self.nodes.iter().map(Deposit::total).sum()
    }

    /// The node with this ID, if it is still there.
    pub fn node(&self, id: Option<i64>) -> Option<&Deposit> {
        self.nodes.binary_search_by_key(&id, Deposit::id).ok().map(|index| &self.nodes[index])
    }

    /// Must follow every change to the list of nodes.
    pub fn index(&mut self) {
        self.boxes = Boxes::new(self.bounds, self.nodes.iter().map(|deposit| deposit.node.area).collect());
    }

    /// An event that has no number yet.
    pub fn event(&self, time: Seconds, kind: EventKind, deposit: &Deposit, units: u64) -> Event {
        let (material, born) = (Some(self.material), Some(deposit.born));
        Event {
            sequence: 0,
            time,
            kind,
            zone: self.zone,
            material,
            node: deposit.id,
            area: deposit.node.area,
            units,
            born,
        }
    }

    /// The events of a node's end.
    pub fn farewell(&self, time: Seconds, kind: EventKind, deposit: &Deposit) -> impl Iterator<Item = Event> + use<> {
        let event = self.event(time, kind, deposit, deposit.total());
        let flux = (self.material == MaterialId::FLUX_ORE).then_some(Event { kind: EventKind::FluxRemoved, ..event });
        [event].into_iter().chain(flux)
    }

    /// Takes nodes out, and returns them.
    pub fn remove(&mut self, goes: impl Fn(&Deposit) -> bool) -> Vec<Deposit> {
        let gone: Vec<_> = self.nodes.extract_if(.., |deposit| goes(deposit)).collect();
        if !gone.is_empty() {
            (self.is_crowded, self.due) = (false, Seconds(0));
            self.index();
        }
        gone
    }
}
