//! The GPU against the CPU.

use std::sync::OnceLock;

use orefield::backend::{Backend, Choice, Job, Profile};
use orefield::gpu::{Adapter, Gpu, Tuning};
use orefield::grow::{Ending, Grown, Layer};
use orefield::world::*;

use crate::support::*;

pub fn shared_gpu() -> Option<Gpu> {
    static GPU: OnceLock<Gpu> = OnceLock::new();
    has_adapter().then(|| GPU.get_or_init(|| own_gpu(Tuning::default())).clone())
}

pub fn own_gpu(tuning: Tuning) -> Gpu {
    Gpu::open(&Adapter::find(None).unwrap(), tuning).unwrap()
}

fn on(ground: Mask, settings: LayerSettings) -> Layer {
    layer_on(Terrain::from_ground(ground).unwrap(), settings)
}

pub fn speckled(side: u32, blocked_percent: u64) -> Mask {
    Mask::from_fn(side, side, |tile| {
        xxhash_rust::xxh3::xxh3_64(&(tile.y * side + tile.x).to_le_bytes()) % 100 >= blocked_percent
    })
}

/// Returns the nodes, and how many of them the CPU had to grow.
fn assert_same(gpu: Gpu, layers: &[Layer], seeds: std::ops::Range<u64>) -> (Vec<Grown>, u64) {
    let [(expected, _), (grown, handed_over)] = [Backend::cpu(), Backend::gpu(gpu)].map(|mut backend| {
        let mut loaded = backend.load(layers.to_vec()).unwrap();
        (backend.grow(&mut loaded, seeds.clone()).unwrap(), backend.usage().cpu_nodes)
    });
    assert!(grown == expected, "the GPU and the CPU differ");
    (grown.concat().concat(), handed_over)
}

#[test]
fn the_gpu_grows_ordinary_and_extreme_settings_itself() {
    let Some(gpu) = shared_gpu() else { return };
    let cases = [
        (500, 125_000_000, 0.5),
        (1257, MAX_NODE_TOTAL, 0.0),
        (1, MAX_NODE_TOTAL, 1.0),
        (1, 2, 0.0),
        (16, 32, 0.3),
        (17, 1000, 1.0),
    ];
    let grounds = [Mask::full(700, 500), speckled(600, 12)];
    let layers: Vec<_> = grounds
        .iter()
        .flat_map(|ground| cases.map(|(tiles, total, t)| on(ground.clone(), settings(5, tiles, total, t))))
        .collect();
    let (nodes, handed_over) = assert_same(gpu, &layers, u64::from(u32::MAX) - 3..u64::from(u32::MAX) + 3);
    assert_eq!((nodes.len(), handed_over), (12 * 5 * 6, 0));
}

#[test]
fn pockets_run_all_their_stamps_on_the_gpu() {
    let Some(gpu) = shared_gpu() else { return };
    let pocket = |width, height| {
        Mask::from_fn(40, 30, |tile| Rect::new(9, 7, width, height).contains(Tile::new(tile.x % 20, tile.y % 15)))
    };
    let mut layers = [(1, 1), (2, 1), (3, 3), (10, 1), (9, 8)]
        .map(|(width, height)| on(pocket(width, height), settings(1, 314, 37_500_000, 0.0)));
    layers[0] = on(Mask::full(1, 1), settings(1, 314, MAX_NODE_TOTAL, 0.5));
    let (nodes, handed_over) = assert_same(gpu, &layers, 0..2);
    assert!(nodes.len() == 10 && nodes.iter().all(|grown| grown.ending == Ending::Enclosed));
    assert!(handed_over <= 1, "{handed_over} were handed over");
}

#[test]
fn corridors_edges_and_thin_zones_are_the_same() {
    let Some(gpu) = shared_gpu() else { return };
    let grounds = [
        Mask::from_fn(200, 9, |tile| tile.y % 4 == 0),
        Mask::from_fn(60, 60, |tile| tile.x == tile.y || tile.x + tile.y == 59),
        Mask::full(1, 300),
        Mask::full(64, 5),
        Mask::full(12, 12),
        speckled(90, 45),
    ];
    let (nodes, handed_over) = assert_same(gpu, &grounds.map(|ground| on(ground, settings(1, 50, 99_999, 0.5))), 0..8);
    assert_eq!((nodes.len(), handed_over), (48, 0));
}

#[test]
fn nodes_too_large_for_workgroup_memory_are_filled_in_bands() {
    let Some(gpu) = shared_gpu() else { return };
    let layers = [20_000, 50_000].map(|tiles| on(Mask::full(1500, 1100), settings(2, tiles, MAX_NODE_TOTAL, 0.0)));
    let (nodes, handed_over) = assert_same(gpu, &layers, 0..2);
    assert_eq!((nodes.len(), handed_over), (8, 0));
    assert!(
        nodes.iter().any(|grown| grown.node.tiles() == 20_000)
            && nodes.iter().any(|grown| grown.ending == Ending::StampLimit)
    );
}

#[test]
fn the_cpu_finishes_long_blobs_crowded_layers_and_many_nodes() {
    let Some(gpu) = shared_gpu() else { return };
    let long = on(Mask::full(3000, 1), settings(2, 200, 99_999, 0.5));
    let crowded = on(Mask::full(100, 100), settings(100, 30, 99_999, 0.5));
    let many = on(Mask::full(900, 900), settings(200, 30, 99_999, 0.5));
    let barren = on(Mask::empty(9, 9), settings(3, 30, 99_999, 0.5));
    let none = on(Mask::full(9, 9), settings(0, 30, 99_999, 0.5));
    for layer in [long, crowded, many] {
        assert!(assert_same(gpu.clone(), &[layer, barren.clone(), none.clone()], 0..3).1 > 0);
    }
}

#[test]
fn tuning_changes_no_result() {
    if has_adapter() {
        let tuning = Tuning { walk_threads: 32, fill_threads: 96, walkers: 7, words_per_round: 3, batch_nodes: 50 };
        assert_eq!(
            assert_same(own_gpu(tuning), &[on(speckled(400, 20), settings(4, 300, 5_000_000, 0.5))], 0..30).1,
            0
        );
    }
}

#[test]
fn a_lost_gpu_is_an_error_only_where_it_was_required() {
    if !has_adapter() {
        return;
    }
    let (gpu, layers) = (own_gpu(Tuning::default()), vec![on(Mask::full(300, 300), settings(4, 100, 99_999, 0.5))]);
    let mut backends = [Backend::gpu(gpu.clone()), Backend::gpu_or_cpu(gpu.clone()), Backend::cpu()];
    let mut loaded = backends.each_mut().map(|backend| backend.load(layers.clone()).unwrap());
    gpu.destroy();
    let [required, optional, cpu] = [0, 1, 2].map(|index| backends[index].grow(&mut loaded[index], 0..5));
    assert!(matches!(required, Err(orefield::Error::Gpu(_))));
    assert!(optional.unwrap() == cpu.unwrap());
    assert!(backends[1].usage().gpu_failure.is_some());
}

#[test]
fn auto_takes_a_gpu_only_where_it_saves_time_and_never_a_software_one() {
    let world = World::built_in();
    let profile = Profile {
        adapter: String::new(),
        tuning: Tuning::default(),
        start_seconds: 0.5,
        sweep_rate: 1e10,
        generate_rate: 2e8,
        thread_rate: 1e8,
    };
    assert!(profile.seconds_saved(Job::sweep(&world, 1_000_000), 16) > 0.0);
    assert!(profile.seconds_saved(Job::sweep(&world, 100), 16) < 0.0);
    assert!(profile.seconds_saved(Job::generate(&world, 1_000_000), 16) < 0.0);
    if has_adapter() {
        let known: Vec<_> = orefield::gpu::adapters()
            .iter()
            .map(|adapter| Profile { adapter: adapter.label(), ..profile.clone() })
            .collect();
        let backend = Backend::choose(Choice::Auto, None, Job::sweep(&world, 1 << 40), &known).unwrap();
        assert!(!backend.usage().software);
    }
}

#[test]
fn the_command_says_which_backend_it_used_and_what_to_install() {
    let scratch = Scratch::with_world();
    let output = scratch.command("generate w --backend gpu").env("WGPU_BACKEND", "noop").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("mesa-vulkan-drivers"));
    scratch.ok("generate w --out cpu").says(&["on the CPU"]);
    if has_adapter() {
        assert_eq!(scratch.ok("devices --json").json()[0]["device"], 0);
        scratch.ok("generate w --backend gpu --device 0 --out gpu").says(&["GPU", "% of the nodes to the CPU"]);
        assert_eq!(scratch.snapshot("cpu"), scratch.snapshot("gpu"));
        scratch.run("generate w --backend gpu --device no-such-card").exits(2).says(&["no adapter matches"]);
    }
}
