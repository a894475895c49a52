//! Commands that serve editors and listeners.

mod listen;
mod serve;
mod studio;

use std::process::ExitCode;

use super::choice::PackChoice;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Serve an editor over the Language Server Protocol
    ///
    /// A file belongs to the nearest pack.toml above it. The flags name the pack of files that have none.
    Lsp {
        /// Use standard input and output, as it does anyway; some editors pass this
        #[arg(long, hide = true)]
        stdio: bool,
        #[command(flatten)]
        pack: PackChoice,
    },
    /// Edit rules on a local web page, and see and hear what each edit does
    Studio(Box<studio::Arguments>),
    /// Run a blind listening test of two folders of sound files
    Listen(listen::Arguments),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Command::Lsp { pack, .. } => {
                let (folder, user) =
                    if pack.is_given() { studio::rooted(&pack)? } else { Default::default() };
                return crate::lsp::serve(folder, user);
            }
            Command::Studio(arguments) => arguments.run()?,
            Command::Listen(arguments) => arguments.run()?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
