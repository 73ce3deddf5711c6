//! Worlds and files of three sizes, in a scratch folder.

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use orefield::store::Store;
use orefield::world::World;
use xxhash_rust::xxh3::xxh3_64;

use crate::support::shared;

#[derive(Clone, Copy)]
pub struct Size {
    pub zones: u32,
    pub side: usize,
    /// Requests, lines and the like; other counts are fractions of it.
    pub items: usize,
}

pub const SIZES: [Size; 3] = [
    Size { zones: 1, side: 512, items: 1000 },
    Size { zones: 5, side: 2048, items: 100_000 },
    Size { zones: 50, side: 2048, items: 1_000_000 },
];

/// A number below `bound` that has no pattern in `index`.
pub fn scatter(index: usize, bound: usize) -> usize {
    (xxh3_64(&index.to_le_bytes()) % bound as u64) as usize
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    /// With the world `w`: Daoden's eight layers in each zone, on zone 70 repeated, with its sea turned into land.
    pub fn new(Size { zones, side, .. }: Size) -> Self {
        let folder = Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        fs::create_dir_all(folder.path("w/layers")).unwrap();
        for layer in ["altitude", "blocks", "control"] {
            let mut small = fs::read(shared(&format!("data/islands/layers/{layer}.0070.bin"))).unwrap();
            small.iter_mut().step_by(2).filter(|_| layer == "blocks").for_each(|flags| *flags &= !8);
            let rows: Vec<_> = small.chunks(1024).flat_map(|row| row.repeat(side / 512)).collect();
            let file = |zone: u32| folder.path(&format!("w/layers/{layer}.{zone:04}.bin"));
            fs::write(file(1), rows.repeat(side / 512)).unwrap();
            (2..=zones).for_each(|zone| fs::hard_link(file(1), file(zone)).unwrap());
        }
        let table = |name: &str, header: &str, rows: &dyn Fn(u32) -> String| {
            fs::write(folder.path(name), format!("{header}\n{}", (1..=zones).map(rows).collect::<String>())).unwrap();
        };
        let daoden = World::built_in().zones.swap_remove(0).layers;
        table("w/zones.csv", "id,name,width,height,terraformable,zonetype", &|id| {
            format!("{id},Z,{side},{side},0,1\n")
        });
        table("w/landmarks.csv", "zoneid,kind,x,y", &|id| format!("{id},base,473,403\n"));
        table("w/passablemappoints.csv", "zoneid,x,y", &|id| format!("{id},256,128\n"));
        table(
            "w/mineralconfigs.csv",
            "zoneid,materialtype,maxnodes,maxtilespernode,totalamountpernode,minthreshold",
            &|id| {
                daoden.iter().map(|it| format!("{id},{},8,{},{},0.5\n", it.material, it.max_tiles, it.total)).collect()
            },
        );
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_orefield"));
        command.args(args.split(' ')).current_dir(&self.0);
        command
    }

    pub fn run(&self, args: &str) {
        let output = self.command(args).stdout(Stdio::null()).output().unwrap();
        assert!(
            output.status.code().is_some_and(|code| code < 2),
            "{args}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
    }

    pub fn write_lines(&self, name: &str, header: &str, count: usize, line: impl Fn(usize) -> String) {
        let mut text = header.to_owned();
        (0..count).for_each(|index| writeln!(text, "{}", line(index)).unwrap());
        fs::write(self.path(name), text).unwrap();
    }

    /// `requests.csv`: drills all over the boxes of all the nodes in `out`.
    pub fn write_requests(&self, count: usize) {
        let store = Store::open(&self.path("out")).unwrap();
        let nodes: Vec<_> = store.world().zones.iter().flat_map(|zone| store.rows(zone).unwrap()).collect();
        self.write_lines("requests.csv", "zone,material,x,y,modifier\n", count, |index| {
            let node = &nodes[scatter(3 * index, nodes.len())];
            let [dx, dy] = [(1, node.area.width), (2, node.area.height)]
                .map(|(at, side)| scatter(3 * index + at, side as usize) as u32);
            format!("{},{},{},{},1.25", node.zone, node.material, node.area.x + dx, node.area.y + dy)
        });
    }

    /// `colonies.jsonl`, `waypoints.jsonl`, and `AuroraDB.db` and `scenario.toml` with a hundredth as many things.
    pub fn write_logistics(&self, count: usize) {
        self.write_lines("colonies.jsonl", "", count, |index| {
            let stock = format!(r#"{{"Duranium":"{}.25","Sorium":{}}}"#, scatter(index, 9000), index % 700);
            format!(r#"{{"mass_drivers":2,"elapsed_seconds":432000,"stock":{stock},"reserve":{{"Duranium":100}}}}"#)
        });
        self.write_lines("waypoints.jsonl", "", count, |index| {
            let [x, y] = [0, 1].map(|axis| scatter(2 * index + axis, 10_000_000_000));
            format!(r#"{{"time":0,"race":2,"npr":true,"system":{},"type":1,"x":{x},"y":{y}}}"#, 1 + index % 100)
        });
        self.write_lines("scenario.toml", "", count / 100, |index| {
            let (au, bearing) = (0.5 + scatter(index, 3000) as f64 / 100.0, index % 360);
            let sends = if index > 0 { "mass_drivers = 2\ndestination = 'C0'\nstock = { duranium = 9000 }" } else { "" };
            format!("[[body]]\nname = 'C{index}'\norbit_au = {au}\nbearing = {bearing}\n[[colony]]\nname = 'C{index}'\n{sends}")
        });
        let rows = format!(
            "CREATE TABLE n AS WITH RECURSIVE n(i) AS (SELECT 1000 UNION ALL SELECT i + 1 FROM n WHERE i < 999 + {count} / 2) SELECT i FROM n;
            INSERT INTO FCT_SystemBody (SystemBodyID, GameID, SystemID, Xcor, Ycor) SELECT i, 7, 2, i, 1 FROM n;
            INSERT INTO FCT_MassDriverPackets (PacketID, GameID, RaceID, SysID, DestID, Speed, Xcor, Ycor)
                SELECT i, 7, 1, 1, 101, 1000, i % 997 * 5e6, 0 FROM n WHERE i % 50 = 0;
            INSERT INTO FCT_Waypoint SELECT i, 7, 1, 1, 0, 0, i, 1, i, 1, '', 0, 0 FROM n WHERE i % 50 = 0;"
        );
        let script = format!("BEGIN; {} {rows} COMMIT", include_str!("../../tests/data/aurora.sql"));
        rusqlite::Connection::open(self.path("AuroraDB.db")).unwrap().execute_batch(&script).unwrap();
    }
}
