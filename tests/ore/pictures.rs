//! Heatmaps.

use std::collections::HashSet;

use image::RgbImage;
use orefield::world::*;

use crate::support::*;

fn draw(scratch: &Scratch, flags: &str) -> RgbImage {
    scratch.ok(&format!("heatmap out --zone 5 {flags} --out map.png"));
    image::open(scratch.path("map.png")).unwrap().into_rgb8()
}

#[test]
fn a_bare_map_has_a_pixel_for_each_tile_and_ore_exactly_where_it_lies() {
    let scratch = Scratch::with_world();
    scratch.ok("generate w --no-heatmaps");
    std::fs::remove_dir_all(scratch.path("w")).unwrap();
    let titan: Vec<_> =
        scratch.nodes("out").into_iter().filter(|(_, stored)| stored.material == MaterialId(1)).collect();
    let ore: Vec<_> = titan.iter().flat_map(|(_, stored)| stored.node.ore()).collect();
    let picture = draw(&scratch, "--bare --material titan");
    assert_eq!(picture.dimensions(), (160, 120));
    let land = *picture
        .enumerate_pixels()
        .find(|&(x, y, _)| x >= 10 && ore.iter().all(|(tile, _)| *tile != Tile::new(x, y)))
        .unwrap()
        .2;
    let backdrop = [picture[(0, 0)], land];
    let marked: HashSet<_> = picture
        .enumerate_pixels()
        .filter(|(.., pixel)| !backdrop.contains(pixel))
        .map(|(x, y, _)| Tile::new(x, y))
        .collect();
    assert_eq!(marked, ore.iter().map(|&(tile, _)| tile).collect());
    let (richest, _) = ore.iter().max_by_key(|(_, amount)| amount).unwrap();
    assert_eq!(picture[(richest.x, richest.y)].0, [253, 231, 37], "the top of viridis");
}

#[test]
fn any_region_can_be_drawn_at_any_scale() {
    let scratch = Scratch::with_world();
    scratch.ok("generate w --no-heatmaps");
    assert_eq!(draw(&scratch, "--bare --region 5,7,30,20 --scale 4").dimensions(), (120, 80));
    assert_eq!(draw(&scratch, "--bare --region 150,100,99,4294967295").dimensions(), (10, 20));
    assert_eq!(draw(&scratch, "--bare --scale 0.25").dimensions(), (40, 30));
    for flags in ["--region 20,10,1,1", "--scale 0.001", "--region 0,0,160,1 --material epriton"] {
        assert!(draw(&scratch, flags).width() > 600);
    }
    for (flags, cause) in [
        ("--region 160,0,5,5", "outside zone 5"),
        ("--scale 0", "above 0"),
        ("--scale NaN", "above 0"),
        ("--scale 1000", "16384"),
    ] {
        scratch.run(&format!("heatmap out --zone 5 {flags}")).exits(2).says(&[cause]);
    }
    scratch.run("heatmap out --out both.png").exits(2).says(&["--zone"]);
}

#[test]
fn heatmap_draws_what_generate_drew_and_changes_nothing_in_the_store() {
    let scratch = Scratch::with_world();
    scratch.ok("generate w");
    let before = scratch.snapshot("out");
    assert_eq!(scratch.ok("heatmap out").out.lines().count(), 2);
    assert!(scratch.snapshot("out") == before);
    assert!(scratch.ok("heatmap out --material crude").out.contains("zone-6-crude.png"));
}
