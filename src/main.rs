//! The `pakad` command.

fn main() -> std::process::ExitCode {
    pakad::cli::main(std::env::args_os())
}
