//! Routes of a live service, one request at a time.

use serde_json::{Value, json};

use crate::Times;
use crate::inputs::{Folder, SIZES};
use crate::server::Server;

pub fn run() {
    let mut times = Times::default();
    for size in SIZES {
        let folder = Folder::new(size);
        folder.run("generate w --seed 90210 --no-heatmaps");
        folder.write_logistics(size.items / 10);
        times.add("Start of `serve --live`", |_| drop(Server::start(folder.command("serve out --live"))));
        let server = Server::start(folder.command("serve out --live"));
        let scenario = std::fs::read_to_string(folder.path("scenario.toml")).unwrap();
        times.add("`PUT logistics/scenario`", |_| {
            server
                .try_send("PUT /v1/logistics/scenario", &[("content-type", "application/toml")], &scenario)
                .unwrap()
                .json(200);
        });
        let cycle = server.cycle(1, "crude");
        let launch =
            json!({ "mass_drivers": 2, "elapsed_seconds": 432_000, "stock": { "Duranium": 900 }, "reserve": {} });
        let waypoint = |run: usize| json!({ "race": 1, "system": 1, "x": run * 1000 + 5, "y": 7 });
        let none = |_| Value::Null;
        let requests: [(&str, &dyn Fn(usize) -> Value); _] = [
            ("GET health", &none),
            ("GET metrics", &none),
            ("GET world", &none),
            ("GET ledger", &none),
            ("GET zones", &none),
            ("GET zones/1/nodes", &none),
            ("GET zones/1/nodes?amounts=true", &none),
            ("GET zones/1/tile?x=300&y=300", &none),
            ("GET zones/1/nearest?x=300&y=300", &none),
            ("GET zones/1/terrain.png", &none),
            ("GET zones/1/heatmap.png", &none),
            ("POST zones/1/extract", &|_| cycle.clone()),
            ("POST zones/1/extract/batch", &|_| json!(vec![&cycle; size.items / 100])),
            ("POST zones/1/preview", &|run| json!({ "seed": run })),
            ("POST logistics/launch", &|_| launch.clone()),
            ("POST logistics/advance", &|_| json!({ "seconds": 86_400 })),
            ("GET logistics/systems/1", &none),
            ("POST logistics/waypoints", &waypoint),
            ("PATCH logistics/waypoints/1", &|run| json!({ "x": run + 1, "y": 9 })),
            ("GET logistics/waypoints", &none),
        ];
        for (request, body) in requests {
            times.add(&format!("`{request}`"), |run| {
                let reply = server.send(&request.replacen(' ', " /v1/", 1), body(run));
                assert_eq!(reply.status, 200, "{request}: {}", String::from_utf8_lossy(&reply.body));
            });
        }
        times.add("`POST sweeps`, until done", |_| {
            let job = json!({ "zone": 1, "material": "titan", "seeds": size.items / 50 });
            let path = format!("/v1/sweeps/{}", server.send("POST /v1/sweeps", job).json(202)["id"]);
            while server.get(&path)["report"].is_null() {
                std::thread::sleep(std::time::Duration::from_millis(2));
            }
        });
    }
    times.print(&["Route", "Small", "Usual", "Ten times"]);
}
