/// Deciding and telling an action makes many small strings, and the system's allocator took a fifth of a long run.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    rollbook::main()
}
