//! Finds values in RON text by their paths, and changes them in place.

use std::collections::HashMap;
use std::ops::Range;

use super::MAX_DEPTH;
use super::tokens::{Token, string_length, tokens, with_plain_backslashes};
use crate::{Error, Place, Result};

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
    text: &'a str,
    /// Each comes before those inside it.
    nodes: Vec<Node>,
    /// The first node of each path.
    indices: HashMap<String, usize>,
}

#[derive(Debug)]
struct Node {
    path: String,
    value: Range<usize>,
    /// Just past its opening bracket, if it has both brackets.
    inside: Option<usize>,
    /// Its last entry, key included.
    last: Option<Range<usize>>,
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

    /// The text with one value replaced by `value`, which is RON. A field or key that is absent is
    /// added. Every other byte stays as it is.
    pub fn set(&self, path: &str, value: &str) -> Result<String> {
        let mut text = self.text.to_owned();
        if let Some(node) = self.node(path) {
            text.replace_range(node.value.clone(), value);
            return Ok(text);
        }
        let refused = || Error::invalid(path, "has no place in this text");
        let holds = |node: &&Node| {
            let rest = path.strip_prefix(&node.path);
            node.path.is_empty() || rest.is_some_and(|rest| rest.starts_with(['.', '[']))
        };
        let parent = self.nodes.iter().rfind(holds).ok_or_else(refused)?;
        let inside = parent.inside.ok_or_else(refused)?;
        let entry = entry(&path[parent.path.len()..], value).ok_or_else(refused)?;
        let close = parent.value.end - 1;
        let end = parent.last.as_ref().map_or(inside, |last| last.end);
        let line = line_start(self.text, close);
        if line > end && self.text[line..close].trim().is_empty() {
            let indent = match &parent.last {
                Some(last) => self.indent(last.start).to_owned(),
                None => format!("{}    ", self.indent(close)),
            };
            let ending = if self.text[..line].ends_with("\r\n") { "\r\n" } else { "\n" };
            text.insert_str(line, &format!("{indent}{entry},{ending}"));
            if parent.last.is_some() && tokens(&self.text[end..close]).next().is_none() {
                text.insert(end, ',');
            }
        } else {
            text.insert_str(end, &if parent.last.is_some() { format!(", {entry}") } else { entry });
        }
        Ok(text)
    }

    fn node(&self, path: &str) -> Option<&Node> {
        self.indices.get(path).map(|&index| &self.nodes[index])
    }

    fn indent(&self, at: usize) -> &str {
        let line = &self.text[line_start(self.text, at)..at];
        &line[..line.len() - line.trim_start().len()]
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
        self.nodes.push(Node { path: path.clone(), value: first.span(), inside: None, last: None });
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
            self.nodes[index].last = Some(start.start..self.read(rest, inner, depth + 1)?);
            count += 1;
        }
        let close = rest.split_off_first()?.span().end;
        let node = &mut self.nodes[index];
        node.value.end = close;
        node.inside = Some(open.span().end);
        Some(close)
    }
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |at| at + 1)
}

/// Writes `.a["b"].c` as `a: {"b": (c: value)}`.
fn entry(mut path: &str, value: &str) -> Option<String> {
    let mut text = String::new();
    let mut closing = Vec::new();
    while !path.is_empty() {
        let (key, rest, brackets) = if path.starts_with("[\"") {
            let (key, rest) = path[1..].split_at(string_length(&path[1..]));
            (key, rest.strip_prefix(']')?, ('{', '}'))
        } else {
            let path = path.strip_prefix('.').unwrap_or(path);
            let (key, rest) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
            (Some(key).filter(|key| !key.is_empty())?, rest, ('(', ')'))
        };
        if !text.is_empty() {
            text.push(brackets.0);
            closing.push(brackets.1);
        }
        text.extend([key, ": "]);
        path = rest;
    }
    text.push_str(value);
    text.extend(closing.into_iter().rev());
    Some(text)
}
