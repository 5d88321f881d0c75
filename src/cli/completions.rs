//! `navlab completions`

use std::io::Write;

use anyhow::Result;
use clap::CommandFactory;

/// Print a script that completes navlab's commands in a shell
#[derive(clap::Args)]
pub(super) struct Completions {
    /// The shell to write it for
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(&self, out: &mut dyn Write) -> Result<()> {
        // Through memory, since the generator panics if its reader goes away.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut super::Cli::command(), "navlab", &mut script);
        Ok(out.write_all(&script)?)
    }
}
