//! Grows a zone in memory and draws it. This needs the feature `render`.
//!
//!     cargo run --example heatmap -- daoden.png

use orefield::mine::Mine;
use orefield::render::heatmap::{self, Ore};
use orefield::render::{View, png};
use orefield::world::{World, ZoneMap};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("name the PNG file to write")?;
    let mut mine = Mine::new(World::built_in(), 7, ZoneMap::stand_in);
    mine.start_zones()?;

    let (world, zone) = (mine.world(), &mine.world().zones[0]);
    let ores = Ore::by_material(zone, mine.nodes(zone.id).map(|(material, deposit)| (material, deposit.node())));
    let picture = heatmap::draw(&mine.map(zone)?, &world.materials, &ores, &View::default(), "seed 7")?;
    Ok(std::fs::write(path, png::encode(&picture))?)
}
