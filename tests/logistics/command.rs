//! The commands, run as a user runs them.

use std::fs;
use std::path::Path;

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;

use crate::dec;

const LAUNCHES: &str = include_str!("../data/launches.jsonl");
const LINE: &str =
    r#"{"mass_drivers":2,"elapsed_seconds":3153600,"stock":{"Duranium":300},"reserve":{"Duranium":100}}"#;

/// The exit code, standard output and standard error.
pub fn orefield(folder: &Path, args: &str, input: impl Into<Vec<u8>>) -> (i32, String, String) {
    let output =
        cargo_bin_cmd!("orefield").current_dir(folder).args(args.split(' ')).write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn launch(input: impl Into<Vec<u8>>) -> (i32, String, String) {
    orefield(Path::new("."), "packets launch -", input)
}

/// Drops the trailing zeros of every number, since .NET and `rust_decimal` keep different ones.
fn by_value(json: &Value) -> Value {
    match json {
        Value::String(number) => dec(number).normalize().to_string().into(),
        Value::Array(items) => items.iter().map(by_value).collect(),
        Value::Object(entries) => entries.iter().map(|(key, value)| (key, by_value(value))).collect(),
        other => other.clone(),
    }
}

#[test]
fn all_200_reference_launches_match_in_every_digit() {
    let (code, output, _) = launch(LAUNCHES);
    assert_eq!((code, output.lines().count()), (0, 200));
    for (ours, reference) in output.lines().zip(LAUNCHES.lines()) {
        let [ours, mut reference] = [ours, reference].map(|line| by_value(&serde_json::from_str(line).unwrap()));
        reference.as_object_mut().unwrap().retain(|key, _| ["years", "budget", "packet"].contains(&key.as_str()));
        assert_eq!(ours, reference);
    }
}

#[test]
fn a_json_number_loses_no_digit() {
    let (_, output, _) = launch(LINE.replace("300", "300.0000000000000000000000001"));
    assert!(output.contains(r#""size":"200.0000000000000000000000001""#), "{output}");
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = launch(format!("{LINE}\n{LINE}\n"));
    let windows = format!("\u{feff}{}\r\n\r\n  \r\n{LINE}", LINE.to_uppercase());
    assert_eq!((clean.0, clean.1.lines().count()), (0, 2));
    assert_eq!(launch(windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), clean);
    assert_eq!(launch(windows), clean);
}

#[test]
fn a_bad_line_is_named_after_the_lines_before_it_are_answered() {
    let bad = [
        (LINE.replace("300", "\"3,5\""), "`stock`: Duranium: \"3,5\" is not a number"),
        (LINE.replace("300", "1e40"), "1e40 overflows"),
        (LINE.replace("reserve", "reserves"), "`reserve` is missing"),
        (LINE.replace("{\"Duranium\":100}", "[1,2]"), "a list of 11 amounts"),
        (LINE.replace("3153600", "-5"), "elapsed time is -5"),
        (LINE.replace("reserve", "Stock"), "`stock` is given twice"),
        ("{".into(), "one whole JSON object"),
        (" ".repeat(2 << 20), "longer than 1 MiB"),
    ];
    for (line, part) in bad {
        let (code, output, error) = launch(format!("{}{line}\n{LINE}", format!("{LINE}\n").repeat(300)));
        assert_eq!((code, output.lines().count()), (2, 300));
        assert!(error.contains("line 301") && error.contains(part), "{error}");
    }
}

#[test]
fn the_example_runs_and_resumes_to_the_same_files() {
    let folder = tempfile::tempdir().unwrap();
    let run = |args: &str| orefield(folder.path(), &format!("logistics run {args}"), "");
    let (code, report, _) = run("--for 30d");
    assert_eq!(code, 0);
    assert!(["Stocks", "Arrivals", "Stalls", "Vesta is gone"].iter().all(|part| report.contains(part)), "{report}");
    assert_eq!((run("--for 12d --out parts").0, run("parts --for 18d").0), (0, 0));
    let read = |path| fs::read(folder.path().join(path)).unwrap();
    assert!(read("out/events.jsonl") == read("parts/events.jsonl"));
    assert!(read("out/system.png").starts_with(b"\x89PNG"));
    assert_eq!(run("out --for 0 --json").1, run("parts/logistics.db --for 0 --json").1);
}

#[test]
fn a_run_that_fails_or_would_replace_a_file_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (code, _, error) = orefield(folder.path(), "logistics run missing.toml", "");
    assert!(code == 2 && error.contains("missing.toml") && !folder.path().join("out").exists(), "{error}");
    let log = folder.path().join("events.jsonl");
    fs::write(&log, "mine").unwrap();
    assert_eq!(orefield(folder.path(), "logistics run --out .", "").0, 2);
    assert_eq!(fs::read_to_string(log).unwrap(), "mine");
}
