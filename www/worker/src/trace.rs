//! Recording how a text is decoded.

use crate::{Failure, Json, Request, State, request::Route};
use guiyi::{
    catalog::{
        Catalog,
        outline::{Focus, Outline},
    },
    procedure::{
        Entity, Options, Trace,
        trace::{BeamNode, Fate, Step},
    },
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
    type Reply = Json<Trace>;

    fn run(self, state: &mut State) -> Result<Self::Reply, Failure> {
        Ok(Json(state.engine()?.explain(&self.text, &self.options)?))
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
    /// For each node of the beam, the entries of the hypothesis that finished there, if one did.
    pub endings: Vec<Vec<Entity>>,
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
    type Reply = Json<Illustrated>;

    fn run(self, state: &mut State) -> Result<Self::Reply, Failure> {
        let Json(trace) = self.0.run(state)?;
        let catalog = state.engine()?.catalog();
        let names = (0..trace.steps.len()).filter_map(|at| name_at(catalog, &trace.steps, at));
        let endings = trace.beam.iter().map(|node| ending(catalog, &trace.beam, node)).collect();
        Ok(Json(Illustrated { names: names.collect(), endings, trace }))
    }
}

/// The category that `token` is the label of.
pub fn label_of(token: &str) -> Option<u8> {
    token.strip_prefix('<')?.strip_suffix('>')?.parse().ok()
}

/// The category and the characters of the name that `tokens` start with, if they do.
fn spelled<'a>(mut tokens: impl Iterator<Item = &'a str>) -> Option<(u8, Vec<char>)> {
    Some((label_of(tokens.next()?)?, tokens.map_while(|token| token.parse().ok()).collect()))
}

fn entity(catalog: &Catalog, category: u8, name: &[char]) -> Entity {
    match catalog.named(name).iter().min_by_key(|id| catalog.category_of(**id).0 != category.into())
    {
        Some(id) => Entity::new(catalog, *id),
        None => Entity { name: name.iter().collect(), ..Entity::default() },
    }
}

/// The name whose label is step `start`, if that is a label.
fn name_at(catalog: &Catalog, steps: &[Step], start: usize) -> Option<Name> {
    let (category, chars) = spelled(steps[start..].iter().map(|step| &*step.token))?;
    let outline = |(depth, step): (usize, &Step)| {
        let (prefix, path) = chars.split_at_checked(depth)?;
        let favourites: Vec<char> =
            step.likeliest.iter().filter_map(|likely| likely.token.parse().ok()).collect();
        let focus = Focus { room: OUTLINE_LINES, path, favourites: &favourites };
        Outline::new(catalog, guiyi::system::Category(category.into()), prefix, focus)
    };
    Some(Name {
        steps: start..start + 1 + chars.len(),
        category,
        entity: entity(catalog, category, &chars),
        outlines: steps[start + 1..].iter().enumerate().map_while(outline).collect(),
    })
}

fn ending(catalog: &Catalog, beam: &[BeamNode], node: &BeamNode) -> Vec<Entity> {
    let last = Some(node).filter(|node| node.fate == Fate::Finished);
    let path = std::iter::successors(last, |node| Some(&beam[node.parent?]));
    let mut tokens: Vec<_> = path.map(|node| &*node.token).collect();
    tokens.reverse();
    let names = (0..tokens.len()).filter_map(|at| spelled(tokens[at..].iter().copied()));
    names.map(|(category, name)| entity(catalog, category, &name)).collect()
}
