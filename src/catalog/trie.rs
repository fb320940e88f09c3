//! The prefix tree of one category's names (the paper's Algorithm 1).

use super::EntryId;
use std::ops::Range;

/// A node of a [`Trie`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(u32);

#[derive(Debug)]
struct Node {
    char: char,
    children: Range<u32>,
    /// The names at and below this node, as a range of `Trie::entries`.
    names: Range<u32>,
    ends_name: bool,
}

/// A prefix tree. A name may end at an inner node, since many names are prefixes of others.
#[derive(Debug)]
pub struct Trie {
    /// In breadth-first order, so that siblings are adjacent and sorted.
    nodes: Vec<Node>,
    /// Sorted by name, so that every subtree is a range.
    entries: Vec<EntryId>,
}

impl Trie {
    /// The node of the empty prefix.
    pub const ROOT: NodeId = NodeId(0);

    /// Builds the tree of distinct, non-empty names.
    pub(super) fn new(mut names: Vec<(&[char], EntryId)>) -> Self {
        names.sort_unstable();
        let node = |char, names| Node { char, children: 0..0, names, ends_name: false };
        let mut nodes = vec![node('\0', 0..names.len() as u32)];
        let mut depths = vec![0];
        let mut at = 0;
        while at < nodes.len() {
            let (Range { mut start, end }, depth) = (nodes[at].names.clone(), depths[at]);
            nodes[at].ends_name = start < end && names[start as usize].0.len() == depth;
            start += u32::from(nodes[at].ends_name);
            let first_child = nodes.len() as u32;
            let longer = &names[start as usize..end as usize];
            for group in longer.chunk_by(|a, b| a.0[depth] == b.0[depth]) {
                nodes.push(node(group[0].0[depth], start..start + group.len() as u32));
                depths.push(depth + 1);
                start += group.len() as u32;
            }
            nodes[at].children = first_child..nodes.len() as u32;
            at += 1;
        }
        Self { nodes, entries: names.into_iter().map(|name| name.1).collect() }
    }

    /// The characters that may follow `node`, in order, with the nodes that they lead to.
    pub fn children(&self, node: NodeId) -> impl ExactSizeIterator<Item = (char, NodeId)> + '_ {
        let children = self.nodes[node.0 as usize].children.clone();
        children.map(|child| (self.nodes[child as usize].char, NodeId(child)))
    }

    /// The node that `char` leads to from `node`.
    pub fn child(&self, node: NodeId, char: char) -> Option<NodeId> {
        self.children(node).find(|child| child.0 == char).map(|child| child.1)
    }

    /// The entry whose name ends at `node`.
    pub fn entry(&self, node: NodeId) -> Option<EntryId> {
        self.nodes[node.0 as usize].ends_name.then(|| self.below(node)[0])
    }

    /// The entries whose names end at or below `node`.
    pub fn below(&self, node: NodeId) -> &[EntryId] {
        let names = &self.nodes[node.0 as usize].names;
        &self.entries[names.start as usize..names.end as usize]
    }

    /// How many nodes there are.
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// The memory that the tree takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.entries[..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::prelude::*;
    use std::collections::BTreeSet;

    #[test]
    fn every_prefix_allows_exactly_what_the_names_continue_with() {
        let mut rng = StdRng::seed_from_u64(2);
        for _ in 0..200 {
            let mut name =
                || (0..rng.random_range(1..6)).map(|_| rng.random_range('a'..'d')).collect();
            let names = Vec::from_iter((0..20).map(|_| name()).collect::<BTreeSet<Vec<char>>>());
            let trie = Trie::new(names.iter().map(Vec::as_slice).zip((0..).map(EntryId)).collect());
            for prefix in names.iter().flat_map(|name| (0..=name.len()).map(|end| &name[..end])) {
                let node = prefix.iter().fold(Trie::ROOT, |node, c| trie.child(node, *c).unwrap());
                let below: Vec<_> = names.iter().filter(|name| name.starts_with(prefix)).collect();
                let next: BTreeSet<_> = below.iter().filter_map(|n| n.get(prefix.len())).collect();
                assert!(trie.children(node).map(|child| child.0).eq(next.into_iter().copied()));
                assert_eq!(trie.below(node).len(), below.len());
                let ending = names.iter().position(|name| name == prefix);
                assert_eq!(trie.entry(node).map(EntryId::index), ending);
            }
        }
    }
}
