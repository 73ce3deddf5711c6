//! Finds where titan lands most often, on a GPU if one is worth starting. This needs the feature `gpu`.
//!
//!     cargo run --release --example sweep

use orefield::backend::{Backend, Choice, Job};
use orefield::grow::Layer;
use orefield::sweep::{LayerSweep, Options};
use orefield::world::{Filter, World, ZoneId, ZoneMap};

const SEEDS: u64 = 20_000;

fn main() -> orefield::Result<()> {
    let world = World::built_in().select(&Filter { zones: vec![ZoneId(2)], materials: vec!["titan".into()] })?;
    let map = ZoneMap::stand_in(&world.zones[0])?;
    let mut backend = Backend::choose(Choice::Auto, None, Job::sweep(&world, SEEDS), &[])?;
    let mut loaded = backend.load(Layer::of_zone(&map, &world.materials)?)?;

    let mut sweep = LayerSweep::new(&map.zone, &map.zone.layers[0], Options::default())?;
    sweep.extend(&mut backend, &mut loaded, 0, 0..SEEDS, |_, _| Ok(()))?;

    if let Some((bin, chance)) = sweep.chance().into_iter().enumerate().max_by(|a, b| a.1.total_cmp(&b.1)) {
        println!("The tiles at {} hold titan in {:.2}% of worlds.", sweep.maps.bins.area(bin), 100.0 * chance);
    }
    println!("Grown on {}.", backend.usage());
    Ok(())
}
