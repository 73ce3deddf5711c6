//! `orefield logistics`.

mod forecast;
mod report;
mod run;

use orefield::formats::logistics::scenario;
use orefield::formats::logistics::values::FromText;
use orefield::logistics::Seconds;
use orefield::render::numbers::grouped;

use crate::ui::{self, Outcome};

/// A table shows this many rows; `--json` has them all.
const MAX_ROWS: usize = 30;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Plays a scenario: prints what happened, and writes the event log, a map and the state
    Run(run::Args),
    /// Tells from an Aurora save when packets arrive, what launches next, and what expires or is lost
    Forecast(forecast::Args),
    /// Prints the built-in scenario, to copy and edit
    Example,
}

pub fn run(command: Command) -> anyhow::Result<Outcome> {
    match command {
        Command::Run(args) => run::run(&args),
        Command::Forecast(args) => forecast::run(args),
        Command::Example => Ok(ui::print(scenario::EXAMPLE.trim_end()).map(|()| Outcome::Clean)?),
    }
}

fn span(text: &str) -> orefield::Result<Seconds> {
    Seconds::from_text(text)
}

/// Prints a heading and the first rows of a table, or says that there are none.
fn section<T>(
    title: &str,
    header: &[&str],
    text_columns: usize,
    items: &[T],
    row: impl Fn(&T) -> Vec<String>,
) -> std::io::Result<()> {
    if items.is_empty() {
        return ui::print(format!("\n{title}: none"));
    }
    ui::print(format!("\n{title}"))?;
    // A name must not be able to steer the terminal.
    let plain = |item| row(item).iter().map(|cell| cell.replace(char::is_control, " ")).collect();
    ui::print_table(header, text_columns, items.iter().take(MAX_ROWS).map(plain))?;
    match items.len().saturating_sub(MAX_ROWS) {
        0 => Ok(()),
        more => ui::print(format!("and {} more; --json lists them all", grouped(more as u64))),
    }
}
