//! Answers a position query at once.

use super::answer::Position;
use super::judge::{Judge, Question};
use super::points::Points;
use super::query::PositionQuery;
use super::search::PositionSearch;
use crate::Result;
use crate::danger::DangerView;
use crate::debug::Shape;
use crate::plan::{self, Effort, Mover, Planner, RouteEvaluator};
use crate::util::work::Meter;

/// Runs position queries with no [`World`](crate::World) and no budget. It holds only scratch memory:
/// keep one for each thread.
#[derive(Clone, Debug, Default)]
pub struct PositionFinder {
    planner: Planner,
    search: PositionSearch,
}

impl PositionFinder {
    /// The best places for a body, the best first. There are none if no place passes the query, or if
    /// the body is off the grid. The `view` gives the body's size, and the danger that it knows.
    pub fn find(
        &mut self,
        view: &DangerView,
        body: &Mover,
        query: &PositionQuery,
        points: &Points,
    ) -> Result<&[Position]> {
        judge(view, body, query, points, |judge| {
            self.search.run(judge, &mut self.planner, false);
        })?;
        Ok(self.search.found())
    }

    /// Passes on a [`Shape::Score`] for each place that passes a query, as if a straight run led
    /// there. It is meant for debugging, and takes far longer than [`Self::find`].
    pub fn heat_map(
        view: &DangerView,
        body: &Mover,
        query: &PositionQuery,
        points: &Points,
        mut draw: impl FnMut(Shape),
    ) -> Result<()> {
        judge(view, body, query, points, |judge| judge.draw(&mut draw))
    }
}

fn judge(
    view: &DangerView,
    body: &Mover,
    query: &PositionQuery,
    points: &Points,
    with: impl FnOnce(&Judge),
) -> Result<()> {
    let meter = Meter::unlimited();
    let usual = plan::evaluator(view, body, &meter)?;
    let evaluator = RouteEvaluator { horizon: view.horizon(), effort: Effort::Never, ..usual };
    let question = Question { query: query.clone(), points: points.clone(), start: body.position };
    question.check()?;
    with(&Judge::new(&evaluator, &question, &[]));
    Ok(())
}
