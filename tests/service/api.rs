//! What the routes answer.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::server::Server;
use crate::support::*;

pub fn serve(flags: &str) -> (Scratch, Server) {
    let scratch = Scratch::with_world();
    scratch.write("w/mineralconfigs.csv", scratch.text("w/mineralconfigs.csv") + "6,16,1,10,1000,0.5\n");
    scratch.ok("generate w --no-heatmaps");
    let server = Server::start(scratch.command(&format!("serve out {flags}")));
    (scratch, server)
}

pub fn with(mut object: Value, more: Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

fn pick(list: &Value, keys: &[&str]) -> Vec<Vec<Value>> {
    list.as_array().unwrap().iter().map(|item| keys.iter().map(|&key| item[key].clone()).collect()).collect()
}

const NODE: [&str; 8] = ["material", "x", "y", "width", "height", "tiles", "total", "richest"];

#[test]
fn looking_shows_what_the_command_line_shows_and_changes_nothing() {
    let (scratch, server) = serve("");
    let before = scratch.snapshot("out");
    let listed = scratch.ok("nodes out --zone 5 --json").json();
    assert_eq!(pick(&server.get("/v1/zones/5/nodes"), &NODE), pick(&listed, &NODE));
    assert_eq!(
        pick(&server.get("/v1/zones"), &["id", "name", "width"]),
        [[json!(5), json!("Alpha"), json!(160)], [json!(6), json!("Beta"), json!(64)]]
    );

    let (ore, stored) = (server.get("/v1/zones/5/nearest?x=0&y=0&material=TITAN"), scratch.nodes("out"));
    let titan = stored[..4].iter().flat_map(|(_, stored)| stored.node.ore());
    let (tile, amount) = titan.min_by_key(|(tile, _)| (tile.x.pow(2) + tile.y.pow(2), tile.y)).unwrap();
    assert_eq!([&ore["x"], &ore["y"], &ore["amount"]], [tile.x, tile.y, amount]);
    assert_eq!(server.get(&format!("/v1/zones/5/tile?x={}&y={}&material=1", tile.x, tile.y))["ore"], json!([ore]));
    assert_eq!(server.get("/v1/zones/5/nodes/2")["amounts"], json!(stored[1].1.node.amounts));
    scratch.ok("heatmap out --zone 5 --bare --material titan --region 9,9,99,99 --out map.png");
    let picture = server.send("GET /v1/zones/5/heatmap.png?bare=true&material=titan&region=9,9,99,99", Value::Null);
    assert!(picture.kind == "image/png" && picture.body == std::fs::read(scratch.path("map.png")).unwrap());

    server.send("POST /v1/zones/5/extract", server.cycle(5, "titan")).refuses(409, "--live");
    server.send("POST /v1/logistics/advance", json!({ "seconds": 1 })).refuses(409, "--live");
    let system = server.get("/v1/logistics/systems/1");
    assert!(["packets", "waypoints"].iter().all(|list| system[list][0].is_object()), "{system}");
    assert_eq!(
        (&system["stars"], &system["jump_points"][0]["to"]["name"]),
        (&json!([{ "x": 0.0, "y": 0.0 }]), &json!("Barnard"))
    );
    assert_eq!(server.get("/v1/world"), json!({ "live": false, "seed": 0, "imported": false, "clock": 0 }));
    drop(server);
    assert!(scratch.snapshot("out") == before);
}

#[test]
fn looking_goes_on_with_the_same_world_when_another_takes_its_folder() {
    let (scratch, server) = serve("");
    scratch.ok("heatmap out --zone 5 --bare --out map.png");
    scratch.ok("generate w --terrain flat --zone 6 --no-heatmaps");
    let picture = server.send("GET /v1/zones/5/heatmap.png?bare=true", Value::Null);
    assert!(picture.body == std::fs::read(scratch.path("map.png")).unwrap());
    server.send("GET /v1/zones/5/nodes?materal=titan", Value::Null).refuses(400, "materal");
}

#[test]
fn the_operator_is_told_of_a_short_layer() {
    let scratch = Scratch::with_world();
    scratch.run("generate w --no-heatmaps --set crude.maxnodes=500").exits(1);
    let mut command = scratch.command("serve out --live --bind 127.0.0.1:0");
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stderr.take().unwrap()).lines().next();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(first.unwrap().unwrap().starts_with("warning: zone 6, crude: the layer is short"));
}

#[test]
fn a_cycle_takes_the_amount_times_its_modifiers_and_a_batch_is_all_or_none() {
    let (_scratch, server) = serve("--live");
    let (titan, crude) = (server.cycle(5, "titan"), server.cycle(6, "crude"));
    assert_eq!(
        server.post("/v1/zones/5/extract", titan.clone()),
        json!({ "amount": 1500, "definition": 168, "result": "mined" })
    );
    let modified = with(
        crude.clone(),
        json!({ "material": 2, "modifier": 2, "mining_amount_modifier": 1.5, "effect_excavator_mining_amount_modifier": 0.5 }),
    );
    let answers =
        server.post("/v1/zones/6/extract/batch", json!([crude, modified, with(titan, json!({ "x": 0, "y": 0 }))]));
    assert_eq!(json!(pick(&answers, &["amount", "result"])), json!([[1500, "mined"], [2250, "mined"], [0, "no_ore"]]));
    server
        .send("POST /v1/zones/6/extract/batch", json!([crude, with(crude.clone(), json!({ "x": 64 }))]))
        .refuses(422, "[1]: x, y is 64");
    assert_eq!(
        json!(pick(&server.get("/v1/ledger"), &["extracted", "balances"])),
        json!([[1500, true], [0, true], [3750, true], [0, true]])
    );
    let metrics = String::from_utf8(server.send("GET /metrics", Value::Null).body).unwrap();
    assert!(
        metrics.contains("orefield_extractions_total 4") && metrics.contains("orefield_extracted_units_total 5250"),
        "{metrics}"
    );
}

#[test]
fn every_mistake_is_a_problem_that_names_its_cause() {
    let (_scratch, server) = serve("--live");
    let cycle = |more| with(json!({ "material": "titan", "x": 1, "y": 1 }), more);
    for (request, body, status, cause) in [
        ("GET /v1/nowhere", Value::Null, 404, "openapi.json"),
        ("DELETE /v1/health", Value::Null, 405, "method"),
        ("GET /v1/zones/9/nodes", Value::Null, 404, "no zone 9"),
        ("GET /v1/zones/five/nodes", Value::Null, 400, "five"),
        ("GET /v1/zones/5/tile?x=1", Value::Null, 400, "`y`"),
        ("GET /v1/zones/5/nearest?x=4000000000&y=0", Value::Null, 422, "outside zone 5"),
        ("GET /v1/zones/5/heatmap.png?scale=100", Value::Null, 413, "4096"),
        ("POST /v1/zones/5/extract", cycle(json!({ "material": "gold" })), 422, "titan (1)"),
        ("POST /v1/zones/5/extract", cycle(json!({ "modifer": 2 })), 422, "unknown field `modifer`"),
        (
            "POST /v1/zones/5/extract",
            cycle(json!({ "modifier": -1, "mining_amount_modifier": -1 })),
            422,
            "a modifier is -1",
        ),
        ("POST /v1/zones/5/extract/batch", json!(vec![cycle(json!({})); 10_001]), 413, "10000"),
        ("POST /v1/zones/5/preview", json!({ "set": ["titan.maxnodes=100000"] }), 413, "at most"),
        ("POST /v1/zones/5/preview", json!({ "set": ["titan.minthreshold=2"] }), 422, "from 0 to 1"),
        ("POST /v1/sweeps", json!({ "zone": 5, "material": 1, "seeds": 0 }), 422, "from 1 to"),
        ("POST /v1/logistics/waypoints", json!({ "race": 99, "system": 1, "x": 0, "y": 0 }), 422, "race 99"),
        ("POST /v1/logistics/waypoints", json!({ "race": 1, "system": 1, "type": 11 }), 422, "0 to 10"),
        ("POST /v1/zones/5/extract?modifier=5", server.cycle(5, "titan"), 400, "modifier=5"),
        ("GET /v1/ledger?zone=5", Value::Null, 400, "no query"),
        ("POST /v1/logistics/waypoints?race=1", json!({}), 400, "no query"),
        ("GET /v1/logistics/waypoints?rase=1", Value::Null, 400, "rase"),
    ] {
        server.send(request, body).refuses(status, cause);
    }
    server.try_send("POST /v1/zones/5/extract", &[], "{").unwrap().refuses(400, "EOF");
    server
        .try_send("POST /v1/zones/5/extract", &[("content-type", "text/plain")], "{}")
        .unwrap()
        .refuses(415, "application/json");
}

fn wait_for(server: &Server, job: &Value, is_there: impl Fn(&Value) -> bool) -> Value {
    loop {
        let now = server.get(&format!("/v1/sweeps/{}", job["id"]));
        assert_ne!(now["state"], "failed", "{now}");
        if is_there(&now) {
            return now;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}

#[test]
fn previews_and_sweeps_equal_the_command_lines() {
    let (scratch, server) = serve("");
    scratch.ok("generate w --seed 7 --zone 5 --set titan.maxnodes=6 --out other");
    let preview = server.post("/v1/zones/5/preview", json!({ "seed": 7, "set": ["titan.maxnodes=6"] }));
    assert_eq!(pick(&preview["nodes"], &NODE), pick(&scratch.ok("nodes other --json").json(), &NODE));
    assert!(
        server.post("/v1/zones/6/preview", json!({ "set": ["crude.maxnodes=99"] }))["findings"][0]
            .as_str()
            .unwrap()
            .contains("short")
    );

    let job = server
        .send("POST /v1/sweeps", json!({ "zone": 5, "material": "titan", "first_seed": 3, "seeds": 200 }))
        .json(202);
    let done = wait_for(&server, &job, |job| job["state"] == "done");
    let expected = scratch.ok("sweep w --zone 5 --material titan --seeds 3..203 --no-maps --out swept --json").json();
    assert_eq!((&done["report"], &done["done"]), (&expected["layers"][0], &json!(200)));
    let chance = server.get(&format!("/v1/sweeps/{}/chance", job["id"]));
    assert!(
        (chance["values"].as_array().unwrap().iter().map(|value| value.as_f64().unwrap()).sum::<f64>() - 400.0).abs()
            < 0.01
    );
}

#[test]
fn sweeps_queue_up_to_a_limit_can_be_cancelled_and_leave_room_for_drills() {
    let (_scratch, server) = serve("--live");
    let start = || server.send("POST /v1/sweeps", json!({ "zone": 5, "material": 1, "seeds": 1_000_000_000 }));
    let jobs = [(); 4].map(|()| start().json(202));
    start().refuses(429, "sweeps");
    wait_for(&server, &jobs[0], |job| job["done"].as_u64().unwrap() > 0);
    assert_eq!(server.get("/v1/sweeps")[1]["state"], "queued");
    assert_eq!(server.post("/v1/zones/5/extract", server.cycle(5, "titan"))["amount"], 1500);
    server.send("GET /v1/sweeps/1/chance", Value::Null).refuses(409, "not done");
    assert_eq!(server.send("DELETE /v1/sweeps/1", Value::Null).json(200)["state"], "cancelled");
    wait_for(&server, &jobs[1], |job| job["state"] == "running");
}

#[test]
fn events_stream_in_order_and_resume_after_a_restart() {
    let (scratch, server) = serve("--live");
    let mut live = server.events("?zone=6", None);
    let flux = server.get("/v1/zones/6/nodes?material=fluxore")[0].clone();
    for _ in 0..flux["tiles"].as_u64().unwrap() {
        server.post("/v1/zones/6/extract", with(server.cycle(6, "fluxore"), json!({ "modifier": 100 })));
    }
    let mut seen = vec![live.next().unwrap()];
    while seen.last().unwrap()["kind"] != "flux_removed" {
        seen.push(live.next().unwrap());
    }
    assert_eq!(
        (&seen[0]["kind"], &seen[0]["node"], &seen[0]["material"]),
        (&json!("flux_decreased"), &flux["id"], &json!("fluxore"))
    );
    drop(server);

    let server = Server::start(scratch.command("serve out --live"));
    let mut resumed = server.events("", seen[0]["sequence"].as_u64());
    assert_eq!(resumed.by_ref().take(seen.len() - 1).collect::<Vec<_>>(), seen[1..]);
    assert_eq!(resumed.next().unwrap()["sequence"], seen.last().unwrap()["sequence"].as_u64().unwrap() + 1);
    assert_eq!(server.events("", Some(u64::MAX)).next(), Some(json!({})), "a gap");
}

#[test]
fn the_clock_runs_when_live() {
    let (_scratch, server) = serve("--live");
    while server.get("/v1/world")["clock"] == 0 {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    assert!(server.get("/v1/world")["clock"].as_u64().unwrap() < 60);
}

#[test]
fn a_scenario_is_played_edited_and_kept_across_a_crash() {
    let (scratch, server) = serve("--live");
    let load = |text: &str| {
        server.try_send("PUT /v1/logistics/scenario", &[("content-type", "application/toml")], text).unwrap()
    };
    load("title = ").refuses(422, "line 1");
    assert_eq!(load(&scratch.ok("logistics example").out).json(200)["time"], 0);
    let played = server.post("/v1/logistics/advance", json!({ "seconds": 30 * 86_400 }));
    scratch.ok("logistics run --for 30d --out played");
    let log: Vec<Value> =
        scratch.text("played/events.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(!log.is_empty() && played["events"] == json!(log[log.partition_point(|event| event["time"] == 0)..]));

    let new = json!({ "race": 1, "system": 1, "x": 5e8, "y": 7, "name": "Far" });
    let (first, again) =
        (server.post("/v1/logistics/waypoints", new.clone()), server.post("/v1/logistics/waypoints", new));
    assert_eq!((&first["display_name"], &first["id"]), (&json!("Far"), &again["id"]));
    let path = format!("/v1/logistics/waypoints/{}", first["id"]);
    assert_eq!(server.send(&format!("PATCH {path}"), json!({ "x": 1, "y": 2 })).json(200)["y"], 2.0);
    let system = server.get("/v1/logistics/systems/1");
    drop(server);

    let server = Server::start(scratch.command("serve out --live"));
    assert_eq!(server.get("/v1/logistics/systems/1"), system);
    server.send(&format!("DELETE {path}"), Value::Null).json(200);
    server.send(&format!("GET {path}"), Value::Null).refuses(404, "no waypoint");
}

#[test]
fn a_scenario_opens_with_its_waypoints_and_plays_past_an_event_whose_waypoint_was_deleted() {
    let (_scratch, server) = serve("--live");
    let text = "waypoint = [{ name = 'Post', at = [9, 9] }]
        fleet = [{ name = 'Guard', at = [1, 1], speed = 1 }]
        event = [{ time = '1h', do = 'order', fleet = 'Guard', waypoint = 'Post' }]";
    server.try_send("PUT /v1/logistics/scenario", &[], text).unwrap().json(200);
    let new = server.post("/v1/logistics/waypoints", json!({ "race": 1, "system": 1, "type": 1, "x": 5e8, "y": 7 }));
    assert_eq!((&new["id"], &new["type"]), (&json!(2), &json!("poi")));
    assert_eq!(server.send("DELETE /v1/logistics/waypoints/1", Value::Null).json(200)["display_name"], "Post");
    let played = server.post("/v1/logistics/advance", json!({ "seconds": 86_400 }));
    assert_eq!((&played["time"], &played["events"][0]["kind"]), (&json!(86_400), &json!("skipped")));
}

#[test]
fn a_launch_matches_the_reference_in_every_digit() {
    let (_scratch, server) = serve("");
    for line in std::fs::read_to_string(test_data("launches.jsonl")).unwrap().lines().take(20) {
        let (expected, found): (Value, _) = (
            serde_json::from_str(line).unwrap(),
            server.try_send("POST /v1/logistics/launch", &[], line).unwrap().json(200),
        );
        assert_eq!([&found["budget"], &found["packet"]["size"]], [&expected["budget"], &expected["packet"]["size"]]);
    }
}

#[test]
#[cfg(unix)]
fn the_manuals_game_loop_runs_as_written() {
    let scratch = Scratch::new();
    let server = Server::start(scratch.command("serve"));
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/service.md")).unwrap();
    let section = manual.split("\n## ").find(|section| section.starts_with("A game server's loop")).unwrap();
    let (mut script, mut expected) = (String::new(), String::new());
    for line in section.split("```console\n").skip(1).flat_map(|block| block.split("```").next().unwrap().lines()) {
        match line.strip_prefix("$ ") {
            Some(command) => script += &format!("{command}\necho\n").replace("127.0.0.1:7878", &server.address),
            None => expected += line,
        }
    }
    let output = std::process::Command::new("sh").args(["-c", &script]).env("no_proxy", "*").output().unwrap();
    assert!(script.matches("curl").count() >= 6);
    assert_eq!(String::from_utf8(output.stdout).unwrap().replace('\n', ""), expected);
}
