//! Changes values of RON text in place. Every other byte stays as it is.

use super::outline::{Node, Outline};
use super::tokens::{string_length, tokens};
use crate::{Error, Result};

const INDENT: &str = "    ";

impl Outline<'_> {
    /// The text with one value replaced by `value`, which is RON. A field or key that is absent is added.
    pub fn set(&self, path: &str, value: &str) -> Result<String> {
        if let Some(node) = self.node(path) {
            return Ok(
                [&self.text[..node.value.start], value, &self.text[node.value.end..]].concat()
            );
        }
        let holds = |node: &&Node| {
            let rest = path.strip_prefix(&node.path);
            node.path.is_empty() || rest.is_some_and(|rest| rest.starts_with(['.', '[']))
        };
        let parent = self.nodes.iter().rfind(holds).ok_or_else(|| no_place(path))?;
        let entry = entry(&path[parent.path.len()..], value).ok_or_else(|| no_place(path))?;
        self.append(parent, &[entry]).ok_or_else(|| no_place(path))
    }

    /// The text with `values` at the end of a list. A list that is absent is added.
    pub fn push(&self, path: &str, values: &[String]) -> Result<String> {
        let Some(list) = self.node(path) else {
            return Outline::new(&self.set(path, "[]")?).push_to_present(path, values);
        };
        let line = &self.text[line_start(self.text, list.value.start)..list.value.start];
        let is_on_own_line = tokens(line).count() == 2 && line.trim_end().ends_with(':');
        if self.get(path) == Some("[]") && is_on_own_line {
            let open = format!("[{}{}]", self.ending(), self.indent(list.value.start));
            return Outline::new(&self.set(path, &open)?).push_to_present(path, values);
        }
        self.append(list, values).ok_or_else(|| no_place(path))
    }

    fn push_to_present(&self, path: &str, values: &[String]) -> Result<String> {
        self.node(path).ok_or_else(|| no_place(path))?;
        self.push(path, values)
    }

    /// The text without an entry and its comma, and without its line if nothing else is on that.
    /// Comments beside it stay.
    pub fn remove(&self, path: &str) -> Result<String> {
        let find = |parent: &Node| {
            let at = parent.entries.iter().position(|it| self.nodes[it.node].path == path)?;
            Some((
                parent.entries[at].span.clone(),
                parent.entries[..at].last().map(|it| it.span.end),
            ))
        };
        let (span, after_previous) =
            self.nodes.iter().find_map(find).ok_or_else(|| no_place(path))?;
        let mut text = self.text.to_owned();
        let comma = tokens(&text[span.end..]).next().filter(|it| it.text == ",");
        let comma = comma.map(|it| span.end + it.start);
        comma.into_iter().for_each(|at| _ = text.remove(at));
        let end = text.len() - text[span.end..].trim_start_matches([' ', '\t']).len();
        let line = line_start(&text, span.start);
        let ending = ["\r\n", "\n"].into_iter().find(|it| text[end..].starts_with(it));
        let is_last_of_line = ending.is_some() || text[end..].starts_with([')', ']', '}']);
        let gone = match ending {
            Some(ending) if text[line..span.start].trim().is_empty() => line..end + ending.len(),
            _ => match after_previous.filter(|&at| text[at..span.start].trim_matches(' ') == ",") {
                Some(at) if is_last_of_line && comma.is_none() => at..span.end,
                Some(at) if is_last_of_line => at + 1..end,
                _ => span.start..end,
            },
        };
        text.replace_range(gone, "");
        Ok(text)
    }

    /// Each entry gets a line of its own if the closing bracket has one.
    fn append(&self, parent: &Node, entries: &[String]) -> Option<String> {
        let mut text = self.text.to_owned();
        let last = parent.entries.last().map(|it| &it.span);
        let (inside, close) = (parent.inside?, parent.value.end - 1);
        let end = last.map_or(inside, |last| last.end);
        let line = line_start(self.text, close);
        if line > end && self.text[line..close].trim().is_empty() {
            let indent = match last {
                Some(last) => self.indent(last.start).to_owned(),
                None => format!("{}{INDENT}", self.indent(close)),
            };
            let ending = if self.text[..line].ends_with("\r\n") { "\r\n" } else { "\n" };
            let lines = entries.iter().map(|entry| format!("{indent}{entry},{ending}"));
            text.insert_str(line, &lines.collect::<String>());
            if last.is_some() && tokens(&self.text[end..close]).next().is_none() {
                text.insert(end, ',');
            }
        } else if !entries.is_empty() {
            text.insert_str(end, &format!("{}{}", last.map_or("", |_| ", "), entries.join(", ")));
        }
        Some(text)
    }

    fn ending(&self) -> &'static str {
        if self.text.contains("\r\n") { "\r\n" } else { "\n" }
    }

    fn indent(&self, at: usize) -> &str {
        let line = &self.text[line_start(self.text, at)..at];
        &line[..line.len() - line.trim_start().len()]
    }
}

fn no_place(path: &str) -> Error {
    Error::invalid(path, "has no place in this text")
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_goes_with_its_comma_and_no_comment() {
        for (before, path, after) in [
            ("(a: [1, 2, 3])", "a[0]", "(a: [2, 3])"),
            ("(a: [1, 2, 3])", "a[1]", "(a: [1, 3])"),
            ("(a: [1, 2, 3])", "a[2]", "(a: [1, 2])"),
            ("(a: Some(1))", "a", "()"),
            ("(\r\n  a: 1,\r\n  b: (\r\n  2),\r\n)", "b", "(\r\n  a: 1,\r\n)"),
            ("(\n  a: 1, b: 2,\n  c: 3)", "b", "(\n  a: 1,\n  c: 3)"),
            ("(\n  // x\n  a: 1, // y\n  b: 2,\n)", "a", "(\n  // x\n  // y\n  b: 2,\n)"),
            ("(a: 1 /* x */, b: 2)", "a", "(/* x */ b: 2)"),
        ] {
            assert_eq!(Outline::new(before).remove(path).unwrap(), after);
        }
        assert!(Outline::new("(a: 1)").remove("b").is_err());
    }

    #[test]
    fn new_entries_follow_the_layout() {
        for (before, after) in [
            ("(a: [1])", "(a: [1, 8, 9])"),
            ("(b: 1)", "(b: 1, a: [8, 9])"),
            ("(a: [\n  1 // x\n])", "(a: [\n  1, // x\n  8,\n  9,\n])"),
            ("(\n b: 1,\n)", "(\n b: 1,\n a: [\n     8,\n     9,\n ],\n)"),
        ] {
            let values = ["8", "9"].map(str::to_owned);
            assert_eq!(Outline::new(before).push("a", &values).unwrap(), after);
        }
        assert!(Outline::new("(a: 1)").push("a", &[]).is_err());
    }
}
