//! Lists the network passes for each line of standard input, which the benchmark replays in
//! onnxruntime-web. An argument names a catalog file.

use guiyi::{
    catalog::Catalog,
    procedure::{Engine, Model},
};
use std::{
    env, fs,
    io::{self, Write},
};

fn main() -> anyhow::Result<()> {
    let catalog = match env::args_os().nth(1) {
        Some(path) => Catalog::from_file(&fs::read(path)?)?,
        None => Catalog::builtin(),
    };
    let (engine, mut out) = (Engine::new(Model::bundled()?, catalog), io::stdout().lock());
    for line in io::stdin().lines() {
        writeln!(out, "{}", serde_json::to_string(&engine.workload(&line?)?)?)?;
    }
    Ok(())
}
