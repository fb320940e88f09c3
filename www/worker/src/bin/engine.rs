//! The whole engine, as workers and the npm package run it.

mod session;

use guiyi_worker::answer;

fn main() {
    session::throw_panics();
}
