//! Moves shots, and finds whom they, guns and flying grenades hurt.

use sidestep::glam::Vec3;
use sidestep::predict::{Fuse, Projectile};

use super::outcome::Outcome;
use crate::scenes::physics::{Body, DT, Solids, Stance, tick_at};
use crate::scenes::policy::Policy;
use crate::scenes::scenario::{Script, Thing};
use crate::scenes::state::State;

/// A grenade that is slower than this in m/s hurts nobody by its touch, unless that sets it off.
const SPENT: f32 = 1.0;

/// The bodies on their way through one tick, at whose end the state is.
pub(super) struct Strikes<'a> {
    pub solids: &'a Solids,
    /// Where each agent was a tick ago.
    pub before: &'a [Vec3],
    pub policy: &'a dyn Policy,
    pub outcome: &'a mut Outcome,
}

/// Fires the shots of this tick, and turns the guns.
pub(super) fn follow_script(script: &Script, state: &mut State) {
    let tick = state.tick;
    for (it, slot) in script.shots.iter().zip(&mut state.shots) {
        if tick_at(it.start) == tick {
            *slot = Some(it.live(script.owner(&it.owner)));
        }
    }
    for (it, slot) in script.guns.iter().zip(&mut state.guns) {
        *slot = it.live(tick, slot.map_or_else(|| script.owner(&it.owner), |it| it.owner));
    }
}

impl Strikes<'_> {
    /// Each body that a ball touches: after what share of its step, and which agent unless it is a player.
    fn touches<'s>(
        &'s self,
        state: &'s State,
        way: (Vec3, Vec3),
        radius: f32,
    ) -> impl Iterator<Item = (f32, Option<usize>)> {
        let agents = state.agents.iter().zip(self.before).enumerate().filter_map(
            move |(agent, (body, &before))| {
                let is_near = before.distance_squared(way.0)
                    < (way.1.length()
                        + radius
                        + 2.0 * body.build.height
                        + body.build.radius
                        + body.build.speed * DT)
                        .powi(2);
                is_near.then(|| {
                    Some((
                        body.struck(before, self.policy.stance(agent), way, radius)?,
                        Some(agent),
                    ))
                })?
            },
        );
        agents.chain(state.players.iter().filter_map(move |player| {
            let body = Body::of_player(player.position + player.velocity * DT);
            Some((body.struck(player.position, Stance::Upright, way, radius)?, None))
        }))
    }

    pub fn move_shots(&mut self, state: &mut State) {
        for index in 0..state.shots.len() {
            state.shots[index].take_if(|it| it.is_spent);
            let Some(mut shot) = state.shots[index] else { continue };
            let way = (shot.position, shot.velocity * DT);
            let bodies = self
                .touches(state, way, shot.radius)
                .filter(|it| it.1.is_none() || it.1 != shot.owner);
            let level = shot.stopped(self.solids, &state.vehicles).map(|share| (share, None));
            let first = level.into_iter().chain(bodies).min_by(|a, b| a.0.total_cmp(&b.0));
            if let Some((_, Some(agent))) = first.filter(|_| shot.damage > 0.0) {
                self.outcome.hurt(
                    agent,
                    Some(Thing::Shot(index)),
                    shot.damage,
                    state.time(),
                    self.policy,
                );
            }
            shot.position += way.1 * first.map_or(1.0, |it| it.0);
            shot.is_spent = first.is_some();
            state.shots[index] = Some(shot);
        }
    }

    pub fn fire_guns(&mut self, state: &State) {
        for (index, gun) in state.guns.iter().enumerate() {
            let Some(gun) = gun.filter(|it| it.damage_per_second > 0.0) else { continue };
            for (agent, body) in
                state.agents.iter().enumerate().filter(|it| Some(it.0) != gun.owner)
            {
                if gun.hurts(body, self.policy.stance(agent), self.solids, &state.vehicles) {
                    let damage = gun.damage_per_second * DT;
                    self.outcome.add(agent, Thing::Gun(index), damage, state.time(), self.policy);
                }
            }
        }
    }

    /// For a grenade of a kind that has just gone along a `way`: hurts those whom its touch does, and
    /// returns where a body sets it off, if one does.
    pub fn by_grenade(
        &mut self,
        state: &State,
        index: usize,
        kind: &Projectile,
        way: (Vec3, Vec3),
    ) -> Option<Vec3> {
        let goes_off = kind.fuse == Fuse::Impact;
        if !goes_off && (kind.touch_damage == 0.0 || way.1.length() < SPENT * DT) {
            return None;
        }
        // What it starts inside has thrown it, or has been touched already.
        let mut touches: Vec<_> =
            self.touches(state, way, kind.physics.radius).filter(|it| it.0 > 0.0).collect();
        touches.sort_by(|a, b| a.0.total_cmp(&b.0));
        touches.truncate(if goes_off { 1 } else { usize::MAX });
        for agent in touches.iter().filter_map(|it| it.1).filter(|_| kind.touch_damage > 0.0) {
            self.outcome.hurt(
                agent,
                Some(Thing::Grenade(index)),
                kind.touch_damage,
                state.time(),
                self.policy,
            );
        }
        touches.first().filter(|_| goes_off).map(|it| way.0 + way.1 * it.0)
    }
}
