//! A catalog for people to look at: a trie cut down to a few lines.

use super::{Catalog, NodeId, Trie};
use crate::system::Category;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

/// Some of the names that continue a prefix. Every other name is counted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// How many names start with the prefix.
    pub names: usize,
    /// The names on show. Those that start alike are adjacent, as in a drawn tree.
    pub lines: Vec<Line>,
    /// How many next characters have no line.
    pub omitted_branches: usize,
}

/// One name of an [`Outline`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// The name after the prefix. Empty if the prefix is the whole name.
    pub rest: String,
    /// Its entry's code.
    pub code: String,
    /// Its entry's English name.
    pub english: Option<String>,
    /// How many names that start with the same next character it also stands for.
    pub more: usize,
}

/// Which names an [`Outline`] shows, where there is no room for all.
#[derive(Clone, Copy)]
pub struct Focus<'a> {
    /// The most lines, at least 1.
    pub room: usize,
    /// The continuation to put on the first line.
    pub path: &'a [char],
    /// The next characters to show after that, best first. Then come the largest branches.
    pub favourites: &'a [char],
}

/// A way on from a node: a child, or `None` for the name that ends there.
type Branch = (Option<char>, NodeId);

impl Outline {
    /// The outline below `prefix` in a category's trie, or `None` if no name starts so.
    pub fn new(
        catalog: &Catalog,
        category: Category,
        prefix: &[char],
        focus: Focus,
    ) -> Option<Self> {
        let trie = catalog.trie(category);
        let node = prefix.iter().try_fold(Trie::ROOT, |node, char| trie.child(node, *char))?;
        let mut walk = Walk { catalog, trie, depth: prefix.len(), lines: Vec::new() };
        let omitted_branches = walk.visit(node, focus).len();
        Some(Self { names: trie.below(node).len(), lines: walk.lines, omitted_branches })
    }
}

struct Walk<'a> {
    catalog: &'a Catalog,
    trie: &'a Trie,
    /// The length of the outline's prefix.
    depth: usize,
    lines: Vec<Line>,
}

impl Walk<'_> {
    fn size(&self, (char, node): Branch) -> usize {
        char.map_or(1, |_| self.trie.below(node).len())
    }

    /// Adds the lines below `node`, and returns the branches that got none.
    fn visit(&mut self, node: NodeId, focus: Focus) -> Vec<Branch> {
        let children = self.trie.children(node).map(|(char, child)| (Some(char), child));
        let mut branches: Vec<Branch> =
            self.trie.entry(node).map(|_| (None, node)).into_iter().chain(children).collect();
        let next = focus.path.first().copied();
        branches.sort_by_key(|&branch| {
            let favourite = focus.favourites.iter().position(|char| Some(*char) == branch.0);
            let place = favourite.unwrap_or(usize::MAX);
            (branch.0 != next, branch.0.is_some(), place, Reverse(self.size(branch)))
        });
        // The first branch keeps a third of the room to itself, so that its own forks show.
        let kept = branches.first().map_or(0, |first| (self.size(*first) - 1).min(focus.room / 3));
        let omitted = branches.split_off(branches.len().min(focus.room - kept));
        let sizes: Vec<_> = branches.iter().map(|branch| self.size(*branch)).collect();
        for ((char, child), room) in branches.into_iter().zip(share(focus.room, kept, &sizes)) {
            if char.is_none() {
                self.add_line(child);
                continue;
            }
            let path = if char == next { &focus.path[1..] } else { &[] };
            let hidden = self.visit(child, Focus { room, path, favourites: &[] });
            let hidden: usize = hidden.into_iter().map(|branch| self.size(branch)).sum();
            self.lines.last_mut().expect("every branch ends in a name").more += hidden;
        }
        omitted
    }

    fn add_line(&mut self, node: NodeId) {
        let id = self.trie.below(node)[0];
        let entry = self.catalog.entry(id).clone();
        let rest = self.catalog.key(id)[self.depth..].iter().collect();
        self.lines.push(Line { rest, code: entry.code, english: entry.english, more: 0 });
    }
}

/// Deals `room` lines out to branches of these sizes: `kept` to the first, and the rest in turn.
fn share(room: usize, kept: usize, sizes: &[usize]) -> Vec<usize> {
    let mut shares = vec![0; sizes.len()];
    let turns = (0..room).flat_map(|_| 0..sizes.len());
    for at in std::iter::repeat_n(0, kept).chain(turns) {
        if shares[at] < sizes[at] && shares.iter().sum::<usize>() < room {
            shares[at] += 1;
        }
    }
    shares
}
