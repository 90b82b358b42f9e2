//! A position query as a designer writes it, in RON.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize};

use super::term::{Ranges, Term};
use crate::util::curve::{Condition, Curve};
use crate::util::{check, text};
use crate::{Error, Result};

const SHIPPED: [(&str, &str); 3] = [
    ("cover", include_str!("../../behaviors/positions/cover.ron")),
    ("flank", include_str!("../../behaviors/positions/flank.ron")),
    ("retreat", include_str!("../../behaviors/positions/retreat.ron")),
];
/// The most conditions, curves, and points of a curve.
const MAX_ENTRIES: usize = 64;

/// Says which places will do, and which of those are best. Clones share their memory.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Rules", into = "Rules")]
pub struct PositionQuery(pub(super) Arc<Rules>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "PositionQuery", default, deny_unknown_fields)]
pub(super) struct Rules {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    pub within: f32,
    pub count: usize,
    pub spacing: f32,
    pub peek: bool,
    pub when: Vec<Condition<Term>>,
    pub curves: Vec<Curve<Term>>,
}

impl Default for Rules {
    fn default() -> Self {
        let (when, curves) = Default::default();
        Self { version: 1, within: 15.0, count: 3, spacing: 1.5, peek: false, when, curves }
    }
}

/// Refuses at once, so that a newer file is not blamed for its new fields.
fn known_version<'a, D: Deserializer<'a>>(from: D) -> std::result::Result<u32, D::Error> {
    match u32::deserialize(from)? {
        1 => Ok(1),
        other => Err(serde::de::Error::custom(format!(
            "this position query has version {other}, but this Sidestep reads version 1"
        ))),
    }
}

impl PositionQuery {
    /// The names of the queries that are built into the library.
    pub fn shipped_names() -> impl Iterator<Item = &'static str> {
        SHIPPED.into_iter().map(|(name, _)| name)
    }

    /// The commented text of a shipped query, for a designer to start from.
    pub fn shipped_text(name: &str) -> Option<&'static str> {
        SHIPPED.into_iter().find(|it| it.0.eq_ignore_ascii_case(name)).map(|(_, text)| text)
    }

    /// A query that is built into the library: `cover`, `flank` or `retreat`.
    pub fn shipped(name: &str) -> Result<Self> {
        Self::parse(Self::shipped_text(name).ok_or_else(|| {
            let names = Self::shipped_names().collect::<Vec<_>>().join(", ");
            Error::invalid(name, format!("is not a shipped position query; those are {names}"))
        })?)
    }

    /// Reads and checks a RON file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::parse(&text::read(path)?).map_err(|error| error.in_file(path))
    }

    /// Reads and checks RON text.
    pub fn parse(text: &str) -> Result<Self> {
        Self::try_from(text::parse_ron::<Rules>(text)?)
            .map_err(|error| text::locate(text, "", error))
    }

    /// The same query, for places at most `meters` from the start.
    pub fn within(&self, meters: f32) -> Result<Self> {
        Self::try_from(Rules { within: meters, ..Rules::from(self.clone()) })
    }
}

impl TryFrom<Rules> for PositionQuery {
    type Error = Error;

    fn try_from(rules: Rules) -> Result<Self> {
        let points = rules.curves.iter().map(|it| it.points.len()).max().unwrap_or(0);
        check::count("conditions", rules.when.len(), MAX_ENTRIES)?;
        check::count("curves", rules.curves.len(), MAX_ENTRIES)?;
        check::count("points in a curve", points, MAX_ENTRIES)?;
        let numbers = [
            check::range("within", rules.within, 0.0..=100.0, "m"),
            check::range("count", rules.count as f32, 1.0..=16.0, ""),
            check::range("spacing", rules.spacing, 0.0..=100.0, "m"),
        ];
        let conditions = rules.when.iter().zip(0..).map(|(condition, index)| {
            let path = format!("when[{index}]");
            let (term, (low, high)) = (condition.input(), condition.input().limits());
            let most = if high < f32::MAX { format!(" and at most {high}") } else { String::new() };
            let problem = format!("can never hold: `{term:?}` is at least {low}{most}");
            condition.check(&path)?;
            condition.may_hold(low, high).then_some(()).ok_or_else(|| Error::invalid(path, problem))
        });
        let curves =
            rules.curves.iter().zip(0..).map(|(it, index)| it.check(&format!("curves[{index}]")));
        check::all(numbers.into_iter().chain(conditions).chain(curves))?;
        Ok(Self(Arc::new(rules)))
    }
}

impl From<PositionQuery> for Rules {
    fn from(query: PositionQuery) -> Self {
        Arc::unwrap_or_clone(query.0)
    }
}

impl Rules {
    /// The terms that it reads. Some may come twice.
    pub fn terms(&self) -> impl Iterator<Item = Term> {
        self.when.iter().map(|it| *it.input()).chain(self.curves.iter().map(|it| it.input))
    }

    /// The highest score of a place of which so much is known, or 0 if it cannot do.
    #[inline]
    pub fn highest(&self, known: &Ranges) -> f32 {
        let may_hold =
            |it: &Condition<Term>| it.may_hold(known[*it.input()].0, known[*it.input()].1);
        if !self.when.iter().all(may_hold) {
            return 0.0;
        }
        let factors = self.curves.iter().map(|it| it.highest(known[it.input].0, known[it.input].1));
        factors.fold(1.0, |score, factor| (score * factor).min(1e30))
    }
}
