//! Scratch folders, small worlds and a way to run the command.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use orefield::grow::Layer;
use orefield::store::{Store, StoredNode};
use orefield::world::*;

pub const CONFIG_HEADER: &str = "zoneid,materialtype,maxnodes,maxtilespernode,totalamountpernode,minthreshold\n";

/// The folder with the game's terrain, which this repository may not hold.
pub fn shared(path: &str) -> String {
    let root = std::env::var("OREFIELD_SHARED").expect("OREFIELD_SHARED names the folder with the game's terrain");
    fs::canonicalize(Path::new(&root).join("data").join(path)).unwrap().display().to_string()
}

pub fn test_data(name: &str) -> String {
    format!("{}/tests/data/{name}", env!("CARGO_MANIFEST_DIR"))
}

pub fn settings(max_nodes: u32, max_tiles: u32, total: u32, threshold: f64) -> LayerSettings {
    LayerSettings { material: MaterialId(2), max_nodes, max_tiles, total, threshold }
}

pub fn layer_on(terrain: Terrain, settings: LayerSettings) -> Layer {
    let zone = Zone::new(ZoneId(9), "", terrain.ground.width(), terrain.ground.height(), TerrainKind::Layers).unwrap();
    let map = ZoneMap { zone: Zone { layers: vec![settings], ..zone }, terrain, gravel: None };
    Layer::of_zone(&map, &Materials::of_the_game()).unwrap().remove(0)
}

/// Whether there is an adapter to test on. In CI there must be.
#[cfg(feature = "gpu")]
pub fn has_adapter() -> bool {
    use std::io::Write;
    let found = !orefield::gpu::adapters().is_empty();
    assert!(found || std::env::var_os("CI").is_none(), "CI needs a graphics adapter: install mesa-vulkan-drivers");
    if !found {
        // Past the test runner's capture, so that it is seen.
        let notice = format!("SKIPPED {}: no graphics adapter\n", std::thread::current().name().unwrap());
        std::io::stderr().write_all(notice.as_bytes()).unwrap();
    }
    found
}

pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "stdout: {}\nstderr: {}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn says(self, parts: &[&str]) -> Self {
        parts.iter().for_each(|part| assert!(self.err.contains(part), "{part:?} is not in: {}", self.err));
        self
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With a world in `w`: zone 5 is 160 x 120 tiles of real terrain, level but for sea along its west edge, and
    /// holds titan and epriton; zone 6 is 64 x 64 and holds crude.
    pub fn with_world() -> Self {
        let scratch = Self::new();
        scratch.write(
            "w/zones.csv",
            "id,name,width,height,terraformable,zonetype\n5,Alpha,160,120,0,1\n6,Beta,64,64,1,2\n",
        );
        scratch.write(
            "w/mineralconfigs.csv",
            format!("{CONFIG_HEADER}5,1,4,100,1000000,0.5\n5,6,2,50,500000,0.25\n6,2,2,60,900000,1\n"),
        );
        scratch.write("w/landmarks.csv", "zoneid,kind,x,y\n5,base,20.5,10.5\n");
        scratch.write("w/passablemappoints.csv", "zoneid,x,y\n5,80,60\n");
        scratch.write_layers(5, 160, 120, |tile| if tile.x < 10 { 8 } else { 0 });
        scratch.write_layers(6, 64, 64, |_| 0);
        scratch
    }

    pub fn write_layers(&self, zone: u32, width: u32, height: u32, blocks: impl Fn(Tile) -> u16) {
        let blocks: Vec<u8> =
            Rect::new(0, 0, width, height).tiles().flat_map(|tile| blocks(tile).to_le_bytes()).collect();
        for layer in ["altitude", "control"] {
            self.write(&format!("w/layers/{layer}.{zone:04}.bin"), vec![0; blocks.len()]);
        }
        self.write(&format!("w/layers/blocks.{zone:04}.bin"), blocks);
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The command, with these arguments split at spaces.
    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_orefield"));
        command.args(args.split_whitespace()).current_dir(&self.0).env("OREFIELD_TUNING", self.path("tuning.json"));
        command
    }

    pub fn run(&self, args: &str) -> Run {
        let output = self.command(args).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { code: output.status.code().unwrap(), out, err }
    }

    #[track_caller]
    pub fn ok(&self, args: &str) -> Run {
        self.run(args).exits(0)
    }

    /// Every file under a folder, with its bytes.
    pub fn snapshot(&self, name: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let (mut files, mut folders) = (BTreeMap::new(), vec![self.path(name)]);
        while let Some(folder) = folders.pop() {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                match path.is_dir() {
                    true => folders.push(path),
                    false => drop(
                        files.insert(path.strip_prefix(self.path(name)).unwrap().to_owned(), fs::read(&path).unwrap()),
                    ),
                }
            }
        }
        files
    }

    pub fn nodes(&self, dir: &str) -> Vec<(ZoneId, StoredNode)> {
        let store = Store::open(&self.path(dir)).unwrap();
        store
            .world()
            .zones
            .iter()
            .flat_map(|zone| store.nodes(zone).unwrap().into_iter().map(|node| (zone.id, node)))
            .collect()
    }
}
