//! Running the user's own git and curl, so that their proxies and mirrors apply.

use anyhow::{Context, Result, ensure};
use std::process::{Command, Stdio};

/// What `command` prints, if it succeeds.
pub fn output(command: &mut Command) -> Result<Vec<u8>> {
    let program = command.get_program().display().to_string();
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot run {program}"))?;
    ensure!(output.status.success(), "{program} failed");
    Ok(output.stdout)
}
