//! `orefield serve`.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use orefield::backend::Backend;
use orefield::service::{Options, Service};
use orefield::store::Generation;

use crate::args::WorldArgs;
use crate::backend::BackendArgs;
use crate::ui::{self, Outcome};

/// Serve a store over HTTP, with a map viewer
#[derive(clap::Args)]
#[command(after_help = "The address is printed when the service is ready. /v1/openapi.json describes the API.")]
pub struct Args {
    /// A folder that `generate` or `import` wrote [default: a scratch copy of the built-in world, live]
    dir: Option<PathBuf>,
    /// Start the zones, run the clock and accept changes. Without this the store is only looked at
    #[arg(long)]
    live: bool,
    /// The address to listen on; any but loopback needs a token
    #[arg(long, default_value = "127.0.0.1:7878", value_name = "IP:PORT")]
    bind: SocketAddr,
    /// The bearer token that every request must carry. Prefer the variable: other users can see arguments
    #[arg(long, env = "OREFIELD_TOKEN", hide_env_values = true)]
    token: Option<String>,
    #[command(flatten)]
    backend: BackendArgs,
}

fn generate_built_in(out: &Path) -> orefield::Result<()> {
    let (source, stop) = (&WorldArgs::read(None)?, &AtomicBool::new(false));
    let generation =
        Generation { source, seeds: 0..1, out, folder_per_seed: false, heatmaps: false, force: false, stop };
    generation.run(&mut Backend::cpu(), drop, drop)
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let (store, scratch) = match args.dir {
        Some(dir) => (dir, None),
        None => {
            let scratch = tempfile::Builder::new().prefix("orefield-").tempdir()?;
            generate_built_in(scratch.path())?;
            (scratch.path().to_owned(), Some(scratch))
        }
    };
    let live = args.live || scratch.is_some();
    let backend = Box::new(move |world: &_, seeds| args.backend.open(world, seeds, false));
    let warn = Box::new(|message: &str| ui::note(format_args!("warning: {message}")));
    let service = Service::open(Options { store, live, bind: args.bind, token: args.token, backend, warn })?;
    let stopper = service.stopper();
    ui::on_stop(move || stopper.stop())?;
    ui::print(format_args!("http://{}/", service.address()))?;
    ui::note(match (&scratch, live) {
        (Some(_), _) => "Serving a scratch copy of the built-in world, live. Ctrl-C stops the service and discards it.",
        (None, true) => "Serving live: the zones have started and the clock runs. Ctrl-C saves and stops.",
        (None, false) => "Serving for looking only; --live would accept changes. Ctrl-C stops.",
    });
    service.run()?;
    Ok(Outcome::Clean)
}
