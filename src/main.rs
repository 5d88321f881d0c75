//! The navlab program.

fn main() -> std::process::ExitCode {
    navlab::cli::main()
}
