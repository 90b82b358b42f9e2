//! The calls by which a game has agents choose positions, and checks their lines of fire.

use glam::{Vec3, Vec3Swizzles};

use super::World;
use crate::agent::Order;
use crate::behavior::{Agent, Inquiry};
use crate::danger::{Leg, LineOfFire, Subject};
use crate::position::{Points, Position, PositionQuery, Question};
use crate::util::check;
use crate::{AgentId, Result};

/// A friend is followed in steps of this many seconds.
const STEP: f32 = 0.05;

impl World {
    /// Orders an agent to take the best position of a query and hold it. It moves when that no longer
    /// passes, as when it is flanked or a grenade lands.
    ///
    /// Repeat the call with the same query as the points move: the agent then keeps its position while
    /// that does, and `within` still counts from where it was first ordered.
    pub fn take_position(
        &mut self,
        agent: AgentId,
        query: &PositionQuery,
        points: &Points,
    ) -> Result<()> {
        points.check()?;
        let start = self.latest_position(agent)?;
        let Agent { state, tasks, .. } = self.agents.get_mut(agent)?;
        if let Order::TakePosition(question) = &mut state.order
            && question.query == *query
        {
            question.points.clone_from(points);
            return Ok(());
        }
        let question = Question { query: query.clone(), points: points.clone(), start };
        tasks.take_position.reserve_for(&question);
        state.set_order(Order::TakePosition(Box::new(question)));
        Ok(())
    }

    /// The position that an agent goes to or holds, as it was scored when it was chosen.
    pub fn position_of(&self, agent: AgentId) -> Option<&Position> {
        let agent = self.agents.get(agent).ok()?;
        agent.tasks.take_position.position().filter(|_| !agent.state.has_new_order())
    }

    /// Asks for an agent's best positions, and leaves its order as it is. The budget answers with
    /// [`EventKind::PositionsFound`](crate::EventKind::PositionsFound), mostly in the next update. A new
    /// question replaces the last.
    pub fn ask_positions(
        &mut self,
        agent: AgentId,
        query: &PositionQuery,
        points: &Points,
    ) -> Result<()> {
        points.check()?;
        let start = self.latest_position(agent)?;
        let Agent { state, task, tasks, .. } = self.agents.get_mut(agent)?;
        let question = Question { query: query.clone(), points: points.clone(), start };
        match &mut tasks.take_position.asked {
            Some(inquiry) => inquiry.ask(&question),
            none => *none = Some(Box::new(Inquiry::new(question))),
        }
        task.choose_within(state, 0.0, self.now);
        Ok(())
    }

    /// The answer to [`Self::ask_positions`], the best first, or `None` until there is one.
    pub fn positions(&self, agent: AgentId) -> Option<&[Position]> {
        self.agents.get(agent).ok()?.tasks.take_position.asked.as_ref()?.answer()
    }

    /// The first of a shooter's team who would be hit if it fired along a `line`, and in how many
    /// seconds, within the next `seconds`. Friends are taken to follow their routes, or to walk on.
    pub fn friend_in_line(
        &self,
        shooter: AgentId,
        line: &LineOfFire,
        seconds: f32,
    ) -> Result<Option<(AgentId, f32)>> {
        let team = self.agents.get(shooter)?.state.team;
        line.check()?;
        check::range("seconds", seconds, 0.0..=10.0, "s")?;
        let friends = self.agents.iter().filter(|it| it.0 != shooter && it.1.state.team == team);
        let hits =
            friends.filter_map(|(id, friend)| Some((id, self.first_hit(friend, line, seconds)?)));
        Ok(hits.min_by(|a, b| a.1.total_cmp(&b.1)))
    }

    fn first_hit(&self, agent: &Agent, line: &LineOfFire, seconds: f32) -> Option<f32> {
        let settings = &self.profiles.find(agent.state.profile)?.agent;
        let mut body = agent.state.mover(settings);
        let reach =
            line.range + settings.body.radius + seconds * body.speed.max(body.velocity.length());
        if body.position.xz().distance(line.muzzle.xz()) > reach {
            return None;
        }
        let situation = self.situation();
        let crouches = agent.state.advice.is_some_and(|it| it.action == crate::Action::Crouch);
        let (path, mut cursor) = (agent.path(), agent.path().cursor);
        (0..=(seconds / STEP) as u32).find_map(|step| {
            let (from, start) = (body.position, step as f32 * STEP);
            if agent.state.advice.is_some() {
                let wanted =
                    cursor.steer(&path.route, &body, path.age(self.now) + start, STEP).velocity();
                body.velocity = body.velocity.move_towards(wanted, body.acceleration * STEP);
            }
            let next = from + body.velocity * STEP;
            body.position = next.with_y(self.terrain.grid().floor_at(next).unwrap_or(next.y));
            let share =
                if crouches && body.velocity == Vec3::ZERO { Subject::CROUCHED } else { 1.0 };
            let size = Subject {
                height: settings.body.height * share,
                ..Subject::new(settings.body.radius)
            };
            let time =
                line.touch(&Leg { from, to: body.position, start, end: start + STEP }, &size)?;
            let is_seen = situation.danger(size).sightlines().sees_body(
                line.muzzle,
                body.position,
                size.height,
            );
            (is_seen && time <= seconds).then_some(time)
        })
    }

    /// Where the game has last said that an agent is.
    fn latest_position(&mut self, agent: AgentId) -> Result<Vec3> {
        let known = self.agents.get(agent)?.state.body.position;
        Ok(self.agents.io.observation(agent)?.map_or(known, |it| it.position))
    }
}
