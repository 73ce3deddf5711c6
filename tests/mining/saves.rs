//! Folding the log into `ore.db`, while mining and reading go on.

use std::fs;
use std::sync::mpsc;

use orefield::mine::Seconds;

use crate::support::Scratch;
use crate::worlds::*;

/// The ore that `ore.db` alone knows to be gone from the rich node.
fn extracted_in_table(scratch: &Scratch) -> u64 {
    let db = rusqlite::Connection::open(scratch.path("out/ore.db")).unwrap();
    let data: Vec<u8> = db.query_row("SELECT data FROM mineralnodes WHERE id = 1", [], |row| row.get(0)).unwrap();
    2_000_000_000 - orefield::formats::blob::decode(node(0, 0, 1, &[0]).area, &data).unwrap().total()
}

#[test]
fn the_log_is_folded_into_mineralnodes_after_thirty_minutes_and_at_a_clean_exit() {
    for (steps, expected) in
        [(&[1799][..], 0), (&[1799, 1], 3000), (&[1799, 1, 1799], 3000), (&[1800, 0, 1800, 0], 4500)]
    {
        let scratch = rich();
        let mut writer = open(&scratch);
        steps.iter().for_each(|&seconds| commit_cycle(&mut writer, seconds));
        drop(writer);
        let all = 1500 * steps.len() as u64;
        assert_eq!((extracted_in_table(&scratch), extracted(&scratch)), (expected, all));
        open(&scratch).close().unwrap();
        assert_eq!((extracted_in_table(&scratch), scratch.path("out/ore.db-log").exists()), (all, false));
    }
}

#[test]
fn a_log_that_a_save_has_begun_on_continues_both_the_old_store_and_the_new() {
    let scratch = rich();
    let (old, mut writer) = (fs::read(scratch.path("out/ore.db")).unwrap(), open(&scratch));
    commit_cycle(&mut writer, 0);
    // This name stays with the file when the writer replaces it.
    fs::hard_link(scratch.path("out/ore.db-log"), scratch.path("log")).unwrap();
    commit_cycle(&mut writer, 1800);
    commit_cycle(&mut writer, 0);
    drop(writer);
    let (new, log) = (fs::read(scratch.path("out/ore.db")).unwrap(), fs::read(scratch.path("log")).unwrap());
    for (store, in_table) in [(old, 0), (new, 3000)] {
        scratch.write("out/ore.db", store);
        scratch.write("out/ore.db-log", &log);
        assert_eq!((extracted_in_table(&scratch), extracted(&scratch)), (in_table, 4500));
        let mut writer = open(&scratch);
        commit_cycle(&mut writer, 0);
        writer.close().unwrap();
        assert_eq!((extracted_in_table(&scratch), extracted(&scratch)), (6000, 6000));
    }
}

#[test]
fn a_reader_of_the_log_of_a_failed_save_repeats_nothing_after_the_next() {
    let scratch = rich();
    let mut writer = open(&scratch);
    commit_cycle(&mut writer, 0);
    fs::create_dir(scratch.path("out/ore.db.saving")).unwrap();
    assert!(writer.save().unwrap_err().to_string().contains("Nothing is lost"));
    fs::remove_dir(scratch.path("out/ore.db.saving")).unwrap();
    // The ledger is the same at both saves.
    for _ in 0..2 {
        writer.advance(Seconds(1)).unwrap();
        writer.commit().unwrap();
        fs::copy(scratch.path("out/ore.db-log"), scratch.path(&format!("log-{}", writer.mine().clock().0))).unwrap();
    }
    writer.close().unwrap();
    fs::copy(scratch.path("log-1"), scratch.path("out/ore.db-log")).unwrap();
    assert_eq!((load(&scratch).clock(), extracted(&scratch)), (Seconds(2), 1500));
}

#[test]
#[cfg(unix)]
fn a_save_keeps_the_commits_of_a_log_that_was_deleted_under_its_writer() {
    for seconds in [0, 1800] {
        let scratch = rich();
        let mut writer = open(&scratch);
        commit_cycle(&mut writer, 0);
        fs::remove_file(scratch.path("out/ore.db-log")).unwrap();
        commit_cycle(&mut writer, seconds);
        commit_cycle(&mut writer, 0);
        writer.close().unwrap();
        assert_eq!(extracted(&scratch), 4500);
    }
}

#[test]
#[cfg(unix)]
fn a_save_leaves_alone_a_store_that_has_taken_the_place_of_its_own() {
    for earlier_saves in [0, 5] {
        let (scratch, other) = (rich(), rich());
        let (mut writer, mut other_writer) = (open(&scratch), open(&other));
        (0..earlier_saves).for_each(|_| commit_cycle(&mut other_writer, 1800));
        (0..2).for_each(|_| commit_cycle(&mut other_writer, 0));
        other_writer.close().unwrap();
        let before = other.snapshot("out");
        commit_cycle(&mut writer, 0);
        fs::rename(scratch.path("out"), scratch.path("moved")).unwrap();
        fs::rename(other.path("out"), scratch.path("out")).unwrap();
        assert!(writer.close().is_err() && scratch.snapshot("out") == before);
        assert_eq!(scratch.ok("ledger moved --json").json()["ledger"][0]["extracted"], 1500);
    }
}

#[test]
fn writers_may_fill_all_of_rayons_threads() {
    rayon::broadcast(|_| {
        let scratch = rich();
        let mut writer = open(&scratch);
        (0..3).for_each(|_| commit_cycle(&mut writer, 1800));
        drop(writer);
        assert_eq!(extracted_in_table(&scratch), 4500);
    });
}

#[test]
fn a_save_waits_for_an_sqlite_tool_that_is_in_the_middle_of_an_edit() {
    let scratch = rich();
    let tool = rusqlite::Connection::open(scratch.path("out/ore.db")).unwrap();
    tool.execute_batch("BEGIN; UPDATE zones SET name = 'Renamed'").unwrap();
    scratch.write("r.csv", "zone,material,x,y\n1,titan,0,0\n");
    scratch.ok("extract out r.csv").says(&["another program is editing", "Nothing is lost"]);
    tool.execute_batch("COMMIT").unwrap();
    drop(tool);
    scratch.ok("extract out r.csv");
    assert_eq!((extracted(&scratch), load(&scratch).world().zones[0].name.as_str()), (3000, "Renamed"));
}

#[test]
fn a_reader_that_races_with_saves_never_misses_a_commit() {
    let scratch = rich();
    let (mut writer, (sender, acknowledged)) = (open(&scratch), mpsc::channel());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            for cycles in 1..=150 {
                commit_cycle(&mut writer, 600);
                sender.send(1500 * cycles).unwrap();
            }
        });
        while let Ok(first) = acknowledged.recv() {
            let least = acknowledged.try_iter().last().unwrap_or(first);
            let titan = load(&scratch).ledger().next().unwrap();
            assert!(titan.balances() && titan.flows.extracted >= least);
        }
    });
}
