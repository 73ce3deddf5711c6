//! The thread that owns the ore.
//!
//! It works in rounds: move the clock, mine all that is waiting, commit once, answer, and only then run the
//! queries. So no client ever sees anything that is not on disk.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use tokio::sync::{Semaphore, oneshot, watch};

use super::metrics::Metrics;
use super::problem::{Answer, Problem};
use crate::mine::{Mine, Outcome, Request, Seconds};
use crate::store::{Origin, Receipt, Store, Writer};
use crate::{Error, Result};

const QUEUE: usize = 2048;
/// A round ends once it has this many cycles, so that its answers are not held up.
const ROUND_CYCLES: usize = 50_000;
/// Queries that may wait at once. Each holds up the drills a little.
const MAX_QUERIES: usize = 512;
/// The time that a round gives to queries while drills are waiting.
const QUERY_TIME: Duration = Duration::from_millis(2);

pub(super) enum Ore {
    Live(Box<Writer>),
    Still(Box<Mine>),
}

impl Ore {
    pub fn open(store: &Path, live: bool) -> Result<(Origin, Self)> {
        if !live {
            let store = Store::open(store)?;
            return Ok((store.origin(), Self::Still(Box::new(store.into_mine()?))));
        }
        let mut writer = Writer::open(store)?;
        writer.prepare_terrain()?;
        writer.start_zones()?;
        writer.commit()?;
        Ok((writer.origin(), Self::Live(Box::new(writer))))
    }

    pub fn mine(&self) -> &Mine {
        match self {
            Self::Live(writer) => writer.mine(),
            Self::Still(mine) => mine,
        }
    }
}

/// A client's name for a request, with a hash of what it asks.
pub(super) struct Idempotency {
    pub key: String,
    pub fingerprint: u64,
}

struct Drilling {
    requests: Vec<Request>,
    idempotency: Option<Idempotency>,
    reply: oneshot::Sender<Answer<Vec<Outcome>>>,
}

type Query = Box<dyn FnOnce(&Mine) + Send>;

enum Work {
    Drill(Drilling),
    Query(Query),
    Finish,
}

pub(super) struct Engine {
    queue: SyncSender<Work>,
    queries: Semaphore,
    /// The number of the latest event that is on disk.
    pub latest_event: watch::Receiver<u64>,
    is_healthy: Arc<AtomicBool>,
}

pub(super) struct Running(JoinHandle<Result<()>>);

impl Running {
    /// Lets the thread do what is queued, and save.
    pub fn finish(self, engine: &Engine) -> Result<()> {
        // If the thread is gone, joining it says why.
        let _ = engine.queue.send(Work::Finish);
        self.0.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl Engine {
    pub fn start(ore: Ore, metrics: Arc<Metrics>, warn: Box<dyn Fn(&str) + Send>) -> Result<(Self, Running)> {
        let (queue, work) = mpsc::sync_channel(QUEUE);
        let (announce, latest_event) = watch::channel(ore.mine().history().latest());
        let is_healthy = Arc::new(AtomicBool::new(true));
        metrics.clock.set(ore.mine().clock().0 as i64);
        let worker = Worker {
            zero: (Instant::now(), ore.mine().clock()),
            ore,
            metrics,
            announce,
            warn,
            is_healthy: Arc::clone(&is_healthy),
        };
        let thread = std::thread::Builder::new().name("ore".into()).spawn(move || worker.run(&work));
        let thread = thread.map_err(|cause| Error::invalid(format!("cannot start a thread: {cause}")))?;
        Ok((Self { queue, queries: Semaphore::new(MAX_QUERIES), latest_event, is_healthy }, Running(thread)))
    }

    /// Whether the thread is there, and its last commit reached the disk.
    pub fn is_healthy(&self) -> bool {
        self.is_healthy.load(Ordering::Relaxed) && self.latest_event.has_changed().is_ok()
    }

    /// Mines the requests, and returns once the result is on disk.
    pub async fn extract(&self, requests: Vec<Request>, idempotency: Option<Idempotency>) -> Answer<Vec<Outcome>> {
        let (reply, answer) = oneshot::channel();
        self.send(Work::Drill(Drilling { requests, idempotency, reply }), answer).await?
    }

    /// Looks at the ore. `look` should copy what it needs and leave the work on it to the caller.
    pub async fn query<T: Send + 'static>(&self, look: impl FnOnce(&Mine) -> T + Send + 'static) -> Answer<T> {
        let _place = self.queries.try_acquire().map_err(|_| Problem::too_many("queries"))?;
        let (reply, answer) = oneshot::channel();
        self.send(Work::Query(Box::new(move |mine| drop((!reply.is_closed()).then(|| reply.send(look(mine)))))), answer)
            .await
    }

    async fn send<T>(&self, work: Work, answer: oneshot::Receiver<T>) -> Answer<T> {
        let stopped = || Problem::unavailable("the service is stopping");
        match self.queue.try_send(work) {
            Ok(()) => answer.await.map_err(|_| stopped()),
            Err(TrySendError::Full(_)) => Err(Problem::unavailable("the service is overloaded; try again shortly")),
            Err(TrySendError::Disconnected(_)) => Err(stopped()),
        }
    }
}

struct Worker {
    ore: Ore,
    /// A moment of real time, and the world time then.
    zero: (Instant, Seconds),
    metrics: Arc<Metrics>,
    announce: watch::Sender<u64>,
    warn: Box<dyn Fn(&str) + Send>,
    is_healthy: Arc<AtomicBool>,
}

impl Worker {
    fn run(mut self, work: &Receiver<Work>) -> Result<()> {
        let (mut drillings, mut queries, mut is_finishing) =
            (Vec::new(), std::collections::VecDeque::<Query>::new(), false);
        while !is_finishing {
            let to_next_second =
                Duration::from_secs(1) - Duration::from_nanos(self.zero.0.elapsed().subsec_nanos().into());
            let first = work.recv_timeout(if queries.is_empty() { to_next_second } else { Duration::ZERO });
            is_finishing = matches!(first, Err(RecvTimeoutError::Disconnected));
            let mut cycles = 0;
            for item in first.into_iter().chain(work.try_iter()).take(QUEUE) {
                match item {
                    Work::Drill(drilling) => {
                        cycles += drilling.requests.len();
                        drillings.push(drilling);
                    }
                    Work::Query(query) => queries.push_back(query),
                    Work::Finish => is_finishing = true,
                }
                if cycles >= ROUND_CYCLES {
                    break;
                }
            }
            self.mine(&mut drillings);
            let began = Instant::now();
            while let Some(query) = queries.pop_front() {
                query(self.ore.mine());
                if began.elapsed() > QUERY_TIME {
                    break;
                }
            }
        }
        match self.ore {
            Ore::Live(writer) => writer.close(),
            Ore::Still(_) => Ok(()),
        }
    }

    fn mine(&mut self, drillings: &mut Vec<Drilling>) {
        let Ore::Live(writer) = &mut self.ore else { return drillings.clear() };
        let behind = (self.zero.1.0 + self.zero.0.elapsed().as_secs()).saturating_sub(writer.mine().clock().0);
        if behind == 0 && drillings.is_empty() {
            return;
        }
        let ticked = if behind == 0 { Ok(()) } else { writer.advance(Seconds(behind).min(Seconds::DAY)).map(drop) };
        let mut mined = (0, 0);
        let answers: Vec<_> = drillings.iter_mut().map(|drilling| drill(writer, drilling, &mut mined)).collect();
        let began = Instant::now();
        let committed = writer.commit();
        self.metrics.commit_seconds.observe(began.elapsed().as_secs_f64());
        let fault = ticked.as_ref().and(committed.as_ref()).err();
        // A fault is told once, when it begins.
        if let (true, Some(fault)) = (self.is_healthy.swap(fault.is_none(), Ordering::Relaxed), fault) {
            (self.warn)(&format!("the world cannot go on: {fault}"));
        }
        if let Some(fault) = writer.take_failed_save() {
            self.metrics.failed_saves.inc();
            (self.warn)(&fault.to_string());
        }
        let committed = committed.map_err(Problem::from);
        if committed.is_ok() {
            self.metrics.cycles.inc_by(mined.0);
            self.metrics.units.inc_by(mined.1);
            self.metrics.clock.set(writer.mine().clock().0 as i64);
            self.announce
                .send_if_modified(|latest| std::mem::replace(latest, writer.mine().history().latest()) != *latest);
        } else {
            self.metrics.failed_commits.inc();
        }
        for (drilling, answer) in drillings.drain(..).zip(answers) {
            // A client that has gone learns the answer by retrying with its key.
            let _ = drilling.reply.send(committed.clone().and(answer));
        }
    }
}

/// `mined` counts the cycles and the units.
fn drill(writer: &mut Writer, drilling: &mut Drilling, mined: &mut (u64, u64)) -> Answer<Vec<Outcome>> {
    if let Some((receipt, asked)) =
        drilling.idempotency.as_ref().and_then(|asked| Some((writer.receipt(&asked.key)?, asked)))
    {
        let answer =
            (receipt.fingerprint == asked.fingerprint).then(|| postcard::from_bytes(&receipt.answer).ok()).flatten();
        return answer.ok_or_else(|| {
            Problem::new(StatusCode::UNPROCESSABLE_ENTITY, "this Idempotency-Key was used for a different request")
        });
    }
    let outcomes = writer.extract(&drilling.requests);
    *mined = (
        mined.0 + outcomes.len() as u64,
        mined.1 + outcomes.iter().map(|outcome| u64::from(outcome.amount)).sum::<u64>(),
    );
    if let Some(Idempotency { key, fingerprint }) = drilling.idempotency.take() {
        writer.keep_receipt(Receipt {
            key,
            fingerprint,
            answer: postcard::to_allocvec(&outcomes).expect("outcomes are plain numbers"),
        });
    }
    Ok(outcomes)
}
