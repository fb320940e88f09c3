//! The page: views and messages. The engine runs in workers.

mod answer;
mod batches;
mod diseases;
mod finder;
mod host;
mod i18n;
mod leaving;
mod navigation;
mod notes;
mod paste;
mod privacy;
mod shell;
mod storage;
mod systems;
mod tasks;
mod trace;
mod ui;
mod workbench;
mod workers;

fn main() {
    // A panic's message may quote the user's text, so it goes on the page and not to the console.
    std::panic::set_hook(Box::new(|panic| host::panicked(&panic.to_string())));
    leptos::mount::mount_to_body(shell::Shell);
}
