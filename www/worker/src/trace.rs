//! Recording how a text is decoded.

use crate::{Failure, Request, State, request::Route};
use guiyi::{
    catalog::{
        Catalog,
        outline::{Focus, Outline},
    },
    procedure::{Entity, Options, Trace, trace::Step},
};
use serde::{Deserialize, Serialize};
use std::ops::Range;

pub(crate) const ROUTES: &[Route] = &[Route::to::<Explain>(), Route::to::<Illustrate>()];

/// The most lines in the outline of a trie.
pub const OUTLINE_LINES: usize = 8;

/// Codes one text and records how.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Explain {
    /// The mention.
    pub text: String,
    /// The stages to run.
    #[serde(default)]
    pub options: Options,
}

impl Request for Explain {
    const NAME: &'static str = "explain";
    type Reply = Trace;

    fn run(self, state: &mut State) -> Result<Trace, Failure> {
        Ok(state.engine()?.explain(&self.text, &self.options)?)
    }
}

/// [`Explain`], with the parts of the catalog that the figures show.
#[derive(Serialize, Deserialize)]
pub struct Illustrate(pub Explain);

/// A trace, and the catalog along its steps.
#[derive(Serialize, Deserialize)]
pub struct Illustrated {
    /// The trace.
    pub trace: Trace,
    /// The names that its steps spell.
    pub names: Vec<Name>,
}

/// A label and the characters after it.
#[derive(Serialize, Deserialize)]
pub struct Name {
    /// Its steps, the label's too.
    pub steps: Range<usize>,
    /// The label's category.
    pub category: u8,
    /// Its entry, without a code if the catalog has no such name.
    pub entity: Entity,
    /// The trie after each of its steps, for as long as the name stays inside.
    pub outlines: Vec<Outline>,
}

impl Request for Illustrate {
    const NAME: &'static str = "illustrate";
    type Reply = Illustrated;

    fn run(self, state: &mut State) -> Result<Illustrated, Failure> {
        let trace = self.0.run(state)?;
        let catalog = state.engine()?.catalog();
        let names = (0..trace.steps.len()).filter_map(|at| name_at(catalog, &trace.steps, at));
        Ok(Illustrated { names: names.collect(), trace })
    }
}

/// The name whose label is step `start`, if that is a label.
fn name_at(catalog: &Catalog, steps: &[Step], start: usize) -> Option<Name> {
    let category = steps[start].token.strip_prefix('<')?.strip_suffix('>')?.parse().ok()?;
    let after = &steps[start + 1..];
    let chars: Vec<char> = after.iter().map_while(|step| step.token.parse().ok()).collect();
    let outline = |(depth, step): (usize, &Step)| {
        let (prefix, path) = chars.split_at_checked(depth)?;
        let favourites: Vec<char> =
            step.likeliest.iter().filter_map(|likely| likely.token.parse().ok()).collect();
        let focus = Focus { room: OUTLINE_LINES, path, favourites: &favourites };
        Outline::new(catalog, category, prefix, focus)
    };
    let namesakes = catalog.named(&chars).iter();
    let entity = match namesakes.min_by_key(|id| catalog.code(**id).category() != category) {
        Some(id) => Entity::new(catalog, *id),
        None => Entity { name: chars.iter().collect(), ..Entity::default() },
    };
    let outlines = after.iter().enumerate().map_while(outline).collect();
    Some(Name { steps: start..start + 1 + chars.len(), category, entity, outlines })
}
