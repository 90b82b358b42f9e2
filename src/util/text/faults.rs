//! Turns the RON parser's errors into messages that name the cause and the cure.
#![expect(clippy::wildcard_enum_match_arm, reason = "ron has some fifty kinds of error")]

use ron::error::{Error as Code, Position, SpannedError};

use super::MAX_DEPTH;
use super::tokens::{Token, tokens};
use crate::{Error, Place, Result};

/// A name at least this like another, from 0 to 1, is taken for a slip.
const ALIKE: f64 = 0.55;
/// Longer text is no misspelled name, and would be slow to compare.
const LONGEST_NAME: usize = 200;

/// The name that `found` is most likely a misspelling of.
pub fn nearest<'a>(found: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let found = (found.len() <= LONGEST_NAME).then(|| found.to_lowercase())?;
    let likeness = |name: &'a str| {
        let lower = name.to_lowercase();
        let part =
            found.len().min(lower.len()) > 3 && (lower.contains(&found) || found.contains(&lower));
        let floor = if part { ALIKE } else { 0.0 };
        (strsim::normalized_damerau_levenshtein(&found, &lower).max(floor), name)
    };
    let alike = names.into_iter().map(likeness).filter(|it| it.0 >= ALIKE);
    alike.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|best| best.1)
}

/// Refuses deep nesting before the parser meets it: that looks ahead to the end of each bracket, and
/// does not name its own limit. Refuses a byte that did not decode too, unless it is in a comment.
pub(super) fn check_tokens(text: &str) -> Result<()> {
    let mut depth = 0_usize;
    for token in tokens(text) {
        depth = (depth + usize::from(token.opens())).saturating_sub(token.closes().into());
        if depth > MAX_DEPTH {
            let problem = format!("brackets are nested past the limit of {MAX_DEPTH}");
            return Err(Place::of(text, token.start).error(problem));
        }
        if let Some(at) = token.text.find(char::REPLACEMENT_CHARACTER) {
            let problem = "this character is not UTF-8; save the file as UTF-8";
            return Err(Place::of(text, token.start + at).error(problem));
        }
    }
    Ok(())
}

pub(super) fn explain(text: &str, error: &SpannedError) -> Error {
    let all: Vec<Token> = tokens(text).collect();
    if all.is_empty() {
        return Error::read("the file is empty, or holds only comments");
    }
    let start = offset(text, error.span.start);
    let end = offset(text, error.span.end);
    // The parser's span begins anywhere from the token before the fault to the fault itself.
    let near = |name: &str| all.iter().rfind(|it| it.start <= end && it.text == name);
    let next = all.iter().find(|it| it.start >= start);
    let here = next.map_or(text.trim_end().len(), |it| it.start);
    let at = |name: &str| near(name).map_or(here, |it| it.start);
    // These come only from text that has parsed so far, in which a string may span lines.
    let parsed = matches!(
        error.code,
        Code::NoSuchStructField { .. }
            | Code::NoSuchEnumVariant { .. }
            | Code::DuplicateStructField { .. }
            | Code::MissingStructField { .. }
    );
    let stray = first_stray(&all, end).filter(|it| !(parsed && text[it.0..].starts_with('"')));
    let (offset, problem) = stray.unwrap_or_else(|| match &error.code {
        Code::Message(message) => (here, message.clone()),
        Code::NoSuchStructField { expected, found, .. } => {
            (at(found), unknown("field", found, expected))
        }
        Code::NoSuchEnumVariant { expected, found, .. } => {
            (at(found), unknown("choice", found, expected))
        }
        Code::DuplicateStructField { field, .. } => {
            (at(field), format!("duplicate field: `{field}` is given twice; keep one"))
        }
        Code::MissingStructField { field, .. } => {
            (at(")"), format!("the field `{field}` is missing before this bracket"))
        }
        Code::ExpectedDifferentStructName { expected, found } => {
            (at(found), format!("expected `{expected}` here, or no name at all, not `{found}`"))
        }
        code => unclosed(&all)
            .filter(|_| all.last().is_some_and(|last| last.span().end <= end))
            .unwrap_or_else(|| syntax(code, &all, here, end)),
    });
    Error::Read { place: Place::of(text, offset), problem }
}

fn offset(text: &str, Position { line, col }: Position) -> usize {
    let start: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    text[start..].char_indices().nth(col.saturating_sub(1)).map_or(text.len(), |it| start + it.0)
}

fn unknown(what: &str, found: &str, names: &[&'static str]) -> String {
    match nearest(found, names.iter().copied()) {
        Some(name) => format!("there is no {what} `{found}` here; did you mean `{name}`?"),
        None => format!("there is no {what} `{found}` here; the {what}s are {}", names.join(", ")),
    }
}

/// The first thing up to `end` that people type and RON does not allow.
fn first_stray(all: &[Token], end: usize) -> Option<(usize, String)> {
    let mut seen = all.iter().enumerate().take_while(|(_, token)| token.start <= end);
    seen.find_map(|(index, token)| {
        let problem = match token.text {
            "“" | "”" | "„" | "«" | "»" | "‘" | "’" => {
                "this is a curly quote; type a straight one: \"".to_owned()
            }
            "'" => "text goes between double quotes (\"), not single ones".to_owned(),
            "#" => "a comment starts with //, not #".to_owned(),
            "=" => "a field and its value are joined by `:`, not `=`".to_owned(),
            ";" => "entries are separated by commas, not semicolons".to_owned(),
            "−" | "–" | "—" => "this is a dash; type a plain minus: -".to_owned(),
            "\u{A0}" | "\u{202F}" => "this is a non-breaking space; type a plain one".to_owned(),
            text if text.starts_with(char::is_control) => {
                format!("there is an invisible control character here, {text:?}; delete it")
            }
            ":" => return decimal_comma(all.get(index + 1..)?),
            text if text.starts_with('"') && text.contains('\n') => {
                "this text has no closing straight quote (\") on its line".to_owned()
            }
            _ => return None,
        };
        Some((token.start, problem))
    })
}

/// Finds `1,5` at the start of some tokens.
fn decimal_comma(tokens: &[Token]) -> Option<(usize, String)> {
    let [whole, comma, part, ..] = tokens else { return None };
    let digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let joined = comma.text == "," && whole.span().end + 1 == part.start;
    (joined && digits(whole.text.trim_start_matches('-')) && digits(part.text)).then(|| {
        let left = whole.text;
        let right = part.text;
        (whole.start, format!("decimals take a point, not a comma: write {left}.{right}"))
    })
}

/// Finds a number in the middle of which the parser stopped: `3.5f`, `2m`, or `1.0` for `1`.
fn broken_number(all: &[Token], end: usize) -> Option<(usize, String)> {
    let token = all.iter().find(|it| it.start < end && end < it.span().end)?;
    let is_number = |text: &str| text.parse::<f64>().is_ok_and(f64::is_finite);
    let number = token.text.trim_end_matches(char::is_alphabetic);
    let problem = if is_number(token.text) {
        let whole = number.split_once('.').filter(|it| it.0.len() == end - token.start)?.0;
        format!("expected a whole number, such as {whole}, not {number}")
    } else if is_number(number) {
        format!("a number takes no letter or unit after it: write {number}, not {}", token.text)
    } else {
        return None;
    };
    Some((token.start, problem))
}

fn unclosed(all: &[Token]) -> Option<(usize, String)> {
    let mut open = Vec::new();
    for token in all {
        if token.opens() {
            open.push(token);
        } else if token.closes() {
            open.pop();
        }
    }
    open.last().map(|it| (it.start, format!("the file ends before this `{}` is closed", it.text)))
}

fn syntax(code: &Code, all: &[Token], here: usize, end: usize) -> (usize, String) {
    let from = |offset| &all[all.partition_point(|it| it.start < offset)..];
    let found = from(end).first().map_or("", |it| it.text);
    let after = from(end).first().map_or(here, |it| it.start);
    if let Some(fault) = broken_number(all, end) {
        return fault;
    }
    let problem = match code {
        Code::ExpectedStructLike | Code::ExpectedNamedStructLike(_) if found == "[" => {
            "use round brackets here, as in (1, 0, 2); square ones are for lists"
        }
        Code::ExpectedStructLike | Code::ExpectedNamedStructLike(_) => "expected `(` here",
        Code::ExpectedComma => "a comma is missing before this, or a bracket is wrong",
        Code::ExpectedStructLikeEnd | Code::ExpectedDifferentLength { .. } => {
            let open = all.iter().rposition(|it| it.start < end && it.opens()).unwrap_or(0);
            let mut inside = (open..all.len()).take_while(|&index| !all[index].closes());
            let comma = inside.find_map(|index| decimal_comma(&all[index..]));
            let otherwise = || (after, format!("the wrong number of values, or no `)`: {code}"));
            return comma.filter(|_| found != ")").unwrap_or_else(otherwise);
        }
        Code::ExpectedBoolean => "expected `true` or `false`, in small letters and without quotes",
        Code::ExpectedFloat => "expected a number such as 1.5, without quotes or a unit",
        Code::ExpectedInteger => "expected a whole number",
        Code::ExpectedString => "expected text between double quotes",
        Code::ExpectedArray => "expected a list between square brackets",
        Code::ExpectedMap => "expected a map such as {\"name\": value}",
        Code::ExpectedMapColon => "expected `:` after the name",
        Code::ExpectedIdentifier => "expected a name here, without quotes",
        Code::TrailingCharacters => "this stands after the end; is there a `)` too many above?",
        other => return (here, other.to_string()),
    };
    (after, problem.to_owned())
}
