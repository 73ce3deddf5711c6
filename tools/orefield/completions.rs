//! `orefield completions`.

use clap_complete::Shell;

use crate::ui::{self, Outcome};

/// Print a script that completes commands and flags in your shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  orefield completions bash > ~/.local/share/bash-completion/completions/orefield
  orefield completions zsh > ~/.zfunc/_orefield
  orefield completions fish > ~/.config/fish/completions/orefield.fish
  orefield completions powershell >> $PROFILE")]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn run(args: &Args, mut command: clap::Command) -> anyhow::Result<Outcome> {
    // Written straight to a closed pipe, it would panic.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "orefield", &mut script);
    ui::print(String::from_utf8(script)?.trim_end())?;
    Ok(Outcome::Clean)
}
