//! The one scenario of packets and waypoints that the service holds.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::App;
use super::problem::Answer;
use super::workshop::lock;
use crate::Result;
use crate::formats::logistics::scenario;
use crate::logistics::{Run, Seconds};
use crate::store::logistics as store;

const FILE: &str = "served-logistics.db";
/// The scenario's log is cut to its latest events.
pub(super) const KEPT_EVENTS: usize = 10_000;

/// A service that only looks cannot play the example on, so it shows a moment with packets in flight.
const STILL_EXAMPLE_AT: Seconds = Seconds(11 * Seconds::DAY.0);

pub(super) struct Desk {
    path: PathBuf,
    current: Mutex<Arc<Run>>,
    /// Held while a change is worked out, so that changes follow one another.
    turn: Arc<tokio::sync::Semaphore>,
}

impl Desk {
    /// The scenario that was last served from this folder, or else the example.
    pub fn open(folder: &Path, live: bool) -> Result<Self> {
        let path = folder.join(FILE);
        // A crash during the first save leaves an empty file.
        let is_saved = path.metadata().is_ok_and(|file| file.len() > 0);
        let example = || {
            let mut run = scenario::parse(scenario::EXAMPLE, "the example")?;
            run.advance(if live { Seconds(0) } else { STILL_EXAMPLE_AT }).map(|()| run)
        };
        let run = if is_saved { store::load(&path)? } else { example()? };
        Ok(Self { path, current: Mutex::new(Arc::new(run)), turn: Arc::new(tokio::sync::Semaphore::new(1)) })
    }

    pub fn current(&self) -> Arc<Run> {
        Arc::clone(&lock(&self.current))
    }

    /// Changes a copy of the scenario, saves it, and only then puts it in the place of the present one.
    pub async fn change<T: Send + 'static>(
        app: &Arc<App>,
        change: impl FnOnce(&mut Run) -> Answer<T> + Send + 'static,
    ) -> Answer<T> {
        app.require_live()?;
        let (turn, shared) = (Arc::clone(&app.desk.turn).acquire_owned().await, Arc::clone(app));
        let task = move || {
            let (_turn, desk) = (turn, &shared.desk);
            let mut run = Run::clone(&desk.current());
            let answer = change(&mut run)?;
            run.log.drain(..run.log.len().saturating_sub(KEPT_EVENTS));
            store::save(&run, &desk.path)?;
            *lock(&desk.current) = Arc::new(run);
            Ok(answer)
        };
        app.workshop.run(task).await
    }
}
