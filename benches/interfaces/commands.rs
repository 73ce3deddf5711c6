//! Commands, as whole processes.

use crate::Times;
use crate::inputs::{Folder, SIZES, Size, scatter};

pub fn by_size() {
    let mut times = Times::default();
    for size in SIZES {
        let (folder, seeds) = (Folder::new(size), size.items / 50);
        folder.run("generate w --seed 90210 --no-heatmaps");
        folder.run("export out --out nodes.csv");
        folder.write_requests(size.items);
        folder.write_logistics(size.items);
        let sweep = "sweep w --zone 1 --material titan --seeds";
        // `#` stands for the run's number, so that no run finds the output of another.
        for (what, args) in [
            ("`init`", "init init#".into()),
            ("`check`", "check w".into()),
            ("`generate`", "generate w --seed 77# --out grown#".into()),
            ("`generate --no-heatmaps`", "generate w --seed 77# --no-heatmaps --out bare#".into()),
            ("`nodes`", "nodes out".into()),
            ("`heatmap`", "heatmap out --out drawn#".into()),
            ("`export --format sql`", "export out --format sql".into()),
            ("`import --no-heatmaps`", "import w nodes.csv --no-heatmaps --out imported#".into()),
            ("`sweep`, one layer", format!("{sweep} 0..{seeds} --out swept#")),
            ("`sweep --no-maps`", format!("{sweep} {seeds}..{} --no-maps --out later#", 2 * seeds)),
            ("`merge`", "merge swept0 later0 --out merged#".into()),
            ("`compare`", "compare swept0 later0 --out compared#".into()),
            ("`simulate --miners 50 --for 7d`", "simulate out --miners 50 --for 7d --out simulated#".into()),
            ("`extract`", "extract out requests.csv".into()),
            ("`ledger`", "ledger out".into()),
            ("`advance --by 2m`", "advance out --by 2m".into()),
            ("`advance --by 30d`", "advance out --by 30d".into()),
            ("`packets launch`", "packets launch colonies.jsonl".into()),
            ("`waypoints apply`", "waypoints apply waypoints.jsonl".into()),
            ("`logistics run --for 90d`", "logistics run scenario.toml --for 90d --out played#".into()),
            ("`logistics forecast`", "logistics forecast AuroraDB.db".to_owned()),
        ] {
            times.add(what, |run| folder.run(&args.replace('#', &run.to_string())));
        }
    }
    times.print(&["Command", "Small", "Usual", "Ten times"]);
}

/// One zone of 2048 x 2048 tiles, on one thread.
pub fn by_terrain() {
    let mut times = Times::default();
    for (blocked_percent, flags) in [(None, ""), (Some(30), ""), (None, " --set all.maxnodes=2000")] {
        let folder = Folder::new(Size { zones: 1, ..SIZES[1] });
        if let Some(percent) = blocked_percent {
            let blocks = (0..2048 * 2048).flat_map(|tile| [u8::from(scatter(tile, 100) < percent), 0]);
            std::fs::write(folder.path("w/layers/blocks.0001.bin"), blocks.collect::<Vec<_>>()).unwrap();
            std::fs::write(folder.path("w/layers/altitude.0001.bin"), vec![0; 2 * 2048 * 2048]).unwrap();
            folder.write_lines("w/passablemappoints.csv", "zoneid,x,y\n", 9, |step| format!("1,{},1000", 1000 + step));
        }
        let seeds = if flags.is_empty() { 20_000 } else { 100 };
        for (what, args) in [
            ("`generate --no-heatmaps`", "generate w --seed 31#".into()),
            ("`sweep --no-maps` of titan", format!("sweep w --material titan --seeds 500..{}", 500 + seeds)),
        ] {
            let quiet = if args.starts_with("sweep") { "--no-maps --out swept#" } else { "--no-heatmaps --out grown#" };
            let args = format!("{args} {quiet} --threads 1{flags}");
            times.add(what, |run| folder.run(&args.replace('#', &run.to_string())));
        }
    }
    times.print(&["One thread", "Zone 70, tiled", "30% obstacles", "Crowded"]);
}
