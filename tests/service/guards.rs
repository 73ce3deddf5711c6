//! Who may ask, and how much.

use serde_json::Value;

use crate::api::serve;

#[test]
fn any_address_but_loopback_needs_a_token() {
    let (scratch, server) = serve("");
    scratch.run("serve out --bind 0.0.0.0:0").exits(2).says(&["token"]);
    scratch.run("serve out --token=").exits(2).says(&["not empty"]);
    let before = scratch.snapshot("out");
    scratch.run(&format!("serve out --live --bind {}", server.address)).exits(2).says(&["cannot listen"]);
    assert!(scratch.snapshot("out") == before);
}

#[test]
fn a_token_guards_reads_too() {
    let (_scratch, server) = serve("--token opensesame");
    for path in [
        "/v1/zones/5/nodes",
        "/v1/zones/5/heatmap.png",
        "/v1/events",
        "/v1/health",
        "/metrics",
        "/v1/openapi.json",
        "/v1/nowhere",
    ] {
        for given in ["", "Bearer opensesam", "Bearer opensesame2", "Basic opensesame", "opensesame"] {
            server.try_send(&format!("GET {path}"), &[("authorization", given)], "").unwrap().refuses(401, "Bearer");
        }
    }
    let get = |path: &str, token: &str| {
        server.raw(&format!("GET {path} HTTP/1.1\nHost: ore.example\nAuthorization: Bearer {token}")).0
    };
    assert_eq!(
        [get("/v1/zones/5/nodes", "opensesame"), get("/", "none"), get("/viewer/../v1/zones", "none")],
        [200, 200, 404]
    );
}

#[test]
fn another_site_can_neither_read_nor_change_anything() {
    let (_scratch, server) = serve("--live");
    let own = format!("http://{}", server.address);
    for (name, value, status) in [
        ("origin", own.as_str(), 200),
        ("origin", "https://other.example", 403),
        ("origin", "http://127.0.0.1:1", 403),
        ("origin", "null", 403),
        ("sec-fetch-site", "same-origin", 200),
        ("sec-fetch-site", "same-site", 403),
        ("sec-fetch-site", "cross-site", 403),
    ] {
        assert_eq!(server.try_send("GET /v1/zones/5/nodes", &[(name, value)], "").unwrap().status, status, "{value}");
        assert_eq!(
            server
                .try_send("POST /v1/zones/5/extract", &[(name, value)], r#"{"material":1,"x":1,"y":1}"#)
                .unwrap()
                .status,
            status
        );
    }
    for (host, status) in [
        ("localhost:7878", 200),
        ("[::1]", 200),
        ("other.example", 403),
        ("localhost.example", 403),
        ("127.0.0.1.example:80", 403),
        ("a@localhost", 403),
        ("", 403),
    ] {
        assert_eq!(server.raw(&format!("GET /v1/zones HTTP/1.1\nHost: {host}")).0, status, "{host}");
    }
}

#[test]
fn bodies_event_readers_and_connections_are_bounded() {
    let (_scratch, server) = serve("--live");
    assert_eq!(server.raw("POST /v1/zones/5/extract HTTP/1.1\nHost: localhost\nContent-Length: 4194305").0, 413);
    let open = |path: &str| server.raw(&format!("GET {path} HTTP/1.1\nHost: localhost"));
    let readers: Vec<_> = (0..65).map(|_| open("/v1/events")).collect();
    assert_eq!((readers[63].0, readers[64].0), (200, 429));
    drop(readers);

    let mut held = Vec::new();
    while held.last().is_none_or(|(status, _)| *status == 200) {
        held.push(open("/v1/health"));
    }
    assert!(held.last().unwrap().0 == 503 && (800..=901).contains(&held.len()), "{}", held.len());
    drop(held);
    while !server.try_send("GET /v1/health", &[], "").is_ok_and(|reply| reply.status == 200) {}
    assert_eq!(server.send("GET /v1/world", Value::Null).json(200)["live"], true);
}
