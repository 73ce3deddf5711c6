//! The stress benchmark: times the CPU and each GPU, and checks every GPU result against the CPU.
//!
//! The CPU goes first, and its results are the reference. A GPU batch that the CPU had no time for is checked on a
//! sample of its seeds, and by its maps adding up to its nodes.

mod workload;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use serde::Serialize;

pub use workload::Case;
use workload::{NODES_PER_SEED, Outcome, Workload};

use crate::Result;
use crate::backend::{Backend, Loaded, Profile, Usage};
use crate::gpu::{Adapter, Gpu, Tuning};

/// Measuring takes at most about this long; the rest of a longer run is the soak.
const MEASURING: Duration = Duration::from_secs(60);
/// Runs grow fourfold from the first of these counts of seeds, at most to the second.
const SEEDS: [u64; 2] = [8, 1 << 21];
/// What is tried of each size that the user gives no values for, in the order of [`Sizes`].
const USUAL_SIZES: [&[u32]; 5] =
    [&[32, 128, 256], &[32, 128, 256], &[1 << 15, 1 << 16, 1 << 18], &[8, 32, 64], &[1 << 20, 1 << 23]];

/// Values to try for a [`Tuning`]'s `walk_threads`, `fill_threads`, `walkers`, `words_per_round` and `batch_nodes`.
/// All of them are tried; where a list is empty, usual values are, as far as time allows.
#[derive(Clone, Debug, Default)]
pub struct Sizes(pub [Vec<u32>; 5]);

fn with_size(mut tuning: Tuning, size: usize, value: u32) -> Tuning {
    *[
        &mut tuning.walk_threads,
        &mut tuning.fill_threads,
        &mut tuning.walkers,
        &mut tuning.words_per_round,
        &mut tuning.batch_nodes,
    ][size] = value;
    tuning
}

/// What a measurement was for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    /// Trying sizes.
    Tuning,
    /// A sweep with the best sizes.
    Sweep,
    /// Growing nodes and reading their tiles back.
    Tiles,
}

impl Stage {
    /// Its name in the table.
    pub fn name(self) -> &'static str {
        ["tuning", "sweep", "tiles"][self as usize]
    }
}

/// One timed run.
#[derive(Clone, Debug, Serialize)]
pub struct Measurement {
    /// What it was for.
    pub stage: Stage,
    /// Its ground and size of node.
    pub case: Case,
    /// The GPU's sizes.
    pub tuning: Option<Tuning>,
    /// The nodes grown.
    pub nodes: u64,
    /// From the call to the last tally on the host.
    pub seconds: f64,
    /// The part of that spent running shaders.
    pub kernel_seconds: f64,
    /// End to end.
    pub nodes_per_second: f64,
    /// End to end, in tiles with ore.
    pub tiles_per_second: f64,
    /// The device memory in use.
    pub device_bytes: u64,
    /// The share of the nodes that the CPU grew.
    pub cpu_share: f64,
    /// The nodes that were compared with the CPU's.
    pub checked_nodes: u64,
}

/// The long run at the end.
#[derive(Clone, Debug, Serialize)]
pub struct Soak {
    /// The batches run and checked, each with new seeds.
    pub batches: u64,
    /// Their nodes.
    pub nodes: u64,
    /// Their time.
    pub seconds: f64,
    /// The nodes a second of the slowest.
    pub slowest: f64,
    /// Those of the fastest.
    pub fastest: f64,
}

/// All that was measured on the CPU or on one adapter.
#[derive(Clone, Debug, Default, Serialize)]
pub struct DeviceResult {
    /// Its name.
    pub name: String,
    /// `cpu`, or the adapter's kind.
    pub kind: &'static str,
    /// The adapter's driver.
    pub driver: String,
    /// The time to open it, compile the shaders and run a first tiny batch.
    pub start_seconds: f64,
    /// The runs, in order.
    pub measurements: Vec<Measurement>,
    /// The soak, if there was time for one.
    pub soak: Option<Soak>,
    /// What `auto` should know about an adapter that passed.
    pub profile: Option<Profile>,
    /// What went wrong.
    pub failure: Option<String>,
}

/// A run of the benchmark.
pub struct Stress<'a> {
    /// About how long it takes.
    pub duration: Duration,
    /// The sizes to try.
    pub sizes: Sizes,
    /// When this is raised, the run ends soon with what it has.
    pub stop: &'a AtomicBool,
}

/// A backend with one workload loaded and warmed up.
struct Rig<'a> {
    workload: &'a Workload,
    gpu: Option<Gpu>,
    backend: Backend,
    loaded: Loaded,
}

impl<'a> Rig<'a> {
    fn new(workload: &'a Workload, gpu: Option<&Gpu>) -> Result<Self> {
        let mut backend = gpu.cloned().map_or_else(Backend::cpu, Backend::gpu);
        let mut loaded = backend.load(vec![workload.layer.clone()])?;
        workload.sweep(&mut backend, &mut loaded, 0..1, 1)?;
        Ok(Self { workload, gpu: gpu.cloned(), backend, loaded })
    }

    fn measurement(&self, stage: Stage, before: &Usage, seconds: f64, tiles: u64, checked_nodes: u64) -> Measurement {
        let after = self.backend.usage();
        let (cpu_nodes, gpu_nodes) = (after.cpu_nodes - before.cpu_nodes, after.gpu_nodes - before.gpu_nodes);
        let nodes = cpu_nodes + gpu_nodes;
        Measurement {
            stage,
            case: self.workload.case,
            tuning: self.gpu.as_ref().map(Gpu::tuning),
            nodes,
            seconds,
            kernel_seconds: after.kernel_seconds - before.kernel_seconds,
            nodes_per_second: nodes as f64 / seconds,
            tiles_per_second: tiles as f64 / seconds,
            device_bytes: after.device_bytes,
            cpu_share: cpu_nodes as f64 / nodes as f64,
            checked_nodes,
        }
    }
}

/// The state of a run.
struct Session<'a, F> {
    stress: &'a Stress<'a>,
    /// The CPU's results.
    references: HashMap<(bool, u32, Range<u64>), Outcome>,
    device: DeviceResult,
    measured: F,
}

impl Stress<'_> {
    /// Measures the CPU and then each adapter, and shows `measured` each device's name and result as it comes.
    /// A device's failure is part of its result.
    pub fn run(&self, adapters: &[Adapter], measured: impl FnMut(&str, &Measurement)) -> Result<Vec<DeviceResult>> {
        let began = Instant::now();
        let mut first_sizes = Tuning::default();
        for (size, values) in self.sizes.0.iter().enumerate() {
            values.iter().try_for_each(|&value| with_size(first_sizes, size, value).validate())?;
            first_sizes = values.first().map_or(first_sizes, |&value| with_size(first_sizes, size, value));
        }
        let workloads = Case::ALL.map(Workload::new).into_iter().collect::<Result<Vec<_>>>()?;
        let usual = workloads.iter().find(|workload| workload.case == Case::USUAL).expect("it is one of them");
        // An adapter gets twice the CPU's time, since it is tuned too.
        let share = self.duration.min(MEASURING) / (1 + 2 * adapters.len() as u32);
        let cpu = DeviceResult {
            name: format!("CPU, {} threads", rayon::current_num_threads()),
            kind: "cpu",
            ..Default::default()
        };
        let mut session = Session { stress: self, references: HashMap::new(), device: cpu, measured };
        session.all_cases(&workloads, None, share)?;
        let thread_rate = session.device.best(Stage::Sweep).map_or(0.0, |best| best.tiles_per_second)
            / rayon::current_num_threads() as f64;
        let (mut results, mut tuned) = (vec![std::mem::take(&mut session.device)], Vec::new());
        for adapter in adapters {
            session.device = DeviceResult {
                name: adapter.label(),
                kind: adapter.kind(),
                driver: adapter.driver(),
                ..Default::default()
            };
            match session.adapter(adapter, first_sizes, &workloads, usual, share, thread_rate) {
                Ok(gpu) => tuned.push((results.len(), gpu)),
                Err(error) => session.device.failure = Some(error.to_string()),
            }
            results.push(std::mem::take(&mut session.device));
        }
        // A software adapter is only worth soaking where there is no other.
        if tuned.iter().any(|(_, gpu)| gpu.adapter().is_hardware()) {
            tuned.retain(|(_, gpu)| gpu.adapter().is_hardware());
        }
        let soaked: Vec<_> = if adapters.is_empty() {
            vec![(0, None)]
        } else {
            tuned.iter().map(|(place, gpu)| (*place, Some(gpu))).collect()
        };
        let each = self.duration.saturating_sub(began.elapsed()) / soaked.len().max(1) as u32;
        for (place, gpu) in soaked {
            std::mem::swap(&mut session.device, &mut results[place]);
            if let Err(error) = session.soak(usual, gpu, each) {
                (session.device.failure, session.device.profile) = (Some(error.to_string()), None);
            }
            std::mem::swap(&mut session.device, &mut results[place]);
        }
        Ok(results)
    }
}

impl DeviceResult {
    /// The stage's fastest run of the usual case.
    fn best(&self, stage: Stage) -> Option<&Measurement> {
        self.measurements
            .iter()
            .filter(|m| m.stage == stage && m.case == Case::USUAL)
            .max_by(|a, b| a.nodes_per_second.total_cmp(&b.nodes_per_second))
    }
}

impl<F: FnMut(&str, &Measurement)> Session<'_, F> {
    fn has_time(&self, until: Instant, for_seconds: f64) -> bool {
        !self.stress.stop.load(Ordering::Relaxed)
            && until.saturating_duration_since(Instant::now()).as_secs_f64() > for_seconds
    }

    fn sweep(&mut self, rig: &mut Rig, stage: Stage, seeds: Range<u64>) -> Result<Measurement> {
        let (workload, before) = (rig.workload, rig.backend.usage().clone());
        let key = (workload.case.rough, workload.case.tiles, seeds.clone());
        let is_reference = rig.gpu.is_none() && seeds.start == 0;
        let stride = if is_reference || self.references.contains_key(&key) {
            1
        } else {
            Workload::sampling_stride(seeds.end - seeds.start)
        };
        let outcome = workload.sweep(&mut rig.backend, &mut rig.loaded, seeds.clone(), stride)?;
        let measurement = rig.measurement(
            stage,
            &before,
            outcome.seconds,
            outcome.seen.tiles,
            if is_reference { 0 } else { outcome.seen.hashed_nodes },
        );
        if is_reference {
            self.references.insert(key, outcome);
        } else {
            workload.check(&outcome, seeds, self.references.get(&key))?;
        }
        (self.measured)(&self.device.name, &measurement);
        Ok(measurement)
    }

    /// Sweeps ever more seeds while there is time for the next run.
    fn growing(&mut self, rig: &mut Rig, stage: Stage, time: Duration) -> Result<Vec<Measurement>> {
        let (until, mut seeds, mut runs) = (Instant::now() + time, SEEDS[0], Vec::new());
        loop {
            let run = self.sweep(rig, stage, 0..seeds)?;
            let goes_on = seeds < SEEDS[1] && self.has_time(until, 4.0 * run.seconds);
            runs.push(run);
            seeds *= 4;
            if !goes_on {
                return Ok(runs);
            }
        }
    }

    fn all_cases(&mut self, workloads: &[Workload], gpu: Option<&Gpu>, time: Duration) -> Result<()> {
        for workload in workloads {
            let runs = self.growing(&mut Rig::new(workload, gpu)?, Stage::Sweep, time / workloads.len() as u32)?;
            self.device.measurements.extend(runs);
        }
        Ok(())
    }

    fn adapter(
        &mut self,
        adapter: &Adapter,
        sizes: Tuning,
        workloads: &[Workload],
        usual: &Workload,
        share: Duration,
        thread_rate: f64,
    ) -> Result<Gpu> {
        let began = Instant::now();
        let first = Rig::new(usual, Some(&Gpu::open(adapter, sizes)?))?;
        self.device.start_seconds = began.elapsed().as_secs_f64();
        let gpu = self.tune(first, share)?;
        self.all_cases(workloads, Some(&gpu), share)?;
        let sweep_rate = self.device.best(Stage::Sweep).map_or(0.0, |best| best.tiles_per_second);
        let generate_rate = self.tiles(&mut Rig::new(usual, Some(&gpu))?, sweep_rate * share.as_secs_f64() / 40.0)?;
        let start_seconds = self.device.start_seconds;
        self.device.profile = Some(Profile {
            adapter: adapter.label(),
            tuning: gpu.tuning(),
            start_seconds,
            sweep_rate,
            generate_rate,
            thread_rate,
        });
        Ok(gpu)
    }

    /// Varies one size at a time, and keeps a change that is clearly faster.
    fn tune(&mut self, mut first: Rig, time: Duration) -> Result<Gpu> {
        let (until, workload) = (Instant::now() + time, first.workload);
        let seeds = self
            .growing(&mut first, Stage::Tuning, time / 16)?
            .last()
            .map_or(SEEDS[0], |run| run.nodes / NODES_PER_SEED);
        let trial = |session: &mut Self, rig: &mut Rig| {
            // The first run sizes the buffers.
            session.sweep(rig, Stage::Tuning, 0..seeds)?;
            let run = session.sweep(rig, Stage::Tuning, 0..seeds)?;
            session.device.measurements.push(run.clone());
            Ok::<_, crate::Error>(run.seconds)
        };
        let mut best = (trial(self, &mut first)?, first.gpu.take().expect("only a GPU is tuned"));
        drop(first);
        for (size, given) in self.stress.sizes.0.iter().enumerate() {
            for &value in given.get(1..).unwrap_or(USUAL_SIZES[size]) {
                if !given.is_empty() || self.has_time(until, 2.0 * best.0) {
                    let gpu = Gpu::open(best.1.adapter(), with_size(best.1.tuning(), size, value))?;
                    let seconds = trial(self, &mut Rig::new(workload, Some(&gpu))?)?;
                    if seconds < 0.95 * best.0 {
                        best = (seconds, gpu);
                    }
                }
            }
        }
        Ok(best.1)
    }

    /// Grows about this many tiles, compares each with the CPU's, and returns the tiles a second.
    fn tiles(&mut self, rig: &mut Rig, tiles: f64) -> Result<f64> {
        let seeds = 0..(tiles as u64 / NODES_PER_SEED / u64::from(rig.workload.case.tiles)).clamp(SEEDS[0], 2048);
        let (before, began) = (rig.backend.usage().clone(), Instant::now());
        let grown = rig.backend.grow(&mut rig.loaded, seeds.clone())?;
        let seconds = began.elapsed().as_secs_f64();
        let mut cpu = Rig::new(rig.workload, None)?;
        if grown != cpu.backend.grow(&mut cpu.loaded, seeds.clone())? {
            return Err(rig.workload.difference(&seeds));
        }
        let nodes = || grown.iter().flatten().flatten();
        let run = rig.measurement(
            Stage::Tiles,
            &before,
            seconds,
            nodes().map(|grown| u64::from(grown.node.tiles())).sum(),
            nodes().count() as u64,
        );
        let rate = run.tiles_per_second;
        self.device.measurements.push(run);
        Ok(rate)
    }

    fn soak(&mut self, workload: &Workload, gpu: Option<&Gpu>, time: Duration) -> Result<()> {
        let (until, mut rig) = (Instant::now() + time, Rig::new(workload, gpu)?);
        // About a second's work a batch, so that a check comes often and Ctrl-C is heard.
        let seeds = self
            .device
            .best(Stage::Sweep)
            .map_or(0, |best| best.nodes_per_second as u64 / NODES_PER_SEED)
            .max(SEEDS[0]);
        let mut first = SEEDS[1];
        while self.has_time(until, 0.5) {
            let run = self.sweep(&mut rig, Stage::Sweep, first..first + seeds)?;
            let rate = run.nodes_per_second;
            let soak = self.device.soak.get_or_insert(Soak {
                batches: 0,
                nodes: 0,
                seconds: 0.0,
                slowest: rate,
                fastest: rate,
            });
            (soak.batches, soak.nodes, soak.seconds) =
                (soak.batches + 1, soak.nodes + run.nodes, soak.seconds + run.seconds);
            (soak.slowest, soak.fastest, first) = (soak.slowest.min(rate), soak.fastest.max(rate), first + seeds);
        }
        Ok(())
    }
}
