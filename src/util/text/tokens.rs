//! Splits RON into tokens. It accepts anything, so that it can describe a broken file too.

use std::borrow::Cow;
use std::ops::Range;

/// A string that ends with one of these is a path, whatever its backslashes look like.
const EXTENSIONS: [&str; 5] = [".ron", ".map", ".obj", ".gltf", ".glb"];

/// A word, a number, a quoted string or one other character.
#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub start: usize,
    pub text: &'a str,
}

impl Token<'_> {
    pub fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn opens(self) -> bool {
        matches!(self.text, "(" | "[" | "{")
    }

    pub fn closes(self) -> bool {
        matches!(self.text, ")" | "]" | "}")
    }

    pub fn is_word(self) -> bool {
        self.text.starts_with(in_word)
    }
}

fn in_word(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '.' | '+' | '-')
}

/// Everything but spaces, comments and `#![...]` attributes.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        loop {
            let rest = &text[start..];
            let first = rest.chars().next()?;
            let (length, counts) = match first {
                '/' if rest.starts_with("//") => (rest.find('\n').unwrap_or(rest.len()), false),
                '/' if rest.starts_with("/*") => (comment_length(rest), false),
                '#' if rest.starts_with("#![") => (past(rest, 0, "]"), false),
                '"' => (string_length(rest), true),
                'r' if rest[1..].trim_start_matches('#').starts_with('"') => {
                    let quote = past(rest, 0, "\"");
                    (past(rest, quote, &format!("\"{}", &rest[1..quote - 1])), true)
                }
                _ if in_word(first) => (rest.find(|it| !in_word(it)).unwrap_or(rest.len()), true),
                _ => (first.len_utf8(), !first.is_ascii_whitespace() && first != '\u{FEFF}'),
            };
            let token = Token { start, text: &rest[..length] };
            start += length;
            if counts {
                return Some(token);
            }
        }
    })
}

fn past(text: &str, from: usize, end: &str) -> usize {
    text[from..].find(end).map_or(text.len(), |at| from + at + end.len())
}

fn comment_length(text: &str) -> usize {
    let mut depth = 0_usize;
    let mut at = 0;
    while let Some(pair) = text.as_bytes().get(at..at + 2) {
        match pair {
            b"/*" => depth += 1,
            b"*/" if depth == 1 => return at + 2,
            b"*/" => depth -= 1,
            _ => {}
        }
        at += if matches!(pair, b"/*" | b"*/") { 2 } else { 1 };
    }
    text.len()
}

/// The length of the quoted string that `text` starts with.
pub(super) fn string_length(text: &str) -> usize {
    let mut escaped = false;
    for (at, byte) in text.bytes().enumerate().skip(1) {
        if byte == b'"' && !escaped {
            return at + 1;
        }
        escaped = byte == b'\\' && !escaped;
    }
    text.len()
}

/// Doubles the backslashes of strings that were typed as Windows shows paths.
pub(super) fn with_plain_backslashes(text: &str) -> Cow<'_, str> {
    if !text.contains('\\') {
        return text.into();
    }
    let mut mended = String::new();
    let mut done = 0;
    for token in tokens(text).filter(|it| it.text.starts_with('"') && it.text.contains('\\')) {
        let lower = token.text.trim_end_matches('"').to_lowercase();
        let is_path = EXTENSIONS.iter().any(|it| lower.ends_with(it))
            && !lower.contains("\\\\")
            && !lower.contains("\\u{");
        if !lower.contains("\\\"") && (is_path || ron::from_str::<String>(token.text).is_err()) {
            mended.extend([&text[done..token.start], &token.text.replace('\\', "\\\\")]);
            done = token.span().end;
        }
    }
    (mended + &text[done..]).into()
}
