//! Stores with chosen ore.

use orefield::formats::blob;
use orefield::formats::nodes::NodeRow;
use orefield::formats::world_folder::WorldFolder;
use orefield::mine::{Deposit, Event, LedgerLine, Mine, Request, Seconds};
use orefield::store::{Store, Writer, import};
use orefield::world::*;

use crate::support::Scratch;

pub const ZONE: ZoneId = ZoneId(1);
pub const TITAN: MaterialId = MaterialId(1);
pub const CRUDE: MaterialId = MaterialId(2);
pub const GAMMA: MaterialId = MaterialId(13);
pub const FLUX: MaterialId = MaterialId::FLUX_ORE;
pub const WEEK: u64 = 604_800;

/// One flat zone, 200 x 40 tiles, whose layers each keep `max_nodes` nodes of 12 tiles and 10,000 units.
pub fn small_world(materials: &[MaterialId], max_nodes: u32) -> World {
    let layer = |&material| LayerSettings { material, max_nodes, max_tiles: 12, total: 10_000, threshold: 0.5 };
    let zone = Zone::new(ZONE, "Small", 200, 40, TerrainKind::Flat).unwrap();
    let zones = vec![Zone { layers: materials.iter().map(layer).collect(), ..zone }];
    World { materials: Materials::of_the_game(), zones }
}

pub fn node(x: u32, y: u32, width: u32, amounts: &[u32]) -> Node {
    Node { area: Rect::new(x, y, width, amounts.len() as u32 / width), amounts: amounts.to_vec() }
}

/// A store in `out` that holds these nodes in [`ZONE`].
pub fn store_with(world: World, nodes: &[(MaterialId, Node)]) -> Scratch {
    let row = |(material, node): &(_, Node)| NodeRow {
        zone: ZONE,
        material: *material,
        area: node.area,
        data: blob::encode(node),
    };
    let scratch = Scratch::new();
    import(&WorldFolder::of(world), nodes.iter().map(row).collect(), 0, &scratch.path("out"), false, false).unwrap();
    scratch
}

pub fn load(scratch: &Scratch) -> Mine {
    Store::open(&scratch.path("out")).unwrap().into_mine().unwrap()
}

pub fn started(world: World, seed: u64) -> Mine {
    let mut mine = Mine::new(world, seed, ZoneMap::stand_in);
    mine.start_zones().unwrap();
    mine
}

pub fn at(material: MaterialId, x: u32, y: u32) -> Request {
    Request::new(ZONE, material, Tile::new(x, y))
}

pub fn scaled(modifier: f64, request: Request) -> Request {
    Request { modifier, ..request }
}

/// All that can be seen of a mine.
#[derive(Debug, PartialEq)]
pub struct State {
    clock: Seconds,
    nodes: Vec<(Option<i64>, Node, Seconds, Seconds)>,
    ledger: Vec<LedgerLine>,
    events: Vec<Event>,
}

pub fn state(mine: &Mine) -> State {
    assert!(mine.ledger().all(|line| line.balances()), "{:?}", mine.ledger().collect::<Vec<_>>());
    let describe = |(_, node): (_, &Deposit)| (node.id(), node.node().clone(), node.born(), node.touched());
    let grown = |(material, _): &(MaterialId, _)| *material != MaterialId::GRAVEL;
    State {
        clock: mine.clock(),
        nodes: mine.world().zones.iter().flat_map(|zone| mine.nodes(zone.id)).filter(grown).map(describe).collect(),
        ledger: mine.ledger().collect(),
        events: mine.history().from(0).copied().collect(),
    }
}

/// A number below `bound` that depends on the keys alone.
pub fn draw(keys: [u64; 2], bound: u64) -> u64 {
    xxhash_rust::xxh3::xxh3_64_with_seed(&keys[0].to_le_bytes(), keys[1]) % bound
}

/// Requests on random tiles of the boxes of random nodes, or anywhere if there are none.
pub fn aimed(mine: &Mine, seed: u64, count: u64) -> Vec<Request> {
    let zones = mine.world().zones.iter().map(|zone| zone.id);
    let mut boxes: Vec<_> =
        zones.flat_map(|zone| mine.nodes(zone).map(move |(m, node)| (zone, m, node.node().area))).collect();
    boxes.push((ZONE, CRUDE, Rect::new(0, 0, 200, 40)));
    let request = |index: u64| {
        let pick = |purpose: u64, bound: u32| draw([8 * index + purpose, seed], bound.into()) as u32;
        let (zone, material, area) = boxes[pick(0, boxes.len() as u32) as usize];
        let tile = Tile::new(area.x + pick(1, area.width), area.y + pick(2, area.height));
        let modifier = [0.0, 0.01, 0.1, 0.35, 1.0, 1.0, 2.5, 9.0][pick(3, 8) as usize];
        Request { zone, material, tile, modifier, enabler: pick(4, 4) > 0 }
    };
    (0..count).map(request).collect()
}

pub fn rich() -> Scratch {
    store_with(small_world(&[TITAN, CRUDE, FLUX], 2), &[(TITAN, node(0, 0, 1, &[2_000_000_000]))])
}

pub fn open(scratch: &Scratch) -> Writer {
    Writer::open(&scratch.path("out")).unwrap()
}

pub fn extracted(scratch: &Scratch) -> u64 {
    load(scratch).ledger().inspect(|line| assert!(line.balances())).map(|line| line.flows.extracted).sum()
}

/// One cycle, and then this many seconds.
pub fn commit_cycle(writer: &mut Writer, seconds: u64) {
    writer.extract(&[at(TITAN, 0, 0)]);
    writer.advance(Seconds(seconds)).unwrap();
    writer.commit().unwrap();
}
