//! Finds values in RON text by their paths.

use std::collections::HashMap;
use std::ops::Range;

use super::MAX_DEPTH;
use super::tokens::{Token, tokens, with_plain_backslashes};
use crate::Place;

/// Values past a longer path are not found, in bytes. Each value holds a copy of its path.
const MAX_PATH: usize = 512;
/// Nor are values after this many.
const MAX_VALUES: usize = 1 << 19;

/// Where each value of a RON text stands, for messages and editors.
///
/// A path is written as in messages: `body.speed`, `agents[0].at` or `profiles["calm"].senses`.
///
/// ```
/// let outline = sidestep::internal::text::Outline::new("(body: (speed: 4 /* brisk */))");
/// assert_eq!(outline.set("body.speed", "5")?, "(body: (speed: 5 /* brisk */))");
/// # Ok::<(), sidestep::Error>(())
/// ```
#[derive(Debug)]
pub struct Outline<'a> {
    pub(super) text: &'a str,
    /// Each comes before those inside it.
    pub(super) nodes: Vec<Node>,
    /// The first node of each path.
    indices: HashMap<String, usize>,
}

#[derive(Debug)]
pub(super) struct Node {
    pub path: String,
    pub value: Range<usize>,
    /// Just past its opening bracket, if it has both brackets.
    pub inside: Option<usize>,
    pub entries: Vec<Entry>,
}

#[derive(Debug)]
pub(super) struct Entry {
    /// The index of its value.
    pub node: usize,
    /// Its key included.
    pub span: Range<usize>,
}

impl<'a> Outline<'a> {
    /// Reads as much of a text as makes sense.
    pub fn new(text: &'a str) -> Self {
        let mut outline = Self { text, nodes: Vec::new(), indices: HashMap::new() };
        outline.read(&mut tokens(text).collect::<Vec<_>>().as_slice(), String::new(), 0);
        outline
    }

    /// A value as it is written.
    pub fn get(&self, path: &str) -> Option<&'a str> {
        self.node(path).map(|node| &self.text[node.value.clone()])
    }

    /// Where a value begins.
    pub fn place(&self, path: &str) -> Option<Place> {
        self.node(path).map(|node| Place::of(self.text, node.value.start))
    }

    /// The path of each entry of a list, tuple, struct or map, in the order of the text.
    pub fn entries(&self, path: &str) -> impl Iterator<Item = &str> {
        let entries = self.node(path).into_iter().flat_map(|node| &node.entries);
        entries.map(|entry| self.nodes[entry.node].path.as_str())
    }

    pub(super) fn node(&self, path: &str) -> Option<&Node> {
        self.indices.get(path).map(|&index| &self.nodes[index])
    }

    /// Takes one value off the front of `rest`, and returns where it ends.
    fn read(&mut self, rest: &mut &[Token], path: String, depth: usize) -> Option<usize> {
        let fits = depth <= MAX_DEPTH && path.len() <= MAX_PATH && self.nodes.len() < MAX_VALUES;
        let first = *rest.split_off_first().filter(|_| fits)?;
        let named = first.is_word() && rest.first().is_some_and(|next| next.text == "(");
        let open = if named { *rest.split_off_first()? } else { first };
        if named && first.text == "Some" {
            self.read(rest, path, depth + 1)?;
            return Some(rest.split_off_first()?.span().end);
        }
        let index = self.nodes.len();
        self.indices.entry(path.clone()).or_insert(index);
        let entries = Vec::new();
        self.nodes.push(Node { path: path.clone(), value: first.span(), inside: None, entries });
        if !open.opens() {
            return Some(first.span().end);
        }
        let mut count = 0;
        while !rest.first()?.closes() {
            let start = rest[0];
            let keyed = rest.get(1).is_some_and(|next| next.text == ":");
            if start.text == "," {
                rest.split_off_first();
                continue;
            }
            let inner =
                match keyed.then(|| ron::from_str::<String>(&with_plain_backslashes(start.text))) {
                    None => format!("{path}[{count}]"),
                    Some(Ok(key)) => format!("{path}[{key:?}]"),
                    Some(Err(_)) if path.is_empty() => start.text.to_owned(),
                    Some(Err(_)) => format!("{path}.{}", start.text),
                };
            *rest = &rest[if keyed { 2 } else { 0 }..];
            let node = self.nodes.len();
            let span = start.start..self.read(rest, inner, depth + 1)?;
            self.nodes[index].entries.push(Entry { node, span });
            count += 1;
        }
        let close = rest.split_off_first()?.span().end;
        let node = &mut self.nodes[index];
        node.value.end = close;
        node.inside = Some(open.span().end);
        Some(close)
    }
}
