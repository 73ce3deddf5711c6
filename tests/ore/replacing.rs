//! What commands replace, and what they leave alone.

use std::process::Stdio;

use crate::support::*;

#[test]
fn generate_replaces_its_own_output_and_drops_what_went_stale() {
    let scratch = Scratch::with_world();
    scratch.ok("generate w");
    scratch.write("out/heatmaps/notes.txt", "mine");
    scratch.ok("generate w --seed 1 --zone 6 --force");
    scratch.ok("generate w --seed 2 --zone 6");
    let names: Vec<_> = scratch.snapshot("out").into_keys().collect();
    assert_eq!(
        names,
        [".orefield.json", "heatmaps/notes.txt", "heatmaps/zone-6.png", "ore.db", "summary.csv"]
            .map(std::path::PathBuf::from)
    );
}

#[test]
fn edited_imported_and_foreign_files_need_force() {
    let edit_store = |scratch: &Scratch| {
        rusqlite::Connection::open(scratch.path("out/ore.db"))
            .unwrap()
            .execute_batch("DELETE FROM mineralnodes WHERE id = 1")
            .unwrap()
    };
    let import = |scratch: &Scratch| {
        scratch.ok("export out --out nodes.csv");
        scratch.run("import w nodes.csv --out out").exits(2);
        scratch.ok("import w nodes.csv --out out --force");
        scratch.run("import w nodes.csv --out out").exits(2);
    };
    let changes: [&dyn Fn(&Scratch); 6] = [
        &edit_store,
        &import,
        &|scratch| scratch.write("out/summary.csv", "my sums"),
        &|scratch| scratch.write("out/heatmaps/zone-5.png", "my drawing"),
        &|scratch| scratch.write("out/ore.db-wal", "changes that are not in the file yet"),
        &|scratch| std::fs::remove_file(scratch.path("out/.orefield.json")).unwrap(),
    ];
    for change in changes {
        let scratch = Scratch::with_world();
        scratch.ok("generate w");
        let fresh = scratch.snapshot("out");
        change(&scratch);
        let changed = scratch.snapshot("out");
        scratch.run("generate w").exits(2).says(&["--force"]);
        assert!(scratch.snapshot("out") == changed);
        scratch.ok("generate w --force");
        assert!(scratch.snapshot("out") == fresh);
    }
}

#[test]
fn one_edited_seed_stops_a_bulk_run_before_it_writes_anything() {
    let scratch = Scratch::with_world();
    scratch.write("out/seed-200/ore.db", "precious");
    scratch.run("generate w --seeds 0..300").exits(2).says(&["seed-200"]);
    assert_eq!(scratch.snapshot("out").len(), 1);
}

#[test]
fn init_heatmap_and_export_keep_what_a_person_wrote() {
    let scratch = Scratch::with_world();
    scratch.run("init w").exits(2).says(&["--force"]);
    scratch.ok("generate w --no-heatmaps");
    scratch.ok("heatmap out");
    scratch.ok("generate w --seed 1");
    scratch.ok("heatmap out --zone 5 --out map.png");
    scratch.ok("heatmap out --zone 6 --out map.png");
    let mut retouched = std::fs::read(scratch.path("map.png")).unwrap();
    retouched[100] ^= 1;
    scratch.write("map.png", retouched);
    scratch.run("heatmap out --zone 5 --out map.png").exits(2).says(&["map.png", "--force"]);
    scratch.run("export out --out w/zones.csv").exits(2).says(&["--force"]);
}

#[test]
fn a_killed_run_leaves_only_whole_folders_and_the_next_one_tidies_up() {
    let scratch = Scratch::with_world();
    let mut child =
        scratch.command("generate w --seeds 0..100000 --no-heatmaps").stderr(Stdio::null()).spawn().unwrap();
    while !scratch.path("out/.seed-200.partial").exists() && !scratch.path("out/seed-200").exists() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let names = || {
        std::fs::read_dir(scratch.path("out")).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap())
    };
    names()
        .filter(|name| name.starts_with("seed"))
        .for_each(|name| assert_eq!(scratch.nodes(&format!("out/{name}")).len(), 8));
    scratch.ok(&format!("generate w --seeds 0..{} --no-heatmaps", names().count() + 128));
    assert!(names().all(|name| name.starts_with("seed")));
}
