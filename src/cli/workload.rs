//! `guiyi workload`, which the benchmark replays in onnxruntime-web.

use super::EngineArgs;
use std::io::{self, Write};

pub fn run(args: EngineArgs) -> anyhow::Result<()> {
    let (engine, mut out) = (args.engine()?, io::stdout().lock());
    for line in io::stdin().lines() {
        writeln!(out, "{}", serde_json::to_string(&engine.workload(&line?)?)?)?;
    }
    Ok(())
}
