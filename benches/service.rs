//! The service under `wrk`, on loopback and on the disk that holds `target/`. `-- soak` adds ten minutes of load.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/service/server.rs"]
mod server;
#[expect(dead_code, reason = "the other benchmarks use the rest")]
mod support;

use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use serde_json::{Value, json};
use server::Server;
use support::report;

const BATCH: usize = 100;

/// Requests a second and the 99th percentile of their latency. With a body they are POSTs, each with its own key.
fn wrk(server: &Server, dir: &Path, path: &str, body: Option<&Value>, seconds: u32) -> (f64, String) {
    let mut wrk = Command::new("wrk");
    wrk.args(["-t1", "-c256", "--latency", &format!("-d{seconds}s"), &format!("http://{}{path}", server.address)]);
    if let Some(body) = body {
        let run = std::time::UNIX_EPOCH.elapsed().unwrap().as_micros();
        let script = format!(
            "local text = wrk.format('POST', '{path}', {{['Host'] = 'localhost', ['Content-Type'] = 'application/json', ['Idempotency-Key'] = '{run}-@'}}, '{body}')
             local before, after = text:match('^(.-)@(.*)$')
             local count = 0
             request = function() count = count + 1 return before .. count .. after end"
        );
        std::fs::write(dir.join("script.lua"), script).unwrap();
        wrk.arg("-s").arg(dir.join("script.lua"));
    }
    let text = String::from_utf8(wrk.output().expect("wrk is installed").stdout).unwrap();
    assert!(!text.contains("Non-2xx") && !text.contains("Socket errors"), "{text}");
    let after = |label: &str| text.lines().find_map(|line| line.trim().strip_prefix(label)).unwrap().trim().to_owned();
    (after("Requests/sec:").parse().unwrap(), after("99%"))
}

fn fsync_milliseconds(dir: &Path) -> f64 {
    let (mut file, began) = (std::fs::File::create(dir.join("probe")).unwrap(), Instant::now());
    (0..200).for_each(|_| file.write_all(&[1; 4096]).and_then(|()| file.sync_data()).unwrap());
    began.elapsed().as_secs_f64() * 5.0
}

fn main() {
    let dir = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let orefield = |args: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_orefield"));
        command.args(args.split(' ')).current_dir(&dir);
        command
    };
    assert!(
        orefield("generate --no-heatmaps --set crude.totalamountpernode=2147483647").output().unwrap().status.success()
    );
    let (server, dir) = (Server::start(orefield("serve out --live")), dir.path());
    // One unit a cycle, so that the node outlasts the run and every cycle changes it.
    let mut cycle = server.cycle(2, "crude");
    cycle["modifier"] = json!(0.001);
    let single = |seconds| wrk(&server, dir, "/v1/zones/2/extract", Some(&cycle), seconds);
    let batched = |seconds| wrk(&server, dir, "/v1/zones/2/extract/batch", Some(&json!(vec![&cycle; BATCH])), seconds);

    println!("appending 4 KiB and syncing takes {:.2} ms", fsync_milliseconds(dir));
    let (health, one, many) = (wrk(&server, dir, "/v1/health", None, 5), single(5), batched(5));
    report(
        "single extractions / health",
        &format!("{:.0} and {:.0} a second; p99 {} and {}", one.0, health.0, one.1, health.1),
        one.0 / health.0,
        ">= 0.33",
    );
    let cycles = many.0 * BATCH as f64;
    report(
        &format!("cycles in batches of {BATCH} / single"),
        &format!("{cycles:.0} a second; p99 {}", many.1),
        cycles / one.0,
        ">= 20",
    );
    let job = server.send("POST /v1/sweeps", json!({ "zone": 2, "material": 1, "seeds": 1_000_000_000 })).json(202);
    let beside = single(5);
    report(
        "single extractions, with a sweep / without",
        &format!("{:.0} a second; p99 {}", beside.0, beside.1),
        beside.0 / one.0,
        "none",
    );
    server.send(&format!("DELETE /v1/sweeps/{}", job["id"]), Value::Null).json(200);

    for minute in (1..=10).filter(|_| std::env::args().any(|word| word == "soak")) {
        let (one, many) = (single(45), batched(15));
        let status = std::fs::read_to_string(format!("/proc/{}/status", server.child.id())).unwrap();
        let memory = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap().trim();
        println!(
            "minute {minute}: {memory}; {:.0} single a second, p99 {}; {:.0} batches, p99 {}",
            one.0, one.1, many.0, many.1
        );
    }
    assert!(server.get("/v1/ledger").as_array().unwrap().iter().all(|line| line["balances"] == true));
}
