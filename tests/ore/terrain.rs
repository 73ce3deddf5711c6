//! Masks, keep-outs and stand-in islands.

use std::collections::HashSet;

use orefield::world::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn zone(width: u32, height: u32) -> Zone {
    Zone::new(ZoneId(1), "", width, height, TerrainKind::Layers).unwrap()
}

fn columns(mask: &Mask) -> Vec<u32> {
    mask.tiles().map(|tile| tile.x).collect()
}

#[test]
fn plants_stop_ore_but_not_robots() {
    // Open, plant, open, protected, open, decor, open; the high byte of the first means nothing.
    let layers = TerrainLayers {
        altitude: vec![0; 7],
        blocks: vec![0x500, 2, 0, 0, 0, 4, 0],
        control: vec![1, 0, 0, 0x200, 0, 0, 0],
    };
    let passable_points = vec![Tile::new(99, 0), Tile::new(5, 0), Tile::new(1, 0), Tile::new(6, 0)];
    let terrain =
        Terrain::from_layers(&Zone { passable_points: passable_points.clone(), ..zone(7, 1) }, &layers).unwrap();
    assert_eq!((columns(&terrain.ground), columns(&terrain.starts)), (vec![0, 2, 4, 6], vec![0, 2, 4]));
    let terraformable =
        Terrain::from_layers(&Zone { passable_points, terraformable: true, ..zone(7, 1) }, &layers).unwrap();
    assert_eq!(columns(&terraformable.starts), [0, 2, 4, 6]);
}

#[test]
fn slopes_hold_ore_only_in_terraformable_zones_and_never_a_start() {
    // From level 0 to 2 the probes sum to 6, and from 2 to 5 to 9.
    let layers = TerrainLayers { altitude: vec![31, 2 << 5, 5 << 5], blocks: vec![0; 3], control: vec![0; 3] };
    assert_eq!(columns(&Terrain::from_layers(&zone(3, 1), &layers).unwrap().ground), [0, 2]);
    let terraformable = Terrain::from_layers(&Zone { terraformable: true, ..zone(3, 1) }, &layers).unwrap();
    assert_eq!((columns(&terraformable.ground), columns(&terraformable.starts)), (vec![0, 1, 2], vec![0, 2]));
}

#[test]
fn a_start_exactly_at_the_keep_out_distance_is_refused() {
    let zone = Zone { landmarks: vec![Landmark { kind: LandmarkKind::Base, x: 0.5, y: 0.5 }], ..zone(200, 200) };
    let starts = Terrain::from_ground(Mask::full(200, 200)).unwrap().starts_keeping_out(&zone, 100);
    assert_eq!(
        [(100, 0), (101, 0), (60, 80), (60, 81)].map(|(x, y)| starts.contains(Tile::new(x, y))),
        [false, true, false, true]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Default::default() })]

    #[test]
    fn keep_outs_are_circles(x in 0.0..200.0, y in 0.0..120.0, distance in 1..150_u32) {
        let zone = Zone { landmarks: vec![Landmark { kind: LandmarkKind::Teleport, x, y }], ..zone(130, 70) };
        let expected = Mask::from_fn(130, 70, |tile| (f64::from(tile.x) + 0.5 - x).hypot(f64::from(tile.y) + 0.5 - y) > distance.into());
        prop_assert_eq!(Terrain::from_ground(Mask::full(130, 70)).unwrap().starts_keeping_out(&zone, distance), expected);
    }

    #[test]
    fn a_region_is_what_a_flood_reaches(width in 1..200_u32, open in prop::collection::vec(prop::bool::weighted(0.7), 2400)) {
        let mask = Mask::from_fn(width, 12, |tile| open[(tile.y * width + tile.x) as usize]);
        let (mut reached, mut waiting) = (HashSet::new(), vec![Tile::new(width / 2, 6)]);
        while let Some(tile) = waiting.pop() {
            if mask.contains(tile) && reached.insert(tile) {
                waiting.extend([[0, 1], [1, 0], [0, -1], [-1, 0]].map(|step| tile.offset(step)));
            }
        }
        prop_assert_eq!(mask.region(Tile::new(width / 2, 6)).tiles().collect::<HashSet<_>>(), reached);
    }
}

#[test]
fn islands_have_coasts_cliffs_plants_landmarks_and_no_ground_out_of_reach() {
    for (id, width, height) in [(2, 2048, 2048), (3, 700, 400), (71, 256, 256), (9999, 512, 512)] {
        let ZoneMap { zone, terrain, .. } = ZoneMap::stand_in(&Zone { id: ZoneId(id), ..zone(width, height) }).unwrap();
        let cliffs = Mask::full(width, height).without(&terrain.sea).without(&terrain.plants).without(&terrain.ground);
        let [sea, plants, cliffs, ground] = [&terrain.sea, &terrain.plants, &cliffs, &terrain.ground]
            .map(|mask| mask.count() * 1000 / (width * height));
        assert!(
            sea > 150 && plants > 0 && cliffs > 0 && ground > 300,
            "zone {id}, in thousandths: {sea} {plants} {cliffs} {ground}"
        );
        assert_eq!(terrain.ground.region(terrain.ground.tiles().next().unwrap()), terrain.ground);
        assert!(
            [LandmarkKind::Base, LandmarkKind::Teleport]
                .iter()
                .all(|&kind| zone.landmarks.iter().any(|landmark| landmark.kind == kind))
        );
        assert!(
            zone.landmarks
                .iter()
                .all(|landmark| terrain.ground.contains(Tile::new(landmark.x as u32, landmark.y as u32)))
        );
    }
}

#[test]
fn an_island_of_any_small_size_has_its_zones_bounds() {
    for (width, height) in (1..14).flat_map(|width| [1, 2, 5, 9, 300].map(|height| (width, height))) {
        for (width, height) in [(width, height), (height, width)] {
            let zone = Zone::new(ZoneId(width), "", width, height, TerrainKind::Island).unwrap();
            assert_eq!(ZoneMap::stand_in(&zone).unwrap().terrain.ground.bounds(), zone.bounds());
        }
    }
}

#[test]
fn an_island_keeps_the_landmarks_that_its_world_lists_and_may_be_tiny() {
    let landmarks = vec![Landmark { kind: LandmarkKind::Base, x: 1.0, y: 1.0 }];
    for (width, height) in [(1, 1), (3, 200), (65, 2)] {
        assert_eq!(
            ZoneMap::stand_in(&Zone { landmarks: landmarks.clone(), ..zone(width, height) }).unwrap().zone.landmarks,
            landmarks
        );
    }
}
