//! Codes a few phrases against the built-in catalog: `cargo run --release --example normalize`.

use guiyi::{
    catalog::Catalog,
    procedure::{Engine, Error, Model},
};

fn main() -> Result<(), Error> {
    let engine = Engine::new(Model::bundled()?, Catalog::builtin());
    for text in ["左眼白内障超声乳化+人工晶体植入术", "全麻下LC", "未行胆囊切除术"]
    {
        let record = engine.normalize(text)?;
        println!("{text}: {:?}, {:.2}", record.status, record.confidence);
        for entity in &record.entities {
            println!("  {} {}", entity.code, entity.name);
        }
    }
    Ok(())
}
