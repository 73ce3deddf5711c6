//! The HTTP service and its map viewer.
//!
//! One thread owns the ore; requests queue for it, and all that are waiting share one commit. Pictures,
//! previews and sweeps run on threads of low priority, so that they never hold up a drill.

mod desk;
mod engine;
mod guard;
mod jobs;
mod listener;
mod metrics;
mod problem;
mod routes;
mod viewer;
mod workshop;

use std::net::{SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use crate::backend::Backend;
use crate::error::ensure;
use crate::store::Origin;
use crate::world::World;
use crate::{Error, Result};

const MAX_EVENT_READERS: usize = 64;

/// Gives the backend for sweeping a world over this many seeds.
pub type ChooseBackend = Box<dyn Fn(&World, u64) -> Result<Backend> + Send + Sync>;

/// What to serve, and to whom.
pub struct Options {
    /// The store's folder, or its `ore.db`.
    pub store: PathBuf,
    /// Whether to start the zones, run the clock and accept changes. Otherwise the store is never written to.
    pub live: bool,
    /// The address to listen on.
    pub bind: SocketAddr,
    /// What every request to the API must carry as its bearer token. Any address but loopback needs one.
    pub token: Option<String>,
    /// Where sweeps run.
    pub backend: ChooseBackend,
    /// Hears what the operator should know: layers that are short, and why the store cannot be written or saved.
    pub warn: Box<dyn Fn(&str) + Send>,
}

/// What every route can reach.
struct App {
    world: World,
    seed: u64,
    origin: Origin,
    live: bool,
    guard: guard::Guard,
    engine: engine::Engine,
    workshop: workshop::Workshop,
    jobs: jobs::Jobs,
    desk: desk::Desk,
    metrics: Arc<metrics::Metrics>,
    event_readers: Arc<Semaphore>,
    stopping: CancellationToken,
}

/// A service that has its store and its address, and is ready to run.
pub struct Service {
    app: Arc<App>,
    listener: TcpListener,
    address: SocketAddr,
    engine: engine::Running,
}

/// Ends a running service from any thread.
#[derive(Clone)]
pub struct Stopper(CancellationToken);

impl Stopper {
    /// Makes [`Service::run`] finish the requests under way, save, and return.
    pub fn stop(&self) {
        self.0.cancel();
    }
}

impl Service {
    /// Takes the address and opens the store. If it is live, the zones start now.
    pub fn open(options: Options) -> Result<Self> {
        let Options { store, live, bind, token, backend, warn } = options;
        ensure!(
            token.is_some() || bind.ip().is_loopback(),
            "{bind} can be reached from other machines, and where ore lies is a game's secret: set a token (OREFIELD_TOKEN or --token)"
        );
        let guard = guard::Guard::new(token)?;
        // The address comes first: a service that cannot listen must not have started the zones.
        let listen = || TcpListener::bind(bind).and_then(|listener| Ok((listener.local_addr()?, listener)));
        let (address, listener) =
            listen().map_err(|cause| Error::invalid(format!("cannot listen on {bind}: {cause}")))?;
        let folder = if store.is_file() { store.parent().unwrap_or(Path::new(".")) } else { &store };
        let (desk, metrics) = (desk::Desk::open(folder, live)?, Arc::new(metrics::Metrics::new()));
        let (origin, ore) = engine::Ore::open(&store, live)?;
        let (world, seed, maps) = (ore.mine().world().clone(), ore.mine().seed(), ore.mine().map_source());
        ore.mine().short_layers().iter().for_each(|finding| warn(&finding.to_string()));
        let (engine, running) = engine::Engine::start(ore, Arc::clone(&metrics), warn)?;
        let (workshop, jobs, stopping) =
            (workshop::Workshop::new(maps)?, jobs::Jobs::new(backend)?, CancellationToken::new());
        let event_readers = Arc::new(Semaphore::new(MAX_EVENT_READERS));
        let app = Arc::new(App {
            world,
            seed,
            origin,
            live,
            guard,
            engine,
            workshop,
            jobs,
            desk,
            metrics,
            event_readers,
            stopping,
        });
        Ok(Self { app, listener, address, engine: running })
    }

    /// The address that it listens on.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// A handle that stops it.
    pub fn stopper(&self) -> Stopper {
        Stopper(self.app.stopping.clone())
    }

    /// Serves until it is stopped. It must not be called from within a tokio runtime.
    pub fn run(self) -> Result<()> {
        let failed = |cause| Error::invalid(format!("cannot serve on {}: {cause}", self.address));
        let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build().map_err(failed)?;
        let served = runtime.block_on(listener::serve(
            self.listener,
            routes::router(&self.app),
            &self.app.stopping,
            &self.app.metrics,
        ));
        drop(runtime);
        self.engine.finish(&self.app.engine).and(served.map_err(failed))
    }
}
