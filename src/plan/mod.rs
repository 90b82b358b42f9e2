//! Routes through space and time: escapes, ways past danger, and interception.

mod bypass;
mod course;
mod errand;
mod fan;
mod follow;
mod guess;
mod hunter;
mod intercept;
mod label;
mod mover;
mod planner;
mod refine;
mod route;
mod search;
mod squad;
mod trial;
mod way;

pub use course::Course;
pub(crate) use course::STANDING;
pub(crate) use errand::Errand;
pub(crate) use follow::{Cursor, Lane, Steering};
pub use guess::Guesser;
pub(crate) use guess::STRAIGHT_SECONDS;
pub(crate) use hunter::Hunter;
pub use intercept::{Intercept, Interceptor};
pub use mover::Mover;
pub(crate) use planner::{COMFORTABLE, ROOM, outcome_of};
pub use planner::{Outcome, Planner, Verdict};
pub use route::{Route, Via, Waypoint};
pub(crate) use squad::Squad;
pub(crate) use trial::{Effort, Judge, Trial};
