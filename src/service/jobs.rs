//! Sweeps that run in the background, one at a time.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use rayon::ThreadPool;
use serde::Serialize;
use utoipa::ToSchema;

use super::problem::{Answer, Problem};
use super::workshop::{background_pool, lock};
use super::{App, ChooseBackend};
use crate::grow::{Bins, Layer};
use crate::sweep::report::LayerReport;
use crate::sweep::{LayerSweep, Options};
use crate::world::{World, ZoneId};
use crate::{Error, Result};

/// Jobs that may be queued or running.
const MAX_OPEN_JOBS: usize = 4;
/// Jobs that are remembered, those included.
const KEPT_JOBS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum JobState {
    Queued,
    Running,
    Done,
    Cancelled,
    Failed,
}

/// For each bin, the chance of ore on one of its tiles.
type Chance = Arc<(Bins, Vec<f32>)>;

/// A sweep of one zone and material.
#[derive(Clone, Serialize, ToSchema)]
pub(super) struct Job {
    id: u64,
    pub state: JobState,
    #[schema(value_type = u32)]
    zone: ZoneId,
    material: String,
    first_seed: u64,
    /// How many seeds it covers.
    seeds: u64,
    /// How many of them are done.
    done: u64,
    /// Why it failed.
    error: Option<String>,
    /// When it is done, the layer's part of `report.json`.
    #[schema(value_type = Option<Object>)]
    report: Option<LayerReport>,
    #[serde(skip)]
    pub chance: Option<Chance>,
}

impl Job {
    fn is_open(&self) -> bool {
        matches!(self.state, JobState::Queued | JobState::Running)
    }
}

pub(super) struct Jobs {
    all: Mutex<BTreeMap<u64, Job>>,
    /// One thread, which takes the jobs in turn.
    queue: ThreadPool,
    pool: ThreadPool,
    backend: ChooseBackend,
}

impl Jobs {
    pub fn new(backend: ChooseBackend) -> Result<Self> {
        let queue = rayon::ThreadPoolBuilder::new().num_threads(1).panic_handler(drop).build();
        let queue = queue.map_err(|cause| Error::invalid(format!("cannot start a thread: {cause}")))?;
        Ok(Self { all: Mutex::default(), queue, pool: background_pool()?, backend })
    }

    pub fn list(&self) -> Vec<Job> {
        lock(&self.all).values().cloned().collect()
    }

    pub fn get(&self, id: u64) -> Answer<Job> {
        self.change(id, |_| ())
    }

    pub fn cancel(&self, id: u64) -> Answer<Job> {
        self.change(id, |job| job.state = JobState::Cancelled)
    }

    /// Changes a job that is still open, and returns it as it is then.
    fn change(&self, id: u64, change: impl FnOnce(&mut Job)) -> Answer<Job> {
        let mut all = lock(&self.all);
        let job = all
            .get_mut(&id)
            .ok_or_else(|| Problem::not_found(format!("there is no sweep {id}; the latest {KEPT_JOBS} are kept")))?;
        if job.is_open() {
            change(job);
        }
        Ok(job.clone())
    }

    /// Queues a sweep of a world that has one zone with one layer.
    pub fn submit(app: &Arc<App>, world: World, seeds: Range<u64>) -> Answer<Job> {
        let mut all = lock(&app.jobs.all);
        if all.values().filter(|job| job.is_open()).count() >= MAX_OPEN_JOBS {
            return Err(Problem::too_many("sweeps"));
        }
        let id = all.keys().last().map_or(1, |last| last + 1);
        if let Some(oldest) =
            all.values().find(|job| !job.is_open()).filter(|_| all.len() >= KEPT_JOBS).map(|job| job.id)
        {
            all.remove(&oldest);
        }
        let (zone, (error, report, chance)) = (&world.zones[0], Default::default());
        let material = world.materials.name(zone.layers[0].material).to_owned();
        let (first_seed, state) = (seeds.start, JobState::Queued);
        let job = Job {
            id,
            state,
            zone: zone.id,
            material,
            first_seed,
            seeds: seeds.end - first_seed,
            done: 0,
            error,
            report,
            chance,
        };
        all.insert(id, job.clone());
        let shared = Arc::clone(app);
        app.jobs.queue.spawn_fifo(move || {
            // A thread of a pool that waits on another pool takes up more of its own work, which would run the jobs together.
            let result = std::thread::scope(|scope| {
                scope.spawn(|| shared.jobs.pool.install(|| sweep(&shared, id, &world, seeds))).join()
            });
            if let Err(error) = result.unwrap_or_else(|_| Err(Error::invalid("the sweep failed"))) {
                // A job that was cancelled is no longer open, and stays as it is.
                let _ = shared
                    .jobs
                    .change(id, |job| (job.state, job.error) = (JobState::Failed, Some(Problem::from(error).detail)));
            }
        });
        Ok(job)
    }
}

fn sweep(app: &App, id: u64, world: &World, seeds: Range<u64>) -> Result<()> {
    let advance = |step: u64| {
        let job = app.jobs.change(id, |job| (job.state, job.done) = (JobState::Running, job.done + step));
        if job.is_ok_and(|job| job.is_open()) && !app.stopping.is_cancelled() {
            Ok(())
        } else {
            Err(Error::Interrupted)
        }
    };
    advance(0)?;
    let (zone, mut backend) = (&world.zones[0], (app.jobs.backend)(world, seeds.end - seeds.start)?);
    let mut loaded = backend.load(Layer::of_zone(&app.workshop.map(zone)?, &world.materials)?)?;
    let mut sweep = LayerSweep::new(zone, &zone.layers[0], Options::default())?;
    sweep.extend(&mut backend, &mut loaded, 0, seeds, |_, step| advance(step))?;
    let (report, chance) =
        (sweep.report(zone, &zone.layers[0], &world.materials), Arc::new((sweep.maps.bins, sweep.chance())));
    app.jobs
        .change(id, |job| (job.state, job.report, job.chance) = (JobState::Done, Some(report), Some(chance)))
        .map(drop)
        .map_err(|_| Error::Interrupted)
}
