//! Growth, terrain, pictures and whole commands, each beside its yardstick in one run.

mod support;

use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use orefield::backend::Backend;
use orefield::formats::layers;
use orefield::formats::world_folder::WorldFolder;
use orefield::grow::{Grower, Layer, Placer};
use orefield::render::heatmap::{self, Ore};
use orefield::render::{View, png};
use orefield::world::*;
use rayon::prelude::*;
use support::*;

fn islands() -> WorldFolder {
    WorldFolder::read(&shared("data/islands")).unwrap()
}

fn plain_on_zone_70() -> f64 {
    plain(&["grow", "500", "8", shared("data/islands/layers").to_str().unwrap(), "70", "512", "256", "128"])
}

/// Eight nodes of 500 tiles a layer, down to their tile arrays.
fn growth() {
    let source = islands();
    let zone = &source.world.zones[0];
    let flat = Zone { width: 2048, height: 2048, terrain: TerrainKind::Flat, ..zone.clone() };
    for (name, zone, yardstick) in
        [("flat", &flat, plain(&["grow", "500", "8"])), ("zone 70", zone, plain_on_zone_70())]
    {
        let titan = Layer::of_zone(&source.map(zone).unwrap(), &source.world.materials).unwrap().remove(0);
        let mut next = 0;
        let mut grow = || {
            next += 4096;
            let layer = |grower: &mut Grower, seed| {
                let mut placer = Placer::new(&titan);
                grower.top_up(&mut placer, seed, |grown| drop(black_box(grown.node.clone())));
                u64::from(placer.placed())
            };
            (next - 4096..next).into_par_iter().map_init(Grower::default, layer).sum()
        };
        let [one, two] = [1, 2].map(|threads| on_threads(threads, || rate(&mut grow)));
        report(
            &format!("growth, {name}: one core / plain"),
            &format!("{one:.0} and {yardstick:.0} nodes/s"),
            one / yardstick,
            ">= 200",
        );
        report(&format!("growth, {name}: two cores / one"), &format!("{two:.0} nodes/s"), two / one, ">= 1.8");
    }
}

/// Zone 70 repeated four times each way, with its sea turned into land so that the flood crosses the whole zone.
fn masks() {
    let (dir, source) = (tempfile::tempdir().unwrap(), islands());
    let zone = Zone { width: 2048, height: 2048, ..source.world.zones[0].clone() };
    let files = ["altitude", "blocks", "control"].map(|layer| {
        let name = format!("{layer}.0070.bin");
        let mut small = std::fs::read(shared("data/islands/layers").join(&name)).unwrap();
        small.iter_mut().step_by(2).filter(|_| layer == "blocks").for_each(|flags| *flags &= !8);
        std::fs::write(
            dir.path().join(&name),
            small.chunks(1024).flat_map(|row| row.repeat(4)).collect::<Vec<_>>().repeat(4),
        )
        .unwrap();
        dir.path().join(name)
    });
    let reading = rate(|| black_box(files.each_ref().map(|file| std::fs::read(file).unwrap())).len() as u64 / 3);
    let preparing = rate(|| {
        let terrain = Terrain::from_layers(&zone, &layers::read(dir.path(), &zone).unwrap()).unwrap();
        black_box(
            Layer::of_zone(&ZoneMap { zone: zone.clone(), terrain, gravel: None }, &source.world.materials).unwrap(),
        );
        1
    });
    report(
        "2048 x 2048 masks / reading the files",
        &format!("{:.1} and {:.1} ms", 1e3 / preparing, 1e3 / reading),
        reading / preparing,
        "<= 5",
    );
}

fn heatmaps() {
    let world = World::built_in();
    let (map, mut backend) = (ZoneMap::stand_in(&world.zones[0]).unwrap(), Backend::cpu());
    let mut loaded = backend.load(Layer::of_zone(&map, &world.materials).unwrap()).unwrap();
    let grown = backend.grow(&mut loaded, 0..1).unwrap().remove(0);
    let ores = map
        .zone
        .materials()
        .zip(&grown)
        .map(|(material, nodes)| Ore { material, nodes: nodes.iter().map(|grown| &grown.node).collect() });
    let ores: Vec<_> = ores.collect();
    let draw = || heatmap::draw(&map, &world.materials, &ores, &View::default(), "seed 0").unwrap();
    let picture = draw();
    let encoding = rate(|| {
        picture
            .write_with_encoder(PngEncoder::new_with_quality(
                black_box(Vec::new()),
                CompressionType::Fast,
                FilterType::default(),
            ))
            .unwrap();
        1
    });
    let drawing = on_threads(1, || rate(|| u64::from(!png::encode(&draw()).is_empty())));
    report(
        "heatmap on one core / encoding it",
        &format!("{:.1} and {:.1} ms", 1e3 / drawing, 1e3 / encoding),
        encoding / drawing,
        "<= 3",
    );
}

/// The seconds that the command takes as a whole process.
fn time(command: &str, world: Option<&Path>, flags: &str) -> f64 {
    let (dir, began) = (tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap(), Instant::now());
    let mut process = Command::new(env!("CARGO_BIN_EXE_orefield"));
    let output = process
        .arg(command)
        .args(world)
        .args(flags.split(' '))
        .arg("--out")
        .arg(dir.path().join("out"))
        .output()
        .unwrap();
    assert!(output.status.code().is_some_and(|code| code < 2), "{}", String::from_utf8_lossy(&output.stderr));
    began.elapsed().as_secs_f64()
}

fn commands() {
    let (islands, live) = (shared("data/islands"), shared("data/live-world"));
    let runs = [
        ("built-in world", None, "--backend cpu"),
        ("islands", Some(&islands), "--backend cpu"),
        ("live world", Some(&live), "--terrain island --backend cpu"),
        ("built-in world", None, "--seeds 0..1000 --no-heatmaps --backend cpu"),
        ("islands", Some(&islands), "--seeds 0..1000 --no-heatmaps --backend cpu"),
        ("islands", Some(&islands), "--seeds 0..1000 --no-heatmaps --backend gpu"),
        ("islands", Some(&islands), "--seeds 0..1000 --backend cpu"),
    ];
    for (name, world, flags) in runs {
        println!(
            "generate, {name:<16} {flags:<48} {:>7.2} s",
            time("generate", world.map(|path| path.as_path()), flags)
        );
    }
}

/// Zone 70's titan, as a whole process with its maps and pages.
fn sweeps() {
    let islands = shared("data/islands");
    let run = |seeds: u32, threads| {
        time(
            "sweep",
            Some(&islands),
            &format!("--zone 70 --material titan --backend cpu --seeds 0..{seeds} --threads {threads}"),
        )
    };
    let (yardstick, few, many, on_two) = (plain_on_zone_70(), run(20_000, 1), run(200_000, 1), run(200_000, 2));
    let nodes = 1.6e6 / many;
    report(
        "sweep, zone 70: one thread / plain",
        &format!("{nodes:.0} and {yardstick:.0} nodes/s"),
        nodes / yardstick,
        ">= 150",
    );
    report("sweep: 200,000 seeds / 20,000", &format!("{many:.2} and {few:.2} s"), many / few, "<= 10.5");
    report("sweep: two threads / one", &format!("{:.0} nodes/s", 1.6e6 / on_two), many / on_two, "none");
}

fn main() {
    let parts: [(&str, fn()); 5] =
        [("growth", growth), ("masks", masks), ("heatmaps", heatmaps), ("commands", commands), ("sweeps", sweeps)];
    parts.iter().filter(|(name, _)| is_chosen(name)).for_each(|(_, run)| run());
}
