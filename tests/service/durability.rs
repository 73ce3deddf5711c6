//! Retries, crashes and stopping.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use serde_json::{Value, json};

use crate::api::{serve, with};
use crate::server::{Client, Server};
use crate::support::*;

fn extracted(server: &Server) -> u64 {
    let ledger = server.get("/v1/ledger");
    assert!(ledger.as_array().unwrap().iter().all(|line| line["balances"] == true));
    ledger.as_array().unwrap().iter().map(|line| line["extracted"].as_u64().unwrap()).sum()
}

#[test]
fn a_retry_gets_the_first_answer_and_mines_nothing_even_after_a_crash() {
    let (scratch, server) = serve("--live");
    // This empties the tile, so a second cycle would get nothing.
    let cycle = with(server.cycle(5, "titan"), json!({ "modifier": 1000 }));
    let send = |server: &Server, body: &Value| {
        server.try_send("POST /v1/zones/5/extract", &[("idempotency-key", "k")], &body.to_string()).unwrap()
    };
    let first = send(&server, &cycle).json(200);
    assert_eq!(send(&server, &cycle).json(200), first);
    send(&server, &with(cycle.clone(), json!({ "modifier": 2 }))).refuses(422, "different request");
    scratch.run("serve out --live --bind 127.0.0.1:0").exits(2);
    drop(server);
    let server = Server::start(scratch.command("serve out --live"));
    assert_eq!(send(&server, &cycle).json(200), first);
    assert!(first["amount"] == extracted(&server) && first["amount"] != 0);
}

/// Every request takes one more unit than the last, so that neither a lost nor a repeated one can hide in the sum.
fn drill(client: &Client, cycle: &Value, number: u64) -> Option<u64> {
    let body = with(cycle.clone(), json!({ "modifier": (number % 97 + 1) as f64 / 1500.0 + 1e-9 })).to_string();
    let reply = client.try_send("POST /v1/zones/6/extract", &[("idempotency-key", &number.to_string())], &body).ok()?;
    assert_eq!(reply.json(200)["amount"], number % 97 + 1);
    Some(number % 97 + 1)
}

/// Drills on eight connections until `end` has ended the service. Returns the units that were acknowledged, and the
/// requests that got no answer.
fn drill_until_the_end(
    server: Server,
    cycle: &Value,
    next: &AtomicU64,
    answers: u64,
    end: impl FnOnce(Server),
) -> (u64, Vec<u64>) {
    let (client, acknowledged, first) = (server.client.clone(), AtomicU64::new(0), next.load(Ordering::Relaxed));
    let unanswered = std::thread::scope(|scope| {
        let work = || loop {
            let number = next.fetch_add(1, Ordering::Relaxed);
            let Some(amount) = drill(&client, cycle, number) else { return number };
            acknowledged.fetch_add(amount, Ordering::Relaxed);
        };
        let drills = [(); 8].map(|()| scope.spawn(work));
        while next.load(Ordering::Relaxed) < first + 8 + answers && !drills[0].is_finished() {
            std::thread::sleep(Duration::from_micros(200));
        }
        end(server);
        drills.map(|drill| drill.join().unwrap())
    });
    (acknowledged.into_inner(), unanswered.into())
}

fn deep_crude() -> Scratch {
    let scratch = Scratch::with_world();
    scratch.ok("generate w --zone 6 --no-heatmaps --set crude.totalamountpernode=2000000000");
    scratch
}

#[test]
fn fifty_kills_under_load_lose_nothing_acknowledged_and_apply_no_retry_twice() {
    let (scratch, next, mut expected) = (deep_crude(), AtomicU64::new(0), 0);
    let mut server = Server::start(scratch.command("serve out --live"));
    let cycle = server.cycle(6, "crude");
    for round in 0..50 {
        let (acknowledged, unanswered) = drill_until_the_end(server, &cycle, &next, round * 37 % 150, drop);
        server = Server::start(scratch.command("serve out --live"));
        assert!(extracted(&server) >= expected + acknowledged);
        expected +=
            acknowledged + unanswered.iter().map(|&number| drill(&server, &cycle, number).unwrap()).sum::<u64>();
        assert_eq!(extracted(&server), expected, "after kill {round}");
    }
}

#[test]
#[cfg(unix)]
fn sigterm_answers_what_it_has_mined_and_saves() {
    let scratch = deep_crude();
    let server = Server::start(scratch.command("serve out --live"));
    let (cycle, _reader) = (server.cycle(6, "crude"), server.events("", None));
    let (acknowledged, _) =
        drill_until_the_end(server, &cycle, &AtomicU64::new(0), 300, |server| assert_eq!(server.terminate(), Some(0)));
    let db = rusqlite::Connection::open(scratch.path("out/ore.db")).unwrap();
    assert_eq!(
        db.query_row("SELECT extracted FROM ledger", [], |row| row.get::<_, i64>(0)).unwrap(),
        acknowledged as i64
    );
    assert!(!scratch.path("out/ore.db-log").exists());
}
