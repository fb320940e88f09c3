//! The code system that a request is for.

use guiyi::{SYSTEMS, procedure, system::System};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::sync::OnceLock;

/// Set by the whole engine alone, so that the starter links no system but the default one.
static EVERY_SYSTEM: OnceLock<&[&System]> = OnceLock::new();

/// Lets requests name any system.
pub(crate) fn admit_every_system() {
    EVERY_SYSTEM.get_or_init(|| &SYSTEMS);
}

/// A code system, which crosses between threads as its name. The default is procedures.
#[derive(Clone, Copy, PartialEq)]
pub struct SystemName(pub &'static System);

impl Default for SystemName {
    fn default() -> Self {
        Self(&procedure::SYSTEM)
    }
}

impl Serialize for SystemName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0.name)
    }
}

impl<'de> Deserialize<'de> for SystemName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = Option::<String>::deserialize(deserializer)?;
        let Some(name) = name.filter(|name| name != Self::default().0.name) else {
            return Ok(Self::default());
        };
        let systems = EVERY_SYSTEM.get().copied().unwrap_or_default().iter().copied();
        let known = || Vec::from_iter(systems.clone().map(|system| system.name)).join(", ");
        let unknown = || de::Error::custom(format!("{name:?} is no code system; use {}", known()));
        systems.clone().find(|system| system.name == name).map(Self).ok_or_else(unknown)
    }
}
