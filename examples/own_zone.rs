//! A game grows ore on its own ground, and mines it. This needs no Cargo feature.
//!
//!     cargo run --example own_zone

use orefield::mine::{Mine, Request, Seconds};
use orefield::world::{LayerSettings, Mask, Materials, TerrainKind, Tile, World, Zone, ZoneId, ZoneMap};

fn main() -> orefield::Result<()> {
    let (materials, atoll) = (Materials::of_the_game(), ZoneId(1));
    let titan = materials.find("titan")?.id;
    let mut zone = Zone::new(atoll, "Atoll", 512, 512, TerrainKind::Layers)?;
    zone.layers.push(LayerSettings { material: titan, max_nodes: 6, max_tiles: 400, total: 2_000_000, threshold: 0.5 });

    // Land between 120 and 220 tiles from the middle.
    let land = Mask::from_fn(512, 512, |Tile { x, y }| {
        (120..220).contains(&(x.abs_diff(256).pow(2) + y.abs_diff(256).pow(2)).isqrt())
    });
    let seed = 7;
    let mut mine =
        Mine::new(World::new(materials, vec![zone])?, seed, move |zone| ZoneMap::on_ground(zone, land.clone()));
    mine.subscribe(|event| println!("{}: {:?} in {}", event.time, event.kind, event.area));
    mine.start_zones()?;

    // One drill for six hours, a cycle every ten seconds, stepping to the nearest ore.
    let mut drill = Tile::new(256, 100);
    for _ in 0..6 * 360 {
        drill = mine.nearest_ore(atoll, Some(titan), drill).map_or(drill, |ore| ore.tile);
        mine.extract_one(&Request::new(atoll, titan, drill));
        mine.advance(Seconds(10))?;
    }
    for line in mine.ledger() {
        println!("{} units mined, {} in the ground", line.flows.extracted, line.in_ground);
    }
    Ok(())
}
