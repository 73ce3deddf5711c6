//! The rules of mining done the slow, obvious way, for one zone.

use std::collections::BTreeMap;

use orefield::grow::{Grower, Layer, Placer};
use orefield::mine::{EventKind, Flows, Outcome, Request, Status};
use orefield::world::*;

use crate::worlds::{FLUX, WEEK};

#[derive(Clone, Debug, PartialEq)]
pub struct ModelNode {
    pub id: i64,
    pub material: MaterialId,
    pub node: Node,
    pub touched: u64,
}

#[derive(Clone)]
pub struct Model {
    world: World,
    layers: Vec<Layer>,
    serials: BTreeMap<MaterialId, u32>,
    next_id: i64,
    flux_told: Option<u64>,
    pub clock: u64,
    pub nodes: Vec<ModelNode>,
    pub flows: BTreeMap<MaterialId, Flows>,
    /// Time, kind and node.
    pub events: Vec<(u64, EventKind, Option<i64>)>,
}

impl Model {
    pub fn new(world: &World, imported: &[(MaterialId, Node)]) -> Self {
        let layers = Layer::of_zone(&ZoneMap::stand_in(&world.zones[0]).unwrap(), &world.materials).unwrap();
        let (serials, nodes, events) = Default::default();
        let flows = world.zones[0].materials().map(|material| (material, Flows::default())).collect();
        let mut model =
            Self { world: world.clone(), layers, serials, next_id: 1, flux_told: None, clock: 0, nodes, flows, events };
        for (material, node) in imported {
            model.flows(*material).imported += node.total();
            model.place(*material, node.clone());
        }
        model
    }

    fn flows(&mut self, material: MaterialId) -> &mut Flows {
        self.flows.get_mut(&material).unwrap()
    }

    fn place(&mut self, material: MaterialId, node: Node) {
        self.nodes.push(ModelNode { id: self.next_id, material, node, touched: self.clock });
        self.next_id += 1;
        *self.serials.entry(material).or_default() += 1;
    }

    fn remove(&mut self, why: EventKind, goes: impl Fn(&ModelNode) -> bool) {
        for gone in self.nodes.extract_if(.., |node| goes(node)).collect::<Vec<_>>() {
            match why {
                EventKind::Culled => self.flows(gone.material).culled += gone.node.total(),
                _ => self.flows(gone.material).expired += gone.node.total(),
            }
            self.events.push((self.clock, why, Some(gone.id)));
            if gone.material == FLUX {
                self.events.push((self.clock, EventKind::FluxRemoved, Some(gone.id)));
            }
        }
    }

    fn top_up(&mut self, layer: &Layer) {
        let LayerSettings { material, max_nodes, .. } = *layer.settings();
        while self.nodes.iter().filter(|node| node.material == material).count() < max_nodes as usize {
            let boxes = self.nodes.iter().filter(|node| node.material == material).map(|node| node.node.area);
            let serial = self.serials.get(&material).copied().unwrap_or(0);
            let Some(grown) = Grower::default().node(&mut Placer::holding(layer, boxes), 0, serial).cloned() else {
                return;
            };
            self.flows(material).grown += grown.node.total();
            self.events.push((self.clock, EventKind::Grown, Some(self.next_id)));
            self.place(material, grown.node);
        }
    }

    pub fn start_zones(&mut self) {
        self.events.push((self.clock, EventKind::Started, None));
        for layer in self.layers.clone() {
            let LayerSettings { material, total, .. } = *layer.settings();
            self.remove(EventKind::Culled, |node| node.material == material && 100 * node.node.total() <= total.into());
            self.top_up(&layer);
        }
    }

    pub fn advance(&mut self, by: u64) {
        let (end, layers) = (self.clock + by, self.layers.clone());
        while self.clock < end {
            let expiries = self.nodes.iter().map(|node| node.touched + WEEK);
            self.clock = expiries.chain([end, (self.clock / 120 + 1) * 120]).min().unwrap();
            for layer in &layers {
                let (material, now) = (layer.settings().material, self.clock);
                self.remove(EventKind::Expired, |node| node.material == material && now - node.touched >= WEEK);
                if now.is_multiple_of(120) {
                    self.top_up(layer);
                }
            }
        }
    }

    pub fn extract(&mut self, request: &Request) -> Outcome {
        let (material, tile) = (self.world.materials.get(request.material).unwrap().clone(), request.tile);
        if material.needs_enabler && self.world.zones[0].terraformable && !request.enabler {
            return Outcome { amount: 0, status: Status::NeedsEnabler };
        }
        let (is_liquid, order) = (material.extraction == Extraction::Liquid, self.world.materials.liquid_order);
        let first =
            |test: &dyn Fn(&Node) -> bool| self.nodes.iter().position(|n| n.material == material.id && test(&n.node));
        let in_box =
            first(&|node| is_liquid && order == LiquidOrder::Nearest && node.area.contains(tile) && node.total() > 0);
        let Some(found) = first(&|node| node.amount_at(tile) > 0).or(in_box) else {
            return Outcome { amount: 0, status: Status::NoOre };
        };
        let ModelNode { id, node, touched, .. } = &mut self.nodes[found];
        let mut tiles: Vec<_> =
            node.area.tiles().zip(&mut node.amounts).filter(|(t, _)| is_liquid || *t == tile).collect();
        let sign = if order == LiquidOrder::Nearest { 1 } else { -1 };
        tiles.sort_by_key(|(t, _)| {
            (sign * i64::from(t.x.abs_diff(tile.x).pow(2) + t.y.abs_diff(tile.y).pow(2)), t.y, t.x)
        });
        let (wanted, mut amount, id) = ((f64::from(material.amount) * request.modifier).trunc() as u32, 0, *id);
        for (_, units) in tiles {
            let taken = (wanted - amount).min(*units);
            (*units, amount) = (*units - taken, amount + taken);
        }
        if amount > 0 {
            *touched = self.clock;
            self.flows(material.id).extracted += u64::from(amount);
            if material.id == FLUX && self.flux_told.is_none_or(|told| self.clock - told >= 5) {
                self.flux_told = Some(self.clock);
                self.events.push((self.clock, EventKind::FluxDecreased, Some(id)));
            }
            self.remove(EventKind::Emptied, |node| node.id == id && node.node.total() == 0);
        }
        Outcome { amount, status: Status::Mined }
    }
}
