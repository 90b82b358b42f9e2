//! An agent among several threats uses its reaction time to search for a way out, if the budget has
//! work to spare. It moves no sooner for that.

use glam::Vec3Swizzles;

use super::evasion::Reaction;
use super::settings::EvadeSettings;
use super::{Evade, refuge};
use crate::agent::{AgentContext, AgentState, Behavior, PathFollower, has_come, reacting_to};
use crate::behavior::context::{Scratch, ThinkContext};
use crate::plan::{Preplan, RouteEvaluator};
use crate::util::math2d::Bounds;

/// Fewer threats than this within so many meters are escaped with little search.
const SEVERAL: usize = 3;
const NEAR: f32 = 4.0;
/// The route is of no use to a body that sets off further than this from its start, in meters.
const SAME_PLACE: f32 = 0.2;

impl Evade {
    /// Begins or ends the search of an agent that has no base path and is not evading.
    pub(super) fn note_reaction(
        &mut self,
        agent: &AgentState,
        is_free: bool,
        context: AgentContext,
    ) {
        let world = context.world;
        let ends = reacting_to(agent, context).map(|it| it.0).reduce(f64::min).filter(|_| is_free);
        let Some(first) = ends else {
            self.reaction.take_if(|_| !self.wants_plan);
            return;
        };
        let around = Bounds::around(agent.body.position.xz(), NEAR);
        let heeded = agent.perception.in_view.iter().copied().filter(|it| it.weight > 0.0);
        let noticed = reacting_to(agent, context).map(|it| it.1).chain(heeded);
        let threats = noticed.filter(|it| world.map.bounds(it.threat).overlaps(around)).count();
        if threats < SEVERAL
            || self.wants_plan
            || self.reaction.is_some_and(|it| it.threats >= threats)
        {
            return;
        }
        let frame = f64::from(world.dt).max(f64::EPSILON);
        let whole = world.now + ((first - world.now) / frame).floor() * frame;
        let ends_at = if has_come(first, whole) { whole } else { whole + frame };
        self.reaction = Some(Reaction { ends_at, threats, search: Preplan::default() });
        self.path.clear(ends_at);
    }

    /// When it will act, if it has more to search for until then.
    #[inline]
    pub fn preplans_until(&self) -> Option<f64> {
        self.reaction.filter(|it| !it.search.is_done()).map(|it| it.ends_at)
    }

    /// Searches on, as far as the context's meter allows.
    pub fn preplan(
        &mut self,
        settings: EvadeSettings,
        agent: &AgentState,
        context: &mut ThinkContext,
    ) {
        let Some(Reaction { ends_at, search, .. }) = &mut self.reaction else { return };
        let mut noticed = std::mem::take(&mut context.scratch.noticed);
        noticed.clear();
        noticed.extend(reacting_to(agent, context.agent).map(|it| it.1));
        noticed.extend(agent.perception.in_view.iter().filter(|it| it.weight > 0.0));
        if let Some(first) = noticed.first() {
            let rules = settings.of(Behavior::Dodge);
            let refuge_cost = refuge::cost_of(rules, agent, first.threat, context);
            let plain = context.evaluator(agent);
            let view = plain.view.knowing(&noticed, false).at(*ends_at);
            let wait = (*ends_at - context.now()).max(0.0) as f32;
            let evaluator = RouteEvaluator {
                view,
                body: plain.body.after(plain.grid(), view.radius(), wait),
                horizon: view.horizon(),
                refuge_cost: Some(&refuge_cost),
                ..plain
            };
            let Scratch { planner, .. } = &mut *context.scratch;
            if self.path.route.points.is_empty() {
                planner.sliced.end_request();
            }
            planner.preplan(&evaluator, search, &mut self.path.route);
        }
        context.scratch.noticed = noticed;
    }

    /// The route that it found while it was reacting, if the body is where that begins.
    pub(super) fn take_preplanned<'a>(
        reaction: &mut Option<Reaction>,
        path: &'a PathFollower,
        agent: &AgentState,
    ) -> Option<&'a PathFollower> {
        let start = reaction.take().and(path.route.points.first())?;
        (start.position.distance(agent.body.position) < SAME_PLACE).then_some(path)
    }
}
