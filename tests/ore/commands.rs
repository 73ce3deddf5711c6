//! `generate`, `init`, `check` and `nodes`.

use std::io::Read;

use orefield::world::*;
use xxhash_rust::xxh3::Xxh3Default;

use crate::support::*;

#[test]
fn seed_0_of_the_built_in_world_never_changes() {
    let scratch = Scratch::new();
    scratch.ok("generate --no-heatmaps");
    let mut hash = Xxh3Default::new();
    for (zone, stored) in scratch.nodes("out") {
        let Rect { x, y, width, height } = stored.node.area;
        [zone.0, stored.material.0.into(), x, y, width, height]
            .iter()
            .chain(&stored.node.amounts)
            .for_each(|value| hash.update(&value.to_le_bytes()));
    }
    assert_eq!(format!("{:016x}", hash.digest()), "95819ad34517d9cd");
}

#[test]
fn init_writes_the_built_in_world_and_it_checks_clean() {
    let scratch = Scratch::new();
    scratch.ok("init w");
    assert_eq!(
        orefield::formats::world_folder::WorldFolder::read(&scratch.path("w")).unwrap().world,
        World::built_in()
    );
    assert_eq!(scratch.ok("check w --json").json()["nodes"], 91);
}

#[test]
fn the_store_has_the_games_table_and_blobs() {
    let scratch = Scratch::with_world();
    let result = scratch.ok("generate w --json").json();
    let db = rusqlite::Connection::open(scratch.path("out/ore.db")).unwrap();
    let mut query =
        db.prepare("SELECT zoneid, materialtype, width * height, data FROM mineralnodes ORDER BY rowid").unwrap();
    let rows: Vec<(u32, u32, u32, Vec<u8>)> =
        query.query_map([], |row| row.try_into()).unwrap().map(Result::unwrap).collect();
    assert_eq!(
        rows.iter().map(|row| (row.0, row.1)).collect::<Vec<_>>(),
        [[(5, 1); 4].as_slice(), &[(5, 6); 2], &[(6, 2); 2]].concat()
    );
    let mut titan = 0;
    for (_, _, size, data) in &rows[..4] {
        let mut bytes = Vec::new();
        flate2::read::GzDecoder::new(data.as_slice()).read_to_end(&mut bytes).unwrap();
        let amounts: Vec<_> = bytes.chunks(4).map(|four| u32::from_le_bytes(four.try_into().unwrap())).collect();
        assert_eq!((amounts.len() as u32, amounts.iter().filter(|&&amount| amount > 0).count()), (*size, 100));
        titan += amounts.iter().sum::<u32>();
    }
    assert!(titan.abs_diff(4_000_000) < 60_000);
    assert_eq!(result["layers"][0]["total"], titan);
    assert!(scratch.text("out/summary.csv").contains(&format!("5,titan,4,4,400,{titan},0,0")));
}

#[test]
fn bulk_seeds_equal_single_ones_on_any_number_of_threads() {
    let scratch = Scratch::with_world();
    assert_eq!(scratch.ok("generate w --seeds 5..140 --no-heatmaps --threads 3 --json").json()["nodes"], 135 * 8);
    for seed in [5, 139] {
        scratch.ok(&format!("generate w --seed {seed} --no-heatmaps --threads 1 --out one"));
        assert_eq!(scratch.snapshot("one"), scratch.snapshot(&format!("out/seed-{seed}")));
    }
    assert_ne!(scratch.nodes("out/seed-5"), scratch.nodes("out/seed-6"));
    assert_eq!(std::fs::read_dir(scratch.path("out")).unwrap().count(), 135);
}

#[test]
fn changing_or_choosing_one_layer_leaves_the_others_as_they_were() {
    let scratch = Scratch::with_world();
    let of = |dir: &str, material| -> Vec<Node> {
        scratch
            .nodes(dir)
            .into_iter()
            .filter(|(_, stored)| stored.material == MaterialId(material))
            .map(|(_, stored)| stored.node)
            .collect()
    };
    scratch.ok("generate w --no-heatmaps --out all");
    scratch.ok("generate w --no-heatmaps --out more --set TITAN.maxnodes=6");
    scratch.ok("generate w --no-heatmaps --out some --zone 5 --material 6");
    assert_eq!((of("more", 1).len(), &of("more", 1)[..4]), (6, of("all", 1).as_slice()));
    assert_eq!((of("more", 6), of("some", 6), scratch.nodes("some").len()), (of("all", 6), of("all", 6), 2));
}

#[test]
fn a_short_layer_keeps_what_fits_and_is_named_with_its_reason() {
    let scratch = Scratch::with_world();
    scratch.run("generate w --set crude.maxnodes=100000").exits(1).says(&[
        "zone 6, crude",
        "of 100000 nodes",
        "spacing of 16 tiles",
    ]);
    assert!(scratch.nodes("out").len() > 10);
    scratch.run("generate w --set epriton.keepout=500").exits(1).says(&[
        "zone 5, epriton",
        "0 of 2",
        "keep-out of 500",
    ]);
    scratch.write_layers(6, 64, 64, |_| 1);
    scratch.run("generate w").exits(1).says(&["zone 6, crude", "no gentle, reachable ground"]);
}

#[test]
fn nodes_in_pockets_are_reported_and_marked() {
    let scratch = Scratch::with_world();
    scratch.write_layers(6, 64, 64, |tile| u16::from(tile.x % 4 == 0 || tile.y % 4 == 0));
    scratch.ok("generate w --zone 6").says(&["enclosed in a pocket, as in the game: 2"]);
    let listed = scratch.ok("nodes out --json").json();
    assert_eq!((listed[0]["short"].as_str(), listed[0]["tiles"].as_u64()), (Some("enclosed"), Some(9)));
}

#[test]
fn gravel_is_the_grey_of_its_picture_and_needs_no_world_folder_later() {
    let scratch = Scratch::with_world();
    scratch.write(
        "w/zones.csv",
        "id,name,width,height,terraformable,zonetype,enabled\n5,A,160,120,0,1,0\n6,School,64,64,0,3,NULL\n",
    );
    scratch.run("generate w").exits(2).says(&["mineral_gravel.0045.png"]);
    let picture = image::GrayImage::from_fn(64, 64, |x, y| {
        image::Luma([if y == 3 { [255, 128, 1, 0][x.min(3) as usize] } else { 0 }])
    });
    picture.save(scratch.path("w/layers/mineral_gravel.0045.png")).unwrap();
    scratch.ok("generate w").says(&["a training zone holds only gravel"]);
    std::fs::remove_dir_all(scratch.path("w")).unwrap();
    let nodes = scratch.nodes("out");
    assert_eq!(nodes.len(), 1);
    assert_eq!(
        nodes[0].1.node.ore().collect::<Vec<_>>(),
        [(0, 350_000), (1, 175_686), (2, 1372)].map(|(x, amount)| (Tile::new(x, 3), amount))
    );
}

#[test]
fn check_flags_thin_tiles_huge_nodes_and_short_layers() {
    let scratch = Scratch::with_world();
    scratch.ok("check w");
    let found =
        scratch.run("check w --set titan.totalamountpernode=149999 --set crude.maxtilespernode=15001").exits(1).out;
    for part in [
        "titan: an average tile holds 1499 units, less than one drill cycle of 1500",
        "stamp limit",
        "crude: the layer is short",
        "pockets",
    ] {
        assert!(found.contains(part), "{part} is not in {found}");
    }
    scratch.ok("check w --set titan.totalamountpernode=150000");
}

#[test]
fn nodes_prints_three_formats_and_names_stay_text() {
    let scratch = Scratch::with_world();
    scratch.write(
        "w/minerals.csv",
        "idx,name,amount,extractionType,enablereffectrequired\n1,=1+1,9,0,False\n2,crude,9,1,0\n6,epriton,9,1,0\n",
    );
    scratch.ok("generate w --no-heatmaps");
    assert_eq!(scratch.ok("nodes out").out.lines().count(), 9);
    assert!(scratch.ok("nodes out --format csv").out.lines().nth(1).unwrap().starts_with("5,'=1+1,1,"));
    assert!(scratch.text("out/summary.csv").contains("5,'=1+1,4"));
    assert_eq!(scratch.ok("nodes out --json --material crude").json().as_array().unwrap().len(), 2);
}

#[test]
fn the_stated_limits_are_within_reach() {
    let scratch = Scratch::new();
    let zones: String = (1..10_000).map(|id| format!("{id},z,8,8,0,1,flat\n")).collect();
    let configs: String = (1..10_000).map(|id| format!("{id},1,1,5,100,0.5\n")).collect();
    scratch.write(
        "w/zones.csv",
        format!("id,name,width,height,terraformable,zonetype,terrain\n0,big,8192,8192,0,1,flat\n{zones}"),
    );
    scratch.write("w/mineralconfigs.csv", format!("{CONFIG_HEADER}0,1,1,50000,2147483647,0.5\n{configs}"));
    assert_eq!(scratch.ok("generate w --no-heatmaps --json").json()["nodes"], 10_000);
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = Scratch::new().ok(&format!("completions {shell}")).out;
        assert!(["generate", "forecast", "no-heatmaps"].iter().all(|word| script.contains(word)), "{shell}");
    }
}

#[test]
fn a_world_built_in_code_is_sorted_and_checked() {
    let zone = |id, materials: &[u8]| {
        let layer = |&id| LayerSettings { material: MaterialId(id), ..settings(1, 9, 99, 0.5) };
        let zone = Zone::new(ZoneId(id), "", 9, 9, TerrainKind::Flat).unwrap();
        Zone { layers: materials.iter().map(layer).collect(), ..zone }
    };
    let world = |zones| World::new(Materials::of_the_game(), zones).map_err(|error| error.to_string());
    assert_eq!(world(vec![zone(8, &[2, 1]), zone(3, &[])]).unwrap().zones, [zone(3, &[]), zone(8, &[1, 2])]);
    assert_eq!(world(vec![zone(3, &[]), zone(3, &[])]).unwrap_err(), "zone 3 is listed twice");
    assert_eq!(world(vec![zone(3, &[1, 2, 1])]).unwrap_err(), "zone 3 has material 1 twice");
    assert!(world(vec![zone(3, &[99])]).unwrap_err().contains("unknown material 99"));
    assert!(ZoneMap::on_ground(&zone(3, &[]), Mask::full(9, 8)).is_err());
}
