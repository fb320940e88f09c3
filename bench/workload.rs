//! Tells the benchmark what onnxruntime-web must run to do the engine's work.
//!
//! `workload weights SYSTEM` writes a line of JSON with the shapes of the shipped matrices, and then
//! their floats. `workload passes SYSTEM [CATALOG]` lists the network passes for each line of
//! standard input.

use anyhow::{Result, bail};
use guiyi::{
    catalog::Catalog,
    coder::{Engine, Model},
    diagnosis, train,
};
use serde_json::json;
use std::{
    env, fs,
    io::{self, BufWriter, Write},
};

fn write_weights(weights: &[u8], out: &mut impl Write) -> Result<()> {
    let (sizes, matrices) = train::matrices(weights)?;
    let shapes = Vec::from_iter(matrices.iter().map(|(name, matrix)| (name, matrix.dims())));
    writeln!(out, "{}", json!({ "sizes": sizes, "shapes": shapes }))?;
    for matrix in matrices.values() {
        for value in matrix.flatten_all()?.to_vec1::<f32>()? {
            out.write_all(&value.to_ne_bytes())?;
        }
    }
    Ok(())
}

fn write_passes(engine: &Engine, out: &mut impl Write) -> Result<()> {
    for line in io::stdin().lines() {
        writeln!(out, "{}", serde_json::to_string(&engine.workload(&line?)?)?)?;
    }
    Ok(())
}

fn main() -> Result<()> {
    let (weights, mut catalog) = match env::args().nth(2).as_deref() {
        Some("procedures") => (Model::BUNDLED, Catalog::builtin()),
        Some("diagnoses") => (diagnosis::WEIGHTS, diagnosis::catalog()),
        _ => bail!("the systems are procedures and diagnoses"),
    };
    if let Some(path) = env::args_os().nth(3) {
        catalog = Catalog::read(catalog.system(), &fs::read(path)?)?;
    }
    let mut out = BufWriter::new(io::stdout().lock());
    match env::args().nth(1).as_deref() {
        Some("weights") => write_weights(weights, &mut out)?,
        Some("passes") => {
            write_passes(&Engine::new(Model::from_bytes(weights)?, catalog), &mut out)?
        }
        _ => bail!("ask for weights or passes"),
    }
    Ok(out.flush()?)
}
