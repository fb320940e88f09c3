//! The code system that a request is for.

use guiyi::{SYSTEMS, system::System};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A code system, which crosses between threads as its name. The default is procedures.
#[derive(Clone, Copy, PartialEq)]
pub struct SystemName(pub &'static System);

impl Default for SystemName {
    fn default() -> Self {
        Self(SYSTEMS[0])
    }
}

impl Serialize for SystemName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0.name)
    }
}

impl<'de> Deserialize<'de> for SystemName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Some(name) = Option::<String>::deserialize(deserializer)? else {
            return Ok(Self::default());
        };
        let system = SYSTEMS.into_iter().find(|system| system.name == name);
        let known = || SYSTEMS.map(|system| system.name).join(", ");
        let unknown = || de::Error::custom(format!("{name:?} is no code system; use {}", known()));
        system.map(Self).ok_or_else(unknown)
    }
}
