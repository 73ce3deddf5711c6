//! The library's entry points, in memory.

use std::hint::black_box;

use orefield::backend::Backend;
use orefield::formats::world_folder::WorldFolder;
use orefield::grow::{Grower, Layer};
use orefield::logistics::packets::{Export, launch_all};
use orefield::logistics::waypoints::{self, Kind, Waypoints};
use orefield::logistics::{self, Mineral, Minerals, Point, RaceId, SystemId};
use orefield::mine::{Request, Seconds};
use orefield::store::{Store, Writer};
use orefield::sweep::{LayerSweep, Options};
use orefield::world::{Rect, Tile, ZoneId, ZoneMap};

use crate::Times;
use crate::inputs::{Folder, SIZES, scatter};

fn keep<T>(value: T) {
    black_box(value);
}

pub fn run() {
    let mut times = Times::default();
    for size in SIZES {
        let folder = Folder::new(size);
        folder.run("generate w --seed 90210 --no-heatmaps");
        folder.write_requests(size.items);
        growth(&mut times, &folder, size.items as u64 / 50);
        mining(&mut times, &folder);
        logistics(&mut times, size.items);
    }
    times.print(&["Call", "Small", "Usual", "Ten times"]);
}

fn growth(times: &mut Times, folder: &Folder, seeds: u64) {
    let source = WorldFolder::read(&folder.path("w")).unwrap();
    let (zone, materials) = (&source.world.zones[0], &source.world.materials);
    times.add("`WorldFolder::map`, a zone", |_| keep(source.map(zone).unwrap()));
    times.add("`ZoneMap::stand_in`, a zone", |_| keep(ZoneMap::stand_in(zone).unwrap()));
    let (map, mut backend) = (source.map(zone).unwrap(), Backend::cpu());
    times.add("`Layer::of_zone`", |_| keep(Layer::of_zone(&map, materials).unwrap()));
    let mut loaded = backend.load(Layer::of_zone(&map, materials).unwrap()).unwrap();
    times.add("`Grower::layer`, a new seed", |run| keep(Grower::default().layer(&loaded.layers()[0], run as u64)));
    times.add("`LayerSweep::extend`", |_| {
        let mut sweep = LayerSweep::new(zone, &zone.layers[0], Options::default()).unwrap();
        sweep.extend(&mut backend, &mut loaded, 0, 0..seeds, |_, _| Ok(())).unwrap();
    });
}

fn mining(times: &mut Times, folder: &Folder) {
    let load = || Store::open(&folder.path("out")).unwrap().into_mine().unwrap();
    times.add("`Store::into_mine`", |_| keep(load()));
    let (mut mine, zone) = (load(), ZoneId(1));
    let requests: Vec<Request> = orefield::formats::requests::open(&folder.path("requests.csv"), mine.world()).unwrap();
    let tiles: Vec<_> =
        (0..1000).map(|index| Tile::new(scatter(index, 512) as u32, scatter(!index, 512) as u32)).collect();
    times.add("`Mine::ore_at`, 1,000 times", |_| tiles.iter().for_each(|&tile| keep(mine.ore_at(zone, tile))));
    times.add("`Mine::nearest_ore`, 1,000 times", |_| {
        tiles.iter().for_each(|&tile| keep(mine.nearest_ore(zone, None, tile)))
    });
    times.add("`Mine::ore_in`, a whole zone", |_| keep(mine.ore_in(zone, Rect::new(0, 0, 2048, 2048))));
    times.add("`Mine::extract`", |_| keep(mine.extract(&requests)));
    mine.prepare_terrain().unwrap();
    times.add("`Mine::advance`, a week", |_| keep(mine.advance(Seconds(7 * 86_400)).unwrap()));
    let mut writer = Writer::open(&folder.path("out")).unwrap();
    times.add("`Writer::extract` of 100, and `commit`", |_| {
        keep(writer.extract(&requests[..100]));
        writer.commit().unwrap();
    });
}

fn logistics(times: &mut Times, count: usize) {
    let export = |index| {
        let stock = Minerals::of([(Mineral::Duranium, scatter(index, 9000).into()), (Mineral::Sorium, 77.into())]);
        Export { mass_drivers: 2.into(), elapsed: logistics::Seconds(432_000), stock, reserve: Minerals::ZERO }
    };
    let exports: Vec<_> = (0..count).map(export).collect();
    times.add("`packets::launch_all`", |_| keep(launch_all(&exports)));
    let request = |index: usize| {
        let [x, y] = [0, 1].map(|axis| scatter(2 * index + axis, 10_000_000_000) as f64);
        waypoints::Request::at(RaceId(2), SystemId(1 + index as i64 % 100), Kind::Poi, Point::new(x, y))
    };
    let requests: Vec<_> = (0..count).map(request).collect();
    times.add("`Waypoints::get_or_create_all`", |_| keep(Waypoints::default().get_or_create_all(&requests).unwrap()));
}
