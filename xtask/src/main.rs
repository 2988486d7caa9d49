//! The repository's defaults around the library's pipeline.

fn main() -> std::process::ExitCode {
    pakad::cli::main(std::env::args_os())
}
