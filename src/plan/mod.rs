//! Routes through space and time: escapes, ways past danger, and interception.

mod bypass;
mod course;
mod fan;
mod far;
mod flood;
mod follow;
mod guess;
mod hunter;
mod intercept;
mod label;
mod ledge;
mod mover;
mod planner;
mod refine;
mod rollout;
mod route;
mod search;
mod sliced;
mod squad;
mod way;

pub use course::Course;
pub(crate) use course::STANDING;
pub(crate) use follow::{Cursor, Steering};
pub use guess::Guesser;
pub(crate) use guess::STRAIGHT_SECONDS;
pub(crate) use hunter::Hunter;
pub use hunter::Intercept;
pub use intercept::Interceptor;
pub use mover::Mover;
pub(crate) use planner::outcome_of;
pub use planner::{Outcome, Planner, Verdict};
pub(crate) use rollout::{COMFORTABLE, Candidate, Effort, Rollout, RouteEvaluator};
pub(crate) use route::ROOM;
pub use route::{Route, Via, Waypoint};
pub(crate) use sliced::SlicedSearch;
pub(crate) use squad::Squad;
