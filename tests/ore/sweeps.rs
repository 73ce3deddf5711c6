//! `sweep`, `merge`, `compare` and `bench`.

use std::process::{Child, Stdio};
use std::time::Duration;

use orefield::backend::Backend;
use orefield::grow::{Ending, Grower};
use orefield::store::SweepStore;
use orefield::sweep::{LayerSweep, Options};
use orefield::world::*;
use serde_json::{Value, json};

use crate::support::*;

/// Zone 5 has two bases and pockets along its south edge, and zone 6 is sometimes too small for its nodes.
fn eventful_world() -> Scratch {
    let scratch = Scratch::with_world();
    scratch.write("w/landmarks.csv", "zoneid,kind,x,y\n5,base,20.5,10.5\n5,base,30,100\n");
    scratch.write("w/passablemappoints.csv", "zoneid,x,y\n");
    scratch.write("w/mineralconfigs.csv", scratch.text("w/mineralconfigs.csv").replace("6,2,2,", "6,2,9,"));
    scratch.write_layers(5, 160, 120, |tile| u16::from(tile.y > 116 && (tile.y != 119 || tile.x % 2 == 0)));
    scratch
}

fn backends() -> Vec<&'static str> {
    #[cfg(feature = "gpu")]
    if has_adapter() {
        return vec!["cpu", "gpu"];
    }
    vec!["cpu"]
}

fn report(scratch: &Scratch, dir: &str) -> Value {
    serde_json::from_str(&scratch.text(&format!("{dir}/report.json"))).unwrap()
}

fn npy(scratch: &Scratch, name: &str) -> (Vec<u64>, Vec<f32>) {
    let file = npyz::NpyFile::new(std::fs::File::open(scratch.path(name)).unwrap()).unwrap();
    (file.shape().to_vec(), file.into_vec().unwrap())
}

#[test]
fn a_sweeps_tallies_are_those_of_the_same_seeds_through_generate() {
    let scratch = eventful_world();
    scratch.run("generate w --seeds 10..210 --no-heatmaps --out worlds").exits(1);
    let worlds: Vec<_> = (10..210_u64).map(|seed| (seed, scratch.nodes(&format!("worlds/seed-{seed}")))).collect();
    for backend in backends() {
        scratch.ok(&format!("sweep w --seeds 10..210 --top 3 --backend {backend} --out {backend}"));
        let (store, report) = (SweepStore::open(&scratch.path(backend)).unwrap(), report(&scratch, backend));
        let layers =
            store.world().zones.iter().flat_map(|zone| zone.layers.iter().map(move |settings| (zone, settings)));
        for ((zone, settings), found) in layers.zip(report["layers"].as_array().unwrap()) {
            let (mut covered, mut amounts) = (vec![0; zone.bounds().size()], vec![0; zone.bounds().size()]);
            let (mut totals, mut short, mut enclosed, mut richest) = (Vec::new(), Vec::new(), Vec::new(), 0);
            for (seed, nodes) in &worlds {
                let nodes: Vec<_> = nodes
                    .iter()
                    .filter(|(id, stored)| (*id, stored.material) == (zone.id, settings.material))
                    .collect();
                for (tile, amount) in nodes.iter().flat_map(|(_, stored)| stored.node.ore()) {
                    covered[(tile.y * zone.width + tile.x) as usize] += 1;
                    amounts[(tile.y * zone.width + tile.x) as usize] += u128::from(amount);
                    richest = richest.max(amount);
                }
                totals.push((nodes.iter().map(|(_, stored)| stored.node.total()).sum::<u64>(), *seed));
                short.extend((nodes.len() < settings.max_nodes as usize).then_some(*seed));
                enclosed
                    .extend(nodes.iter().filter(|(_, stored)| stored.short == Some(Ending::Enclosed)).map(|_| *seed));
            }
            let maps = store.layer(zone, settings).unwrap().maps;
            assert!(maps.covered == covered && maps.amount == amounts);
            let (shape, chance) =
                npy(&scratch, &format!("{backend}/{}.npy", found["maps"]["chance"].as_str().unwrap()));
            assert_eq!(shape, [zone.height, zone.width].map(u64::from));
            assert!(chance.iter().zip(&covered).all(|(&chance, &covered)| chance == (covered as f64 / 200.0) as f32));

            totals.sort_unstable();
            assert_eq!(found["total"], totals.iter().map(|(total, _)| total).sum::<u64>());
            assert_eq!(
                found["worst"],
                json!(
                    totals[..3]
                        .iter()
                        .map(|&(total, seed)| json!({ "seed": seed, "value": total as f64 }))
                        .collect::<Vec<_>>()
                )
            );
            let best: Vec<_> =
                totals.iter().rev().map(|(_, seed)| seed).filter(|seed| !short.contains(seed)).take(3).collect();
            let listed: Vec<_> = found["best"].as_array().unwrap().iter().map(|ranked| &ranked["seed"]).collect();
            assert_eq!((json!(listed), &found["richest_tile"]["max"]), (json!(best), &json!(richest)));
            assert_eq!(
                (&found["short"]["seeds"]["count"], &found["short"]["examples"]),
                (&json!(short.len()), &json!(short[..short.len().min(10)]))
            );
            assert_eq!(
                (&found["enclosed"]["nodes"]["count"], &found["enclosed"]["examples"][0]),
                (&json!(enclosed.len()), &json!(enclosed.first()))
            );
        }
        assert_eq!(report["layers"][0]["enclosed"]["places"][0]["y"], 119);
        assert!(report["layers"][1]["distance"]["min"].as_u64().unwrap() >= 100, "epriton keeps out");
        assert!((1..200).contains(&report["layers"][2]["short"]["seeds"]["count"].as_u64().unwrap()));
    }
}

#[test]
fn a_seed_whose_layer_is_short_is_never_among_the_best() {
    let scratch = eventful_world();
    let found =
        &scratch.ok("sweep w --seeds 0..200 --zone 6 --by richest --top 200 --no-maps --json").json()["layers"][0];
    let [best, worst] = ["best", "worst"].map(|list| found[list].as_array().unwrap().len() as u64);
    assert!(best < 200 && worst == 200 && best + found["short"]["seeds"]["count"].as_u64().unwrap() == 200);
}

#[test]
fn bins_hold_the_sums_of_their_tiles_even_past_32_and_44_bits() {
    let ground = Mask::from_fn(1030, 9, |tile| tile.x >= 1021);
    let layer = layer_on(Terrain::from_ground(ground).unwrap(), settings(1, 3, MAX_NODE_TOTAL, 0.5));
    let zone = Zone::new(ZoneId(9), "", 1030, 9, TerrainKind::Layers).unwrap();
    let (mut expected, mut grower) = (vec![0_u128; 258 * 3], Grower::default());
    for seed in 0..60_000 {
        grower.layer(&layer, seed)[0]
            .node
            .ore()
            .for_each(|(tile, amount)| expected[(tile.y / 4 * 258 + tile.x / 4) as usize] += u128::from(amount));
    }
    assert!(expected.iter().any(|&sum| sum > 1 << 44));
    let mut backends = vec![Backend::cpu()];
    #[cfg(feature = "gpu")]
    backends.extend(crate::gpu::shared_gpu().map(Backend::gpu));
    for mut backend in backends {
        let mut sweep = LayerSweep::new(&zone, layer.settings(), Options::default()).unwrap();
        let mut loaded = backend.load(vec![layer.clone()]).unwrap();
        sweep.extend(&mut backend, &mut loaded, 0, 0..60_000, |_, _| Ok(())).unwrap();
        assert!(sweep.maps.amount == expected);
    }
}

#[test]
fn the_report_is_the_same_bytes_on_any_backend_threads_and_shards() {
    let scratch = eventful_world();
    let sweep = |flags: &str| scratch.ok(&format!("sweep w --seeds 3..300 --by fairness --no-maps {flags}"));
    let expected = sweep("--threads 1 --json").out;
    assert_eq!(expected, scratch.text("out/report.json"));
    for backend in backends() {
        assert_eq!(sweep(&format!("--threads 3 --backend {backend} --out {backend} --json")).out, expected);
    }
    (0..3).for_each(|shard| drop(sweep(&format!("--shard {shard}/3 --out s{shard}"))));
    let sibling = "sweep w --seeds 3..300 --by fairness --no-maps --shard 1/3 --out s0";
    scratch.run(sibling).exits(2).says(&["seeds 3..102 of the same sweep", "--force"]);
    scratch.run("merge s2 s0 --out ends --no-maps").exits(1).says(&["no folder has seeds 102..201"]);
    scratch.run("merge s0 --out start --no-maps").exits(1).says(&["no folder has seeds 102..300"]);
    assert_eq!(scratch.ok("merge s1/sweep.db ends --out all --json").out, expected);
    assert!(scratch.path("all/report.html").exists());
}

#[test]
fn merge_refuses_overlaps_other_worlds_and_damage() {
    let scratch = eventful_world();
    let sweep = |flags: &str| scratch.ok(&format!("sweep w --no-maps --force {flags}"));
    sweep("--seeds 0..20 --out a");
    for (flags, cause) in [
        ("--seeds 15..30", "seeds 15..20 overlap"),
        ("--seeds 20..30 --set titan.minthreshold=0.4", "the settings of titan in zone 5"),
        ("--seeds 20..30 --set epriton.keepout=90", "the settings of epriton"),
        ("--seeds 20..30 --terrain flat", "the terrain in zone 5"),
        ("--seeds 20..30 --zone 5", "the choice of zones"),
        ("--seeds 20..30 --top 3", "--top"),
    ] {
        sweep(&format!("{flags} --out b"));
        scratch.run("merge a b").exits(2).says(&[cause]);
    }
    for (change, cause) in [
        ("UPDATE world SET generator = 0", "generator version"),
        ("UPDATE tallies SET seeds = '[]'", "damaged"),
        ("DELETE FROM tallies", "unfinished"),
    ] {
        sweep("--seeds 20..30 --out b");
        rusqlite::Connection::open(scratch.path("b/sweep.db")).unwrap().execute_batch(change).unwrap();
        scratch.run("merge a b").exits(2).says(&[cause]);
    }
    assert!(!scratch.path("out").exists());
}

/// Starts a sweep that would run for a long time, and waits until it has saved something.
fn start_and_wait_for_a_save(scratch: &Scratch, args: &str) -> Child {
    let mut child = scratch.command(args).stderr(Stdio::null()).spawn().unwrap();
    let has_saved = || {
        let db = rusqlite::Connection::open_with_flags(
            scratch.path("out/sweep-unfinished.db"),
            rusqlite::OpenFlags::SQLITE_OPEN_READ_ONLY,
        );
        db.and_then(|db| db.query_row("SELECT 1 FROM tallies", [], |_| Ok(()))).is_ok()
    };
    while !has_saved() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(5));
    }
    child
}

#[test]
fn a_killed_sweep_resumes_to_the_same_report_but_not_with_other_settings() {
    let scratch = eventful_world();
    let sweep = "sweep w --seeds 0..12000 --no-maps --threads 1";
    let mut child = start_and_wait_for_a_save(&scratch, sweep);
    scratch.run(sweep).exits(2).says(&["another command is writing"]);
    child.kill().unwrap();
    child.wait().unwrap();
    scratch.run("merge out --out merged").exits(2).says(&["unfinished"]);
    scratch.run(&format!("{sweep} --set crude.maxnodes=3")).exits(2).says(&[
        "unfinished sweep",
        "the settings of crude",
        "--force",
    ]);
    scratch.run("sweep w --seeds 5..9").exits(2).says(&["its seeds, 0..12000"]);
    let resumed = scratch.ok(&format!("{sweep} --json")).says(&["Resuming"]).out;
    assert_eq!(resumed, scratch.ok("sweep w --seeds 0..12000 --no-maps --out whole --json").out);
    assert_eq!(scratch.snapshot("out").len(), 3);
}

#[test]
#[cfg(unix)]
fn ctrl_c_saves_the_work_and_leaves_the_last_finished_sweep_whole() {
    let scratch = eventful_world();
    scratch.ok("sweep w --seeds 0..10 --top 1 --no-maps");
    let finished = scratch.text("out/report.json");
    let mut child = start_and_wait_for_a_save(&scratch, "sweep w --seeds 0..100000000000");
    assert!(
        std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
    assert_eq!(child.wait().unwrap().code(), Some(2));
    assert_eq!((scratch.text("out/report.json"), scratch.snapshot("out").len()), (finished, 4));
}

#[test]
fn a_longer_sweep_into_the_same_folder_grows_only_the_new_seeds() {
    let scratch = Scratch::with_world();
    scratch.ok("sweep w --seeds 40..100 --no-maps");
    let longer =
        scratch.ok("sweep w --seeds 0..200 --no-maps --json").says(&["30% of the work", "Grew 1,120 nodes"]).out;
    assert_eq!(longer, scratch.ok("sweep w --seeds 0..200 --no-maps --json --force").says(&["Grew 1,600 nodes"]).out);
}

#[test]
#[cfg(feature = "gpu")]
fn the_cpu_finishes_a_sweep_whose_gpu_is_lost() {
    if !has_adapter() {
        return;
    }
    let gpu = crate::gpu::own_gpu(orefield::gpu::Tuning { batch_nodes: 64, ..Default::default() });
    let layer = layer_on(Terrain::from_ground(crate::gpu::speckled(200, 10)).unwrap(), settings(4, 50, 99_999, 0.5));
    let zone = Zone::new(ZoneId(9), "", 200, 200, TerrainKind::Layers).unwrap();
    let [(lost, usage), (expected, _)] = [Backend::gpu_or_cpu(gpu.clone()), Backend::cpu()].map(|mut backend| {
        let mut sweep = LayerSweep::new(&zone, layer.settings(), Options::default()).unwrap();
        let mut loaded = backend.load(vec![layer.clone()]).unwrap();
        for seeds in [0..100, 0..300] {
            sweep.extend(&mut backend, &mut loaded, 0, seeds, |_, _| Ok(())).unwrap();
            gpu.destroy();
        }
        (sweep.report(&zone, layer.settings(), &Materials::of_the_game()), backend.usage().clone())
    });
    assert_eq!(lost, expected);
    assert_eq!((usage.gpu_nodes, usage.cpu_nodes, usage.gpu_failure.is_some()), (400, 800, true));
}

#[test]
fn fairness_and_distance_are_measured_from_the_nodes_starts() {
    let landmarks =
        [(0.5, 0.5), (30.5, 40.5), (3.5, 4.5)].map(|(x, y)| Landmark { kind: LandmarkKind::Base, x, y }).into();
    let zone = Zone { landmarks, ..Zone::new(ZoneId(9), "", 50, 50, TerrainKind::Layers).unwrap() };
    let layer = layer_on(
        Terrain::from_ground(Mask::from_fn(50, 50, |tile| tile == Tile::new(6, 8))).unwrap(),
        settings(1, 1, 10, 0.5),
    );
    // The one start is 10, 40 and 5 tiles from the three bases.
    for (by, value) in [("fairness", 35.0), ("distance", 5.0), ("tiles", 1.0)] {
        let mut sweep =
            LayerSweep::new(&zone, layer.settings(), Options { by: by.parse().unwrap(), ..Options::default() })
                .unwrap();
        let mut backend = Backend::cpu();
        let mut loaded = backend.load(vec![layer.clone()]).unwrap();
        sweep.extend(&mut backend, &mut loaded, 0, 7..9, |_, _| Ok(())).unwrap();
        let best = sweep.report(&zone, layer.settings(), &Materials::of_the_game()).best;
        assert_eq!(best.iter().map(|ranked| (ranked.seed, ranked.value)).collect::<Vec<_>>(), [(7, value), (8, value)]);
    }
}

#[test]
fn pages_stand_alone_put_findings_first_and_keep_names_as_text() {
    let scratch = eventful_world();
    scratch.write("w/zones.csv", scratch.text("w/zones.csv").replace("Beta", "<script>alert(1)</script>"));
    scratch.ok("sweep w --seeds 0..100");
    let page = scratch.text("out/report.html");
    assert!(
        ["Findings", "would hang", "trapped in pockets", "Overview", "data:image/", "<svg"]
            .map(|part| page.find(part).expect(part))
            .is_sorted()
    );
    assert!(!page.contains("<script") && page.contains("&lt;script&gt;") && !page.contains("http"));
}

#[test]
fn many_zones_get_an_index_and_a_page_each_and_empty_layers_draw_too() {
    let scratch = Scratch::new();
    let configs: String =
        (1..8).flat_map(|material| [1, 2].map(|zone| format!("{zone},{material},{},1,2,1\n", material % 2))).collect();
    scratch.write(
        "w/zones.csv",
        "id,name,width,height,terraformable,zonetype,terrain\n1,a,1,1,0,1,flat\n2,b,1100,3,0,1,flat\n",
    );
    scratch.write("w/mineralconfigs.csv", format!("{CONFIG_HEADER}{configs}"));
    scratch.ok("sweep w --seeds 0..1");
    assert!(
        scratch.text("out/report.html").contains("zone-2.html#zone-2-7")
            && scratch.text("out/zone-2.html").contains("id=\"zone-2-7\"")
    );
    assert_eq!(npy(&scratch, "out/maps/zone-2-1-titan-mean.npy").0, [1, 275]);
    scratch.ok("sweep w --seeds 0..1 --full --zone 2 --material titan");
    assert_eq!(npy(&scratch, "out/maps/zone-2-1-titan-mean.npy").0, [3, 1100]);
    scratch.ok("sweep w --seeds 0..1 --shard 0/2 --zone 1 --material titan");
    assert_eq!(report(&scratch, "out")["nodes"], 0);
}

#[test]
fn compare_shows_what_a_setting_does_and_where() {
    let scratch = Scratch::with_world();
    scratch.ok("sweep w --seeds 0..500 --no-maps --out before");
    scratch.ok("sweep w --seeds 0..900 --no-maps --out after --zone 5 --set titan.keepout=60");
    let result = scratch.ok("compare before after --json").json();
    let clear = |layer: usize| -> Vec<_> {
        result["layers"][layer]["figures"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|f| f["is_clear"] == true)
            .map(|f| f["name"].clone())
            .collect()
    };
    assert_eq!(result["layers"][0]["changes"], json!(["keepout 0 → 60"]));
    assert!(
        clear(0).contains(&json!("Tiles to a base or teleport"))
            && !clear(1).contains(&json!("Tiles to a base or teleport"))
    );
    assert_eq!(result["notes"][0], "Only the first sweep has crude in zone 6.");
    let (_, change) = npy(&scratch, "out/maps/zone-5-1-titan-difference.npy");
    assert!(change[15 * 160 + 25] < -0.005 && change.iter().sum::<f32>().abs() < 0.01);
    assert_eq!(scratch.text("out/compare.html").matches("data:image/").count(), 6);
    assert!(scratch.ok("compare before before").out.contains("identical in both: 3 of 3"));
}

#[test]
#[ignore = "needs the game's terrain"]
fn zone_70_without_its_passable_point_traps_nodes_in_pockets() {
    let scratch = Scratch::new();
    for (name, bytes) in scratch.snapshot(&shared("islands")) {
        scratch.write(&format!("w/{}", name.display()), bytes);
    }
    scratch.write("w/passablemappoints.csv", "zoneid,x,y\n");
    let found =
        scratch.ok("sweep w --seeds 0..20000 --zone 70 --material epriton --set epriton.keepout=0 --json").json();
    let enclosed = &found["layers"][0]["enclosed"];
    assert!((0.008..0.0115).contains(&enclosed["nodes"]["share"].as_f64().unwrap()), "{enclosed}");
    scratch.ok(&format!(
        "generate w --seed {} --zone 70 --material epriton --set epriton.keepout=0 --out one",
        enclosed["places"][0]["seed"]
    ));
    let place: Tile = serde_json::from_value(enclosed["places"][0].clone()).unwrap();
    assert!(
        scratch
            .nodes("one")
            .iter()
            .any(|(_, stored)| stored.short == Some(Ending::Enclosed) && stored.node.area.contains(place))
    );
}

#[test]
#[cfg(feature = "gpu")]
fn bench_measures_checks_and_remembers_the_sizes_given() {
    let scratch = Scratch::new();
    scratch.run("bench --fill-threads 64,7").exits(2).says(&["32 to 256"]);
    if !has_adapter() {
        return;
    }
    let result = scratch.ok("bench --for 0s --device 0 --walkers 50,60 --json").json();
    let runs = result["devices"][1]["measurements"].as_array().unwrap();
    assert_eq!(
        runs.iter().map(|run| run["stage"].as_str().unwrap()).collect::<Vec<_>>(),
        [["tuning"; 2].as_slice(), &["sweep"; 6], &["tiles"]].concat()
    );
    assert_eq!([0, 1].map(|run| runs[run]["tuning"]["walkers"].as_u64().unwrap()), [50, 60]);
    assert!(
        runs.iter().all(|run| run["checked_nodes"] == run["nodes"] && run["kernel_seconds"].as_f64().unwrap() > 0.0)
    );
    assert!(scratch.text("out/bench.svg").contains("rough terrain, 2,000 tiles a node"));
    let saved: Value = serde_json::from_str(&scratch.text("tuning.json")).unwrap();
    assert_eq!(saved["profiles"][0], result["devices"][1]["profile"]);
    let before = scratch.text("tuning.json");
    scratch.ok("bench --for 0s --device 0 --walkers 70").says(&["does not replace"]);
    assert_eq!(scratch.text("tuning.json"), before);
}

#[test]
fn a_sweep_of_format_1_still_merges_with_a_new_one() {
    let scratch = Scratch::new();
    scratch.write("old/sweep.db", std::fs::read(test_data("swept-1/sweep.db")).unwrap());
    scratch.write("w/zones.csv", "id,name,width,height,terraformable,zonetype,terrain\n1,Small,64,48,0,1,flat\n");
    scratch.write("w/mineralconfigs.csv", format!("{CONFIG_HEADER}1,1,2,40,90000,0.5\n"));
    let sweep = "sweep w --no-maps";
    scratch.ok(&format!("{sweep} --seeds 3..9 --out new"));
    scratch.ok(&format!("{sweep} --seeds 0..9 --out whole"));
    scratch.ok("merge old new --out merged");
    assert_eq!(scratch.text("merged/report.json"), scratch.text("whole/report.json"));
}
