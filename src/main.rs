//! The `guiyi` command.

// Training frees and allocates megabytes at every step, which the system allocator hands back to
// the kernel each time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // Mentions and batches already run on all cores. candle's own pool would make them take turns
    // at it, spinning, and this is its only setting.
    // SAFETY: no other thread exists yet.
    unsafe { std::env::set_var("CANDLE_NUM_THREADS", "1") };
    guiyi::cli::main()
}
