//! Recording how a text is decoded.

use crate::{Failure, Json, Request, State, SystemName, request::Route};
use guiyi::{
    catalog::{
        Catalog,
        outline::{Focus, Outline},
    },
    coder::{
        Options, Trace,
        trace::{Name, Step},
    },
};
use serde::{Deserialize, Serialize};

pub(crate) const ROUTES: &[Route] = &[Route::to::<Explain>(), Route::to::<Illustrate>()];

/// The most lines in the outline of a trie.
pub const OUTLINE_LINES: usize = 8;

/// Codes one text and records how.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Explain {
    /// The code system.
    #[serde(default)]
    pub system: SystemName,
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
        Ok(Json(state.workspace(self.system)?.explain(&self.text, &self.options)?))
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
    /// For each of its names, the trie after each step for as long as the name stays inside.
    pub outlines: Vec<Vec<Outline>>,
}

impl Request for Illustrate {
    const NAME: &'static str = "illustrate";
    type Reply = Json<Illustrated>;

    fn run(self, state: &mut State) -> Result<Self::Reply, Failure> {
        let system = self.0.system;
        let Json(trace) = self.0.run(state)?;
        let catalog = state.workspace(system)?.catalog();
        let outlines = trace.names.iter().map(|name| outlines(catalog, &trace.steps, name));
        Ok(Json(Illustrated { outlines: outlines.collect(), trace }))
    }
}

fn outlines(catalog: &Catalog, steps: &[Step], name: &Name) -> Vec<Outline> {
    let steps = &steps[name.steps.start + 1..];
    let chars: Vec<char> = steps.iter().map_while(|step| step.token.char()).collect();
    let outline = |(depth, step): (usize, &Step)| {
        let (prefix, path) = chars.split_at_checked(depth)?;
        let favourites: Vec<char> =
            step.likeliest.iter().filter_map(|likely| likely.token.char()).collect();
        let focus = Focus { room: OUTLINE_LINES, path, favourites: &favourites };
        Outline::new(catalog, name.category, prefix, focus)
    };
    steps.iter().enumerate().map_while(outline).collect()
}
