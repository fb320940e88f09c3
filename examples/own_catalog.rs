//! Codes against a hospital's catalog, and prints each step of the decoding:
//! `cargo run --release --example own_catalog`.

use guiyi::{
    catalog::Catalog,
    procedure::{Engine, Model, Options},
};

/// Any xlsx, xls, csv or tsv file with codes and names will do.
const CATALOG: &str = "\
编码,名称
47.0100,腹腔镜下阑尾切除术
51.2200,胆囊切除术
51.2300,腹腔镜下胆囊切除术
";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let engine = Engine::new(Model::bundled()?, Catalog::from_file(CATALOG.as_bytes())?);
    let trace = engine.explain("腔镜胆囊摘除", &Options::default())?;
    for step in &trace.steps {
        println!("{} of {}", step.token, step.allowed.join(" "));
    }
    for entity in &trace.record.entities {
        println!("{} {}", entity.code, entity.name);
    }
    Ok(())
}
