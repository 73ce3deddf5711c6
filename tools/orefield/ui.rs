//! What commands show: results on standard output, progress and messages on standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use comfy_table::{CellAlignment, Table, presets};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

/// How a command that ran to its end went.
pub enum Outcome {
    Clean,
    Findings,
}

impl Outcome {
    pub fn findings_if(found: bool) -> Self {
        if found { Self::Findings } else { Self::Clean }
    }
}

/// Buffered standard output. Flush it, or a failed write goes unseen.
pub fn stdout() -> BufWriter<io::StdoutLock<'static>> {
    BufWriter::with_capacity(1 << 16, io::stdout().lock())
}

/// Prints a line of the result.
pub fn print(line: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{line}")
}

pub fn print_json(value: &impl Serialize) -> io::Result<()> {
    let mut out = stdout();
    serde_json::to_writer_pretty(&mut out, value)?;
    writeln!(out)?;
    out.flush()
}

/// Prints a table whose first `text_columns` are text and whose others are numbers.
pub fn print_table(
    header: &[&str],
    text_columns: usize,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> io::Result<()> {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        column.set_cell_alignment(if index < text_columns { CellAlignment::Left } else { CellAlignment::Right });
    }
    print(table.trim_fmt())
}

/// Prints the files that a command wrote.
pub fn print_paths(paths: impl Iterator<Item = PathBuf>, as_json: bool) -> io::Result<()> {
    let paths: Vec<_> = paths.map(|path| path.display().to_string()).collect();
    if as_json { print_json(&serde_json::json!({ "files": paths })) } else { paths.iter().try_for_each(print) }
}

/// Tells the user something that is not part of the result.
pub fn note(message: impl Display) {
    // With standard error closed there is nobody to tell.
    let _ = writeln!(io::stderr(), "{message}");
}

/// Tells the user if a store's log could not be folded in. The command has done its work all the same.
pub fn note_unsaved(saved: orefield::Result<()>) {
    if let Err(error) = saved {
        note(format_args!("note: {error}."));
    }
}

/// A bar that counts `unit`s, shown only on a terminal.
pub fn progress(length: u64, unit: &'static str) -> ProgressBar {
    let template = "{bar:32} {human_pos}/{human_len} {prefix}  {msg}  {eta} left";
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = ProgressBar::new(length).with_style(style).with_prefix(unit).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(200));
    bar
}

/// A sign of life for work of unknown length, shown only on a terminal.
pub fn spinner(doing: &'static str) -> ProgressBar {
    let bar = ProgressBar::new_spinner().with_message(doing).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(200));
    bar
}

static STOP: AtomicBool = AtomicBool::new(false);

/// Calls `stop` on Ctrl-C or SIGTERM, so that work can end tidily. A second signal ends the process.
pub fn on_stop(stop: impl Fn() + Send + 'static) -> anyhow::Result<()> {
    Ok(ctrlc::set_handler(move || if STOP.swap(true, Ordering::Relaxed) { std::process::exit(2) } else { stop() })?)
}

/// A flag that such a signal raises.
pub fn stop_flag() -> anyhow::Result<&'static AtomicBool> {
    on_stop(|| ())?;
    Ok(&STOP)
}
