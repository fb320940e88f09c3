//! The argument that chooses a code system.

use crate::{SYSTEMS, system::System};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

/// For the commands that work in one system.
#[derive(clap::Args)]
pub struct SystemArg {
    /// What the text is about
    #[arg(long, value_parser = parser(), ignore_case = true, default_value = SYSTEMS[0].name)]
    system: &'static System,
}

impl SystemArg {
    /// The chosen system.
    pub fn get(&self) -> &'static System {
        self.system
    }
}

/// Reads a system's name. Its singular and its Chinese name are taken too.
pub(super) fn parser() -> impl TypedValueParser<Value = &'static System> {
    let value = |system: &System| {
        let aliases = [system.noun.english, system.noun.chinese];
        PossibleValue::new(system.name).aliases(aliases).help(system.classification)
    };
    PossibleValuesParser::new(SYSTEMS.map(value)).map(move |name| {
        SYSTEMS.into_iter().find(|system| value(system).matches(&name, true)).unwrap_or(SYSTEMS[0])
    })
}
