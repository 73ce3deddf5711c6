//! Against figures measured on the game's own code.

use std::collections::HashMap;
use std::path::Path;

use orefield::formats::world_folder::WorldFolder;
use orefield::formats::{blob, layers};
use orefield::grow::{Ground, Grower, Placer};
use orefield::world::*;

use crate::support::*;

fn rows(name: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(test_data(name)).unwrap();
    text.lines().skip(1).map(|line| line.split(',').map(str::to_owned).collect()).collect()
}

fn zone_70(change: impl FnOnce(&mut Zone)) -> Terrain {
    let mut zone = WorldFolder::read(Path::new(&shared("islands"))).unwrap().world.zones.remove(0);
    change(&mut zone);
    Terrain::from_layers(&zone, &layers::read(Path::new(&shared("islands/layers")), &zone).unwrap()).unwrap()
}

fn assert_distributed_like_the_game(case: &str, terrain: Terrain, tiles: u32, total: u32) {
    let (layer, mut grower) = (layer_on(terrain, settings(8, tiles, total, 0.5)), Grower::default());
    let mut samples: HashMap<&str, Vec<f64>> = HashMap::new();
    for seed in 0..12_500 {
        let mut earlier: Vec<Rect> = Vec::new();
        grower.top_up(&mut Placer::new(&layer), seed, |grown| {
            let (node, area) = (&grown.node, grown.node.area);
            let mean = node.total() as f64 / f64::from(node.tiles());
            let poorest = node.amounts.iter().copied().filter(|&amount| amount > 0).min().unwrap();
            let gap = |a: std::ops::Range<u32>, b: std::ops::Range<u32>| {
                a.start.max(b.start).saturating_sub(a.end.min(b.end) - 1).pow(2)
            };
            let nearest =
                earlier.iter().map(|other| gap(area.columns(), other.columns()) + gap(area.rows(), other.rows())).min();
            let whole =
                [("x", area.x), ("y", area.y), ("width", area.width), ("height", area.height), ("tiles", node.tiles())];
            let whole = whole
                .into_iter()
                .chain(nearest.map(|gap| ("gap_squared", gap)))
                .map(|(name, value)| (name, f64::from(value)));
            let ratios = [
                ("total_ratio", node.total() as f64 / f64::from(total)),
                ("peak_ratio", f64::from(node.richest()) / mean),
                ("floor_ratio", f64::from(poorest) / mean),
            ];
            whole.chain(ratios).for_each(|(name, value)| samples.entry(name).or_default().push(value));
            earlier.push(area);
        });
    }
    assert_eq!(samples["x"].len(), 100_000);
    let expected: Vec<_> = rows("distributions.csv").into_iter().filter(|row| row[0] == case).collect();
    assert!(expected.len() > 200);
    for row in expected {
        let (values, limit, share) =
            (&samples[row[1].as_str()], row[2].parse::<f64>().unwrap(), row[3].parse::<f64>().unwrap());
        let ours = values.iter().filter(|&&value| value <= limit).count() as f64 / values.len() as f64;
        assert!((ours - share).abs() <= 0.02, "{row:?}: ours is {ours}");
    }
}

#[test]
fn nodes_on_open_ground_are_distributed_like_the_games() {
    for (case, tiles) in [("flat-500", 500), ("flat-1257", 1257)] {
        assert_distributed_like_the_game(
            case,
            Terrain::from_ground(Mask::full(2048, 2048)).unwrap(),
            tiles,
            125_000_000,
        );
    }
}

#[test]
#[ignore = "needs the game's terrain"]
fn nodes_on_zone_70_are_distributed_like_the_games() {
    assert_distributed_like_the_game("island-500", zone_70(|_| ()), 500, 125_000_000);
    assert_distributed_like_the_game(
        "island-terraformable-314",
        zone_70(|zone| zone.terraformable = true),
        314,
        37_500_000,
    );
}

#[test]
#[ignore = "needs the game's terrain"]
fn zone_70_has_the_games_masks() {
    let terrain = zone_70(|_| ());
    assert_eq!((terrain.ground.count(), terrain.starts.count()), (103_296, 102_224));
    let zone = Zone::new(ZoneId(70), "", 512, 512, TerrainKind::Layers).unwrap();
    let altitude = layers::read(Path::new(&shared("islands/layers")), &zone).unwrap().altitude;
    let unblocked = TerrainLayers { altitude, blocks: vec![0; 512 * 512], control: vec![0; 512 * 512] };
    assert_eq!(Terrain::from_layers(&zone, &unblocked).unwrap().ground.count(), 217_242, "gentle tiles");
}

#[test]
#[ignore = "needs the game's terrain"]
fn brushes_on_zone_70_are_the_games() {
    let (ground, expected) = (Ground::new(zone_70(|_| ()).ground), rows("brush-0070.csv"));
    assert_eq!(expected.len(), 200);
    for row in expected {
        let brush = ground.brush(Tile::new(row[0].parse().unwrap(), row[1].parse().unwrap()));
        assert_eq!(brush.offsets().iter().map(|[dx, dy]| format!("{dx}:{dy}")).collect::<Vec<_>>().join(" "), row[2]);
    }
}

#[test]
fn the_games_blobs_unpack_to_their_tiles_and_totals() {
    let expected = rows("mineralnodes-0070.csv");
    assert_eq!(expected.len(), 7);
    for row in expected {
        let area = row[2..6].join(",").parse().unwrap();
        let node = blob::decode(area, &const_hex::decode(&row[6]).unwrap()).unwrap();
        assert_eq!([node.tiles().to_string(), node.total().to_string()], row[7..]);
        assert_eq!(blob::decode(area, &blob::encode(&node)).unwrap(), node);
    }
}

#[test]
#[ignore = "needs the game's terrain"]
fn the_games_own_nodes_lie_on_our_ground() {
    let (scratch, ground) = (Scratch::new(), zone_70(|_| ()).ground);
    scratch.ok(&format!("import {} {} --out live", shared("islands"), test_data("mineralnodes-0070.csv")));
    let nodes = scratch.nodes("live");
    assert_eq!(nodes.len(), 7);
    assert!(nodes.iter().flat_map(|(_, stored)| stored.node.ore()).all(|(tile, _)| ground.contains(tile)));
}

#[test]
#[ignore = "needs the game's terrain"]
fn the_built_in_world_has_the_live_servers_materials_and_daodens_settings() {
    let (live, built_in) = (WorldFolder::read(Path::new(&shared("live-world"))).unwrap().world, World::built_in());
    assert_eq!(built_in.materials, live.materials);
    assert_eq!(built_in.zone(ZoneId(2)).unwrap().layers, live.zone(ZoneId(2)).unwrap().layers);
}

#[test]
#[ignore = "needs the game's terrain"]
#[cfg(feature = "gpu")]
fn both_backends_grow_the_same_real_and_live_worlds() {
    let scratch = Scratch::new();
    for (world, flags, nodes) in [("islands", "", 37), ("live-world", "--terrain island", 3570)] {
        for backend in ["cpu", "gpu"] {
            let result = scratch
                .ok(&format!(
                    "generate {} {flags} --backend {backend} --out {backend} --no-heatmaps --json",
                    shared(world)
                ))
                .json();
            assert_eq!((result["nodes"].as_u64(), result["backend"].as_str()), (Some(nodes), Some(backend)));
            assert!(result["usage"][format!("{backend}_nodes")].as_u64().unwrap() >= nodes * 99 / 100);
        }
        assert!(scratch.nodes("cpu") == scratch.nodes("gpu"));
    }
}
