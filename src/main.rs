//! The `rulec` binary.

fn main() -> std::process::ExitCode {
    rulec::cli::run(std::env::args_os())
}
