//! Where slow work is done: on threads of low priority, a bounded amount at a time.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::sync::{Semaphore, oneshot};

use super::problem::{Answer, Problem};
use crate::mine::MapSource;
use crate::world::{Zone, ZoneMap};
use crate::{Error, Result};

/// Pictures, previews and other slow requests that may be under way or waiting.
const MAX_TASKS: usize = 16;
/// Of those, the ones that run at once: a picture can take 100 MB.
const RUNNING_TASKS: usize = 4;
/// The zones whose terrain is kept.
const KEPT_MAPS: usize = 8;

/// A pool that only gets the time that the rest of the service leaves.
pub(super) fn background_pool() -> Result<ThreadPool> {
    // Where the system refuses, the work is done all the same.
    let lower = |_| drop(thread_priority::set_current_thread_priority(thread_priority::ThreadPriority::Min));
    // A task that panics drops its reply, and its request fails alone.
    let pool = ThreadPoolBuilder::new()
        .num_threads(rayon::current_num_threads())
        .start_handler(lower)
        .panic_handler(drop)
        .build();
    pool.map_err(|cause| Error::invalid(format!("cannot start threads: {cause}")))
}

/// No holder leaves what a lock guards half changed, so a panic spoils nothing.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) struct Workshop {
    source: MapSource,
    pool: ThreadPool,
    admitted: Semaphore,
    running: Arc<Semaphore>,
    maps: Mutex<VecDeque<Arc<ZoneMap>>>,
}

impl Workshop {
    pub fn new(source: MapSource) -> Result<Self> {
        let (admitted, running) = (Semaphore::new(MAX_TASKS), Arc::new(Semaphore::new(RUNNING_TASKS)));
        Ok(Self { source, pool: background_pool()?, admitted, running, maps: Mutex::default() })
    }

    pub async fn run<T: Send + 'static>(&self, task: impl FnOnce() -> Answer<T> + Send + 'static) -> Answer<T> {
        let _admitted =
            self.admitted.try_acquire().map_err(|_| Problem::too_many("pictures, previews and scenario changes"))?;
        // The task keeps its place even if its client leaves.
        let (running, (reply, answer)) = (Arc::clone(&self.running).acquire_owned().await, oneshot::channel());
        self.pool.spawn(move || drop((reply.send(task()), running)));
        answer.await.map_err(|_| Problem::new(axum::http::StatusCode::INTERNAL_SERVER_ERROR, "the task failed"))?
    }

    /// The stored terrain of a zone, under that zone's settings.
    pub fn map(&self, zone: &Zone) -> Result<ZoneMap> {
        let kept = lock(&self.maps).iter().find(|map| map.zone.id == zone.id).cloned();
        let map = match kept {
            Some(map) => map,
            None => {
                let map = Arc::new((self.source)(&Zone { has_gravel: false, ..zone.clone() })?);
                let mut maps = lock(&self.maps);
                maps.truncate(KEPT_MAPS - 1);
                maps.push_front(Arc::clone(&map));
                map
            }
        };
        Ok(ZoneMap { zone: zone.clone(), terrain: map.terrain.clone(), gravel: None })
    }
}
