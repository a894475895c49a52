//! Starting a local page: its port, its address, and the browser.

use std::io::{self, IsTerminal, Write};
use std::process::{Command, Stdio};

use anyhow::Context;

use crate::studio::{Server, Site};

/// The same port each time lets an open page carry on after a restart.
const USUAL_PORT: u16 = 7853;

#[derive(clap::Args)]
pub struct Serving {
    /// The port on 127.0.0.1 [default: 7853 if it is free, else any]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the address, and do not open a browser
    #[arg(long)]
    no_open: bool,
}

impl Serving {
    pub fn serve(&self, what: &str, site: &impl Site) -> anyhow::Result<()> {
        let server = match self.port {
            Some(port) => Server::bind(port)
                .with_context(|| format!("cannot listen on port {port}; choose another with --port"))?,
            None => Server::bind(USUAL_PORT).or_else(|_| Server::bind(0))?,
        };
        writeln!(io::stdout(), "{what} is at {} (Ctrl+C stops it)", server.url())?;
        if !self.no_open && io::stdout().is_terminal() {
            let opener = match std::env::consts::OS {
                "macos" => "open",
                "windows" => "explorer",
                _ => "xdg-open",
            };
            let mut browser = Command::new(opener);
            browser.arg(server.url()).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
            // With no browser, the printed address serves.
            std::thread::spawn(move || browser.status());
        }
        server.run(site);
        Ok(())
    }
}
