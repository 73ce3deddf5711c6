//! Mining beside `plain drain`: `cargo bench --bench mining [-- cycles|cores|command|commit]`.

#[allow(dead_code)]
mod support;

use std::fs::File;
use std::hint::black_box;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use orefield::mine::{Mine, Request};
use orefield::store::{Receipt, Store, Writer};
use orefield::world::*;
use support::{is_chosen, on_threads, plain, rate, report};
use xxhash_rust::xxh3::xxh3_64;

const TITAN: MaterialId = MaterialId(1);
const CRUDE: MaterialId = MaterialId(2);
const BATCH: usize = 1 << 16;

/// The yardstick's ore: four layers of eight nodes, on open ground.
fn four_layers(material: MaterialId, max_tiles: u32, order: LiquidOrder) -> Mine {
    let layers = vec![LayerSettings { material, max_nodes: 8, max_tiles, total: 125_000_000, threshold: 0.5 }];
    let zone =
        |id| Zone { layers: layers.clone(), ..Zone::new(ZoneId(id), "", 2048, 2048, TerrainKind::Flat).unwrap() };
    let mut world = World { materials: Materials::of_the_game(), zones: (0..4).map(zone).collect() };
    world.materials.liquid_order = order;
    let mut mine = Mine::new(world, 1, ZoneMap::stand_in);
    mine.start_zones().unwrap();
    mine
}

#[derive(Clone, Copy)]
enum Drills {
    /// One on each node.
    StayPut,
    /// Each request is from a random tile of those that had ore at first.
    Roam,
    /// Each request is from a random tile of the box.
    RoamBox,
}

/// Requests that take the nodes in turn, at most `cycles` for each, and no more than empty it.
fn requests(mine: &Mine, drills: Drills, cycles: u64) -> Vec<Request> {
    let mut nodes = Vec::new();
    for zone in &mine.world().zones {
        for (material, deposit) in mine.nodes(zone.id).filter(|(_, deposit)| deposit.id().is_some()) {
            let mut tiles: Vec<_> = deposit.node().ore().map(|(tile, _)| tile).collect();
            match drills {
                Drills::StayPut => tiles = vec![tiles[xxh3_64(&deposit.total().to_le_bytes()) as usize % tiles.len()]],
                Drills::Roam => {}
                Drills::RoamBox => tiles = deposit.node().area.tiles().collect(),
            }
            let cycle = mine.world().materials.get(material).unwrap().amount;
            nodes.push((zone.id, material, tiles, deposit.total().div_ceil(cycle.into()).min(cycles)));
        }
    }
    let mut requests = Vec::new();
    for turn in 0..nodes.iter().map(|node| node.3).max().unwrap() {
        for (zone, material, tiles, _) in nodes.iter().filter(|node| turn < node.3) {
            let tile = tiles[xxh3_64(&requests.len().to_le_bytes()) as usize % tiles.len()];
            requests.push(Request::new(*zone, *material, tile));
        }
    }
    requests
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Cycles a second on fresh nodes. If `empties`, no ore may be left.
fn cycles(threads: usize, mut mine: Mine, requests: &[Request], batch: usize, empties: bool) -> f64 {
    let seconds = on_threads(threads, || {
        let began = Instant::now();
        match batch {
            1 => requests.iter().for_each(|request| _ = black_box(mine.extract_one(request))),
            _ => requests.chunks(batch).for_each(|batch| drop(black_box(mine.extract(batch)))),
        }
        began.elapsed().as_secs_f64()
    });
    assert!(mine.ledger().all(|line| line.balances() && line.flows.extracted > 0 && (line.in_ground == 0) == empties));
    requests.len() as f64 / seconds
}

/// The medians of nine rounds. Cases take turns, so that a busy spell of the machine hits them alike.
fn medians<const N: usize>(round: impl Fn() -> [f64; N]) -> [f64; N] {
    let rounds = [(); 9].map(|()| round());
    std::array::from_fn(|case| median(rounds.iter().map(|round| round[case]).collect()))
}

fn millions(rate: f64) -> String {
    format!("{:.1} M cycles/s", rate / 1e6)
}

fn liquids(baseline: f64) {
    let fresh = || four_layers(CRUDE, 1257, LiquidOrder::Nearest);
    let cases = [
        ("stay put", Drills::StayPut, "100"),
        ("new tile", Drills::Roam, "20"),
        ("new tile of the box", Drills::RoamBox, "20"),
    ];
    for (name, drills, target) in cases {
        let requests = requests(&fresh(), drills, u64::MAX);
        if is_chosen("cycles") {
            for (how, batch) in [("batches", BATCH), ("one by one", 1)] {
                let rate = medians(|| [cycles(1, fresh(), &requests, batch, true)])[0];
                report(&format!("liquid, {name}, {how}"), &millions(rate), rate / baseline, target);
            }
        }
        if is_chosen("cores") {
            let [one, two] =
                medians(|| [1, 2].map(|threads| cycles(threads, fresh(), &requests, requests.len(), true)));
            report(&format!("two cores over one, {name}"), &millions(two), two / one, "1.7");
        }
    }
    if is_chosen("cycles") {
        let fresh = || four_layers(CRUDE, 1257, LiquidOrder::Farthest);
        let requests = requests(&fresh(), Drills::Roam, 10_000);
        let [rate] = medians(|| [cycles(1, fresh(), &requests, BATCH, false)]);
        report("liquid, farthest first, new tile", &millions(rate), rate / baseline, "none");
    }
}

fn solids() {
    let solid = |tiles| {
        let mine = four_layers(TITAN, tiles, LiquidOrder::Nearest);
        // A unit a cycle, so that no tile runs dry.
        let slow = |request| Request { modifier: 0.001, ..request };
        let requests: Vec<_> = requests(&mine, Drills::StayPut, 5000).into_iter().map(slow).collect();
        cycles(1, mine, &requests, BATCH, false)
    };
    let [small, large] = medians(|| [50, 12_000].map(solid));
    report(
        "solid, 12,000 tiles over 50",
        &format!("{} and {}", millions(large), millions(small)),
        large / small,
        "about 1",
    );
}

fn orefield(dir: &Path, args: &str) -> Duration {
    let mut command = Command::new(env!("CARGO_BIN_EXE_orefield"));
    let out = tempfile::tempfile_in(dir).unwrap();
    let began = Instant::now();
    assert!(
        command.args(args.split(' ')).current_dir(dir).stdout(out).stderr(Stdio::null()).status().unwrap().success()
    );
    began.elapsed()
}

/// Sixteen zones of eight crude nodes, which hold a little over ten million cycles.
fn generate(dir: &Path) {
    let rows = |row: fn(u32) -> String| (0..16).map(row).collect::<String>();
    let zones = "id,name,width,height,terraformable,zonetype,terrain\n";
    let configs = "zoneid,materialtype,maxnodes,maxtilespernode,totalamountpernode,minthreshold\n";
    std::fs::write(dir.join("zones.csv"), zones.to_owned() + &rows(|id| format!("{id},z,2048,2048,0,1,flat\n")))
        .unwrap();
    let row = |id| format!("{id},2,8,1257,125000000,0.5\n");
    std::fs::write(dir.join("mineralconfigs.csv"), configs.to_owned() + &rows(row)).unwrap();
    orefield(dir, "generate . --no-heatmaps --force");
}

fn command(dir: &Path, baseline: f64) {
    generate(dir);
    let requests = requests(&Store::open(&dir.join("out")).unwrap().into_mine().unwrap(), Drills::Roam, u64::MAX);
    let counts = [1_000_000, 10_000_000];
    for count in counts {
        let mut file = BufWriter::new(File::create(dir.join(format!("{count}.csv"))).unwrap());
        writeln!(file, "zone,material,x,y").unwrap();
        requests[..count].iter().for_each(|r| writeln!(file, "{},crude,{},{}", r.zone, r.tile.x, r.tile.y).unwrap());
        file.into_inner().unwrap().sync_all().unwrap();
    }
    drop(requests);
    let seconds = |count| {
        generate(dir);
        orefield(dir, &format!("extract out {count}.csv")).as_secs_f64()
    };
    let [million, ten_million] = medians(|| counts.map(seconds));
    report("`extract`, a million requests", &format!("{million:.3} s"), 1e6 / million / baseline, "10");
    report("ten million over a million, in time", &format!("{ten_million:.3} s"), ten_million / million, "at most 11");
}

fn commits(dir: &Path) {
    generate(dir);
    let mut file = File::create(dir.join("synced")).unwrap();
    file.write_all(&[0; 4096]).unwrap();
    let syncs = rate(|| {
        std::io::Seek::rewind(&mut file)
            .and_then(|()| file.write_all(&[1; 100]))
            .and_then(|()| file.sync_data())
            .unwrap();
        1
    });
    let mut writer = Writer::open(&dir.join("out")).unwrap();
    let requests = requests(writer.mine(), Drills::Roam, 1000);
    for (share, receipts) in [(1, false), (256, false), (256, true)] {
        let (mut batches, mut keys) = (requests.chunks_exact(share).cycle(), 0_u64..);
        let commits = rate(|| {
            for outcome in writer.extract(batches.next().unwrap()).iter().filter(|_| receipts) {
                let (key, answer) = (format!("{:036}", keys.next().unwrap()), serde_json::to_vec(outcome).unwrap());
                writer.keep_receipt(Receipt { key, fingerprint: 0, answer });
            }
            writer.commit().map(|()| 1).unwrap()
        });
        let detail = format!("{:.0} and {:.0} us", 1e6 / commits, 1e6 / syncs);
        let with = if receipts { " with receipts" } else { "" };
        report(&format!("a commit of {share}{with} over a sync"), &detail, syncs / commits, "none");
    }
}

fn main() {
    let baseline = plain(&["drain", "1257", "8"]);
    println!("plain drain 1257 8: {baseline} cycles/s");
    liquids(baseline);
    if is_chosen("cycles") {
        solids();
    }
    let dir = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    if is_chosen("command") {
        command(dir.path(), baseline);
    }
    if is_chosen("commit") {
        commits(dir.path());
    }
}
