//! The engine without tables, notes, diagnoses and diseases, which keeps the first load small.

mod session;

use guiyi_worker::answer_as_starter as answer;

fn main() {
    session::throw_panics();
}
