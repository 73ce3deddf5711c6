//! `orefield devices`.

use orefield::gpu::adapters;
use serde_json::json;

use crate::ui::{self, Outcome};

/// List the graphics adapters that --device can pick
#[derive(clap::Args)]
pub struct Args {
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let adapters = adapters();
    let listed = || adapters.iter().enumerate();
    if args.json {
        let describe = listed().map(|(device, a)| json!({ "device": device, "name": a.name(), "kind": a.kind(), "interface": a.interface(), "driver": a.driver() }));
        ui::print_json(&describe.collect::<Vec<_>>())?;
    } else {
        let rows = listed()
            .map(|(device, a)| vec![device.to_string(), a.name(), a.kind().into(), a.interface().into(), a.driver()]);
        ui::print_table(&["device", "name", "kind", "interface", "driver"], 5, rows)?;
    }
    if !adapters.iter().any(|adapter| adapter.is_hardware()) {
        ui::note("There is no hardware GPU with a Vulkan, Metal or DirectX 12 driver, so --backend auto uses the CPU.");
    }
    Ok(Outcome::Clean)
}
