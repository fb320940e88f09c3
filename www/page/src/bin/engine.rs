//! The whole engine, as workers and the npm package run it.
//!
//! It is a binary of the page's package so that all modules share one build of the dependencies.

mod session;

use guiyi_worker::answer;

fn main() {
    session::throw_panics();
}
