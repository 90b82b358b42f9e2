//! Routes through space and time: escapes, ways past danger, and interception.

mod course;
mod follow;
mod guess;
mod intercept;
mod mover;
mod planner;
mod refine;
mod route;
mod search;
mod trial;

pub use course::Course;
pub(crate) use follow::{Cursor, Steering};
pub use guess::Guesser;
pub(crate) use guess::STANDING;
pub(crate) use intercept::Hunter;
pub use intercept::{Intercept, Interceptor};
pub use mover::Mover;
pub(crate) use planner::outcome_of;
pub use planner::{Outcome, Planner, Verdict};
pub use route::{Route, Via, Waypoint};
pub(crate) use trial::{Judge, Trial};
