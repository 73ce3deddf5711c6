//! A running service, and a client for it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

/// Killed when dropped.
pub struct Server {
    pub child: Child,
    pub client: Client,
}

#[derive(Clone)]
pub struct Client {
    /// Such as `127.0.0.1:4711`.
    pub address: String,
    agent: ureq::Agent,
}

pub struct Reply {
    pub status: u16,
    pub kind: String,
    pub body: Vec<u8>,
}

impl Reply {
    #[track_caller]
    pub fn json(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", String::from_utf8_lossy(&self.body));
        serde_json::from_slice(&self.body).unwrap()
    }

    #[track_caller]
    pub fn refuses(&self, status: u16, cause: &str) {
        let problem = self.json(status);
        assert_eq!((self.kind.as_str(), &problem["status"]), ("application/problem+json", &Value::from(status)));
        assert!(problem["detail"].as_str().unwrap().contains(cause), "{cause:?} is not in {problem}");
    }
}

impl Server {
    /// Runs a `serve` command on a free port.
    pub fn start(mut command: Command) -> Self {
        let mut child =
            command.args(["--bind", "127.0.0.1:0"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let url =
            BufReader::new(child.stdout.take().unwrap()).lines().next().expect("the service did not start").unwrap();
        let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into();
        Self {
            child,
            client: Client { address: url.trim_start_matches("http://").trim_end_matches('/').into(), agent },
        }
    }

    /// Sends SIGTERM, and returns the exit code.
    #[cfg(unix)]
    pub fn terminate(mut self) -> Option<i32> {
        assert!(Command::new("sh").args(["-c", &format!("kill {}", self.child.id())]).status().unwrap().success());
        self.child.wait().unwrap().code()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

impl std::ops::Deref for Server {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Client {
    /// `request` is a method and a path.
    pub fn try_send(&self, request: &str, headers: &[(&str, &str)], body: &str) -> Result<Reply, ureq::Error> {
        let (method, path) = request.split_once(' ').unwrap();
        let request = ureq::http::Request::builder().method(method).uri(format!("http://{}{path}", self.address));
        let json =
            headers.iter().all(|(name, _)| *name != "content-type").then_some(&("content-type", "application/json"));
        let request = headers.iter().chain(json).fold(request, |request, &(name, value)| request.header(name, value));
        let mut response = self.agent.run(request.body(body).unwrap())?;
        let kind = response.headers().get("content-type").map_or("", |kind| kind.to_str().unwrap()).to_owned();
        Ok(Reply { status: response.status().as_u16(), kind, body: response.body_mut().with_config().read_to_vec()? })
    }

    pub fn send(&self, request: &str, body: Value) -> Reply {
        self.try_send(request, &[], &if body.is_null() { String::new() } else { body.to_string() }).unwrap()
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        self.send(&format!("GET {path}"), Value::Null).json(200)
    }

    #[track_caller]
    pub fn post(&self, path: &str, body: Value) -> Value {
        self.send(&format!("POST {path}"), body).json(200)
    }

    /// Sends a request's head as it is given, and returns the status and the open connection.
    pub fn raw(&self, head: &str) -> (u16, BufReader<TcpStream>) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(std::time::Duration::from_secs(60))).unwrap();
        stream.write_all(format!("{head}\n\n").replace('\n', "\r\n").as_bytes()).unwrap();
        let mut opening = [0; 12];
        stream.read_exact(&mut opening).unwrap();
        (String::from_utf8_lossy(&opening[9..]).parse().unwrap(), BufReader::new(stream))
    }

    /// The data of each event after the one given.
    pub fn events(&self, query: &str, after: Option<u64>) -> impl Iterator<Item = Value> + use<> {
        let after = after.map_or(String::new(), |id| format!("\nLast-Event-ID: {id}"));
        let (status, stream) = self.raw(&format!("GET /v1/events{query} HTTP/1.0\nHost: localhost{after}"));
        assert_eq!(status, 200);
        stream.lines().filter_map(|line| Some(serde_json::from_str(line.unwrap().strip_prefix("data: ")?).unwrap()))
    }

    /// A request to drill the material's ore nearest to the zone's corner.
    pub fn cycle(&self, zone: u32, material: &str) -> Value {
        let ore = self.get(&format!("/v1/zones/{zone}/nearest?x=0&y=0&material={material}"));
        serde_json::json!({ "material": material, "x": ore["x"], "y": ore["y"] })
    }
}
