//! `orefield packets`.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use orefield::Error;
use orefield::formats::logistics::{jsonl, requests};

use crate::ui::{self, Outcome};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Prints the packet that each colony launches, exact to the last decimal
    #[command(after_help = r#"A line of input:
  {"mass_drivers":2,"elapsed_seconds":3153600,"stock":{"Duranium":900},"reserve":{"Duranium":100}}
`stock` and `reserve` may also be lists of 11 amounts, Duranium to Gallicite. Numbers may be strings.
Each line prints `years`, `budget` and `packet`, which is null when nothing launches."#)]
    Launch {
        /// One colony a line, or - for standard input
        #[arg(value_name = "COLONIES.jsonl")]
        file: PathBuf,
        #[command(flatten)]
        _json: AlwaysJson,
    },
}

/// Accepts `--json` on a command that prints nothing else.
#[derive(clap::Args)]
pub struct AlwaysJson {
    #[arg(long, hide = true)]
    json: bool,
}

pub fn run(Command::Launch { file, .. }: Command) -> anyhow::Result<Outcome> {
    let mut lines = open(&file)?;
    // Each is spelt while it is still in the cache.
    while let Some(launches) = lines.batch(|line| Ok(jsonl::line(&requests::export(line)?.launch()?)))? {
        print(launches)?;
    }
    Ok(Outcome::Clean)
}

/// Opens a file of JSON lines, or standard input for `-`.
pub fn open(file: &Path) -> orefield::Result<jsonl::Reader<'static>> {
    if file == "-" {
        return Ok(jsonl::Reader::new(io::stdin().lock(), Path::new("standard input")));
    }
    Ok(jsonl::Reader::new(File::open(file).map_err(Error::at(file))?, file))
}

pub fn print(pieces: Vec<Vec<u8>>) -> io::Result<()> {
    let mut out = ui::stdout();
    pieces.iter().try_for_each(|piece| out.write_all(piece))?;
    out.flush()
}
