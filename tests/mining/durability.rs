//! Crashes, full disks, rival writers and readers.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use orefield::mine::{Mine, Seconds};
use orefield::store::{KEPT_RECEIPTS, Receipt, Store, Writer};

use crate::support::{Scratch, test_data};
use crate::worlds::*;

/// Tells a copy of this program to be the writer of the store that it names.
const CHILD: &str = "OREFIELD_TEST_WRITER";
/// The world time of each of that writer's commits, so that every ninth is followed by a save.
const STEP: Seconds = Seconds(200);

fn receipt(number: u64) -> Receipt {
    Receipt { key: number.to_string(), fingerprint: !number, answer: number.to_le_bytes().to_vec() }
}

/// Mines step after step, printing whether each was committed, until a hundred have failed.
fn be_the_writer(dir: &Path) {
    let (mut writer, mut failures) = (Writer::open(dir).unwrap(), 0);
    // Past the test runner's capture.
    let mut out = std::io::stdout();
    while failures < 100 {
        let step = writer.mine().clock().0 / STEP.0;
        assert!(writer.receipt(&step.to_string()).is_none());
        writer.extract(&aimed(writer.mine(), step, 5));
        writer.advance(STEP).unwrap();
        writer.keep_receipt(receipt(step));
        let committed = writer.commit();
        failures += u32::from(committed.is_err());
        writeln!(out, "\n{} {step}", if committed.is_ok() { "done" } else { "failed" }).unwrap();
    }
}

/// Checks that the store holds exactly some first steps, at least `acknowledged` and at most one more. `expected`
/// is brought up to there.
#[track_caller]
fn assert_holds_steps(scratch: &Scratch, expected: &mut Mine, acknowledged: u64) -> u64 {
    let stored = load(scratch);
    let steps = stored.clock().0 / STEP.0;
    assert!(
        (acknowledged..=acknowledged + 1).contains(&steps),
        "{steps} steps are stored, {acknowledged} acknowledged"
    );
    for step in expected.clock().0 / STEP.0..steps {
        expected.extract(&aimed(expected, step, 5));
        expected.advance(STEP).unwrap();
    }
    assert!(state(&stored) == state(expected));
    steps
}

fn done_step(line: &str) -> Option<u64> {
    line.strip_prefix("done ")?.parse().ok()
}

#[test]
fn a_writer_killed_at_200_random_moments_loses_nothing_acknowledged_and_repeats_nothing() {
    if let Some(dir) = std::env::var_os(CHILD) {
        return be_the_writer(dir.as_ref());
    }
    let scratch = rich();
    let (mut expected, mut steps) = (load(&scratch), 0);
    for kill in 0..200 {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.arg("a_writer_killed_at").env(CHILD, scratch.path("out"));
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut done =
            BufReader::new(child.stdout.take().unwrap()).lines().filter_map(|line| done_step(&line.unwrap()));
        // One kill in five may come before the writer has opened the store.
        let first = (kill % 5 > 0).then(|| done.next().unwrap());
        std::thread::sleep(Duration::from_micros(draw([kill, 0], 6000)));
        child.kill().unwrap();
        child.wait().unwrap();
        steps = assert_holds_steps(&scratch, &mut expected, done.last().or(first).map_or(steps, |step| step + 1));
    }
    let writer = open(&scratch);
    assert!((0..=steps).all(|step| writer.receipt(&step.to_string()) == (step < steps).then_some(&receipt(step))));
}

#[test]
fn a_killed_extract_has_mined_its_whole_file_or_none_of_it() {
    let scratch = rich();
    scratch.write("r.csv", format!("zone,material,x,y\n{}", "1,titan,0,0\n".repeat(100)));
    let began = Instant::now();
    scratch.ok("extract out r.csv");
    let (whole_run, mut before) = (began.elapsed(), 150_000);
    for kill in 0..200 {
        let mut child =
            scratch.command("extract out r.csv").stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(whole_run.min(Duration::from_millis(30)) * draw([kill, 1], 100) as u32 / 100);
        child.kill().unwrap();
        let (has_printed, after) = (!child.wait_with_output().unwrap().stdout.is_empty(), extracted(&scratch));
        assert!(after == before + 150_000 || after == before && !has_printed, "from {before} to {after}");
        before = after;
    }
}

/// Runs a program that cannot write past this many bytes of any file, as on a full disk.
#[cfg(unix)]
fn with_room(bytes: u64, program: &Path) -> Command {
    let mut command = Command::new("sh");
    command.arg("-c").arg(format!("trap '' XFSZ; ulimit -f {}; exec \"$0\" \"$@\"", bytes / 512)).arg(program);
    command
}

#[test]
#[cfg(unix)]
fn a_writer_on_a_full_disk_falls_back_to_its_last_commit() {
    let scratch = rich();
    let mut expected = load(&scratch);
    let mut command = with_room(20_000, &std::env::current_exe().unwrap());
    let output = command.arg("a_writer_killed_at").env(CHILD, scratch.path("out")).output().unwrap();
    let said = String::from_utf8(output.stdout).unwrap();
    let done = said.lines().filter_map(done_step).count() as u64;
    assert!(output.status.success() && done > 20, "{said}");
    assert_eq!(said.matches(&format!("failed {done}\n")).count(), 100);
    assert_eq!(assert_holds_steps(&scratch, &mut expected, done), done);
    open(&scratch).close().unwrap();
    assert_eq!(assert_holds_steps(&scratch, &mut expected, done), done);
}

#[test]
#[cfg(unix)]
fn extract_on_a_full_disk_acknowledges_exactly_what_it_stored() {
    let scratch = rich();
    scratch.write("r.csv", "zone,material,x,y\n1,titan,0,0\n");
    let extract = |room| {
        let mut command = with_room(room, env!("CARGO_BIN_EXE_orefield").as_ref());
        let output = command.args(["extract", "out", "r.csv"]).current_dir(scratch.path("")).output().unwrap();
        (output.status.code(), output.stdout.is_empty(), String::from_utf8(output.stderr).unwrap())
    };
    let before = scratch.snapshot("out");
    assert!(matches!(extract(0), (Some(2), true, said) if said.contains("ore.db-log")));
    assert!(scratch.snapshot("out") == before);
    // There is room for the log, and none for a save.
    assert!(matches!(extract(4096), (Some(0), false, said) if said.contains("Nothing is lost")));
    assert_eq!((extracted(&scratch), scratch.snapshot("out").len()), (1500, before.len() + 1));
    scratch.ok("extract out r.csv");
    assert_eq!((extracted(&scratch), scratch.snapshot("out").len()), (3000, before.len()));
}

/// A store with three commits of one cycle each in its log, and the log without the zeros at its end.
fn three_commits() -> (Scratch, Vec<u8>) {
    let scratch = rich();
    let mut writer = open(&scratch);
    for number in 1..=3 {
        writer.extract(&[at(TITAN, 0, 0)]);
        writer.keep_receipt(Receipt { answer: vec![number], ..receipt(number.into()) });
        writer.commit().unwrap();
    }
    let mut log = fs::read(scratch.path("out/ore.db-log")).unwrap();
    log.truncate(log.iter().rposition(|&byte| byte != 0).unwrap() + 1);
    (scratch, log)
}

#[test]
fn a_log_cut_at_any_byte_keeps_its_whole_commits_and_takes_more() {
    let (scratch, log) = three_commits();
    let mut seen = Vec::new();
    for length in 0..=log.len() {
        scratch.write("out/ore.db-log", &log[..length]);
        let (before, mut writer) = (extracted(&scratch), open(&scratch));
        assert!((1..=3).all(|number| writer.receipt(&number.to_string()).is_some() == (number <= before / 1500)));
        writer.extract(&[at(TITAN, 0, 0)]);
        writer.commit().unwrap();
        assert_eq!(extracted(&scratch), before + 1500);
        seen.push(before);
    }
    seen.dedup();
    assert_eq!(seen, [0, 1500, 3000, 4500]);
}

#[test]
fn a_log_that_outlives_its_save_is_ignored_and_a_damaged_or_foreign_one_is_refused() {
    let (scratch, mut log) = three_commits();
    let other = store_with(small_world(&[TITAN], 1), &[]);
    other.write("out/ore.db-log", &log);
    other.run("nodes out").exits(2).says(&["ore.db-log", "another ore.db"]);

    open(&scratch).close().unwrap();
    scratch.write("out/ore.db-log", &log);
    scratch.write("r.csv", "zone,material,x,y\n1,titan,0,0\n");
    scratch.ok("extract out r.csv");
    assert_eq!(extracted(&scratch), 6000);

    log[60] ^= 1;
    scratch.write("out/ore.db-log", &log);
    scratch.run("extract out r.csv").exits(2).says(&["ore.db-log", "damaged at byte 40"]);
}

#[test]
fn damage_to_any_byte_before_the_last_commit_is_refused() {
    let (scratch, log) = three_commits();
    for at in 0..log.len() / 2 {
        let mut damaged = log.clone();
        damaged[at] ^= 1;
        scratch.write("out/ore.db-log", &damaged);
        assert!(Writer::open(&scratch.path("out")).is_err_and(|error| error.to_string().contains("damaged")), "{at}");
    }
}

#[test]
fn a_store_of_format_1_with_its_log_still_opens() {
    let scratch = Scratch::new();
    for name in ["ore.db", "ore.db-log"] {
        scratch.write(&format!("out/{name}"), fs::read(test_data(&format!("mined-1/{name}"))).unwrap());
    }
    let writer = open(&scratch);
    let flux: Vec<_> = writer.mine().nodes(ZONE).filter(|node| node.0 == FLUX).map(|node| node.1.total()).collect();
    assert_eq!((writer.mine().clock(), extracted(&scratch), flux.len()), (Seconds(120), 3040, 1));
    assert_eq!((writer.mine().history().latest(), writer.receipt("7")), (4, Some(&receipt(7))));
}

#[test]
fn readers_see_each_commit_at_once_and_change_nothing() {
    let scratch = rich();
    let mut writer = open(&scratch);
    writer.extract(&[at(TITAN, 0, 0)]);
    writer.commit().unwrap();
    writer.extract(&[at(TITAN, 0, 0)]);
    let (before, early) = (scratch.snapshot("out"), Store::open(&scratch.path("out")).unwrap());
    assert_eq!(scratch.ok("nodes out --json").json()[0]["total"], 1_999_998_500);
    assert_eq!(scratch.ok("ledger out --json").json()["ledger"][0]["extracted"], 1500);
    let row = early.rows(&early.world().zones[0]).unwrap().remove(0);
    assert_eq!(orefield::formats::blob::decode(row.area, &row.data).unwrap().amounts, [1_999_998_500]);
    for args in ["export out", "heatmap out --out map.png", "simulate out --miners 2 --for 1h"] {
        scratch.ok(args);
    }
    assert!(scratch.snapshot("out") == before);
    #[cfg(unix)]
    {
        writer.save().unwrap();
        assert_eq!(early.nodes(&early.world().zones[0]).unwrap()[0].node.total(), 1_999_998_500);
    }
}

#[test]
fn subscribers_of_a_writer_hear_of_an_event_only_once_it_is_committed() {
    let scratch = rich();
    let (mut writer, (sender, heard)) = (open(&scratch), mpsc::channel());
    writer.subscribe(move |event| sender.send(*event).unwrap());
    let events = writer.start_zones().unwrap();
    assert!(heard.try_recv().is_err());
    writer.commit().unwrap();
    assert_eq!((events.len(), heard.try_iter().collect()), (6, events));
}

#[test]
fn only_the_latest_receipts_are_kept() {
    let scratch = rich();
    let mut writer = open(&scratch);
    (0..KEPT_RECEIPTS as u64 + 2).for_each(|number| writer.keep_receipt(receipt(number)));
    writer.close().unwrap();
    scratch.write("r.csv", "zone,material,x,y\n1,titan,0,0\n");
    scratch.ok("extract out r.csv");
    let writer = open(&scratch);
    assert_eq!((writer.receipt("1"), writer.receipt("2")), (None, Some(&receipt(2))));
}

#[test]
fn an_open_store_refuses_other_writers_and_a_mined_one_is_replaced_only_by_force() {
    let scratch = Scratch::with_world();
    scratch.ok("generate w --no-heatmaps");
    scratch.ok("export out --out nodes.csv");
    scratch.write("r.csv", "zone,material,x,y\n");
    let (fresh, mut writer) = (scratch.snapshot("out"), open(&scratch));
    writer.advance(Seconds(1)).unwrap();
    writer.commit().unwrap();
    let before = scratch.snapshot("out");
    for args in ["extract out r.csv", "advance out/ore.db --by 1s", "generate w --force", "import w nodes.csv --force"]
    {
        scratch.run(args).exits(2).says(&["ore.db", "another process is writing"]);
    }
    drop(writer);
    scratch.run("generate w --no-heatmaps").exits(2).says(&["mined", "--force"]);
    assert!(scratch.snapshot("out") == before);
    scratch.ok("generate w --no-heatmaps --force");
    assert!(scratch.snapshot("out") == fresh);
    scratch.ok("advance out --by 1s");
    scratch.run("generate w --no-heatmaps").exits(2).says(&["mined", "--force"]);
}
