//! The `guiyi` command.

// Training frees and allocates megabytes at every step, which the system allocator hands back to
// the kernel each time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    guiyi::cli::main()
}
