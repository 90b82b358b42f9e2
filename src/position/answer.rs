//! What a position query answers.

use std::fmt;

use arrayvec::ArrayVec;
use educe::Educe;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::query::Rules;
use super::term::{Ranges, Term};
use crate::plan::Route;

/// A place that passes a query. It prints as its score, term by term.
#[derive(Educe, Debug, Default, PartialEq, Serialize, Deserialize)]
#[educe(Clone)]
#[non_exhaustive]
pub struct Position {
    /// Where the feet are, in meters.
    pub place: Vec3,
    /// The product of the query's curves.
    pub score: f32,
    /// Whether the body must crouch there to have its cover.
    pub crouches: bool,
    /// The way there, with its waits.
    pub route: Route,
    /// Seconds until the body is there.
    pub arrival: f32,
    terms: ArrayVec<(Term, f32, f32), { Term::COUNT }>,
}

impl Position {
    /// Each term that the query reads, its value here, and the factor that its curves give the score.
    pub fn terms(&self) -> impl Iterator<Item = (Term, f32, f32)> {
        self.terms.iter().copied()
    }

    pub(super) fn set_terms(&mut self, rules: &Rules, known: &Ranges) {
        self.terms.clear();
        for term in rules.terms() {
            if self.terms.iter().all(|it| it.0 != term) {
                let curves = rules.curves.iter().filter(|it| it.input == term);
                self.terms.push((
                    term,
                    known[term].0,
                    curves.map(|it| it.at(known[term].0)).product(),
                ));
            }
        }
    }

    pub(crate) fn shift(&mut self, by: Vec3) {
        self.place += by;
        self.route.shift(by);
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1} scores {:.2}", self.place, self.score)?;
        for (index, (term, value, factor)) in self.terms().enumerate() {
            write!(f, "{} {term:?} {value:.2}", if index == 0 { ':' } else { ',' })?;
            if factor != 1.0 {
                write!(f, " (× {factor:.2})")?;
            }
        }
        Ok(())
    }
}
