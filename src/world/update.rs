//! The frame: take in observations, renew forecasts and stamps, then let each agent think.

use glam::{Vec3, Vec3Swizzles};

use super::tracker::Tick;
use super::{Member, Tracked, World};
use crate::behavior::{EXPLAINED_FOR, Situation};
use crate::flat::{self, Bounds};
use crate::nav::Grid;
use crate::plan::STANDING;
use crate::{Result, check};

/// Vehicles are forecast at least this far ahead, and this much beyond any look-ahead, in seconds.
pub(super) const LEAST_HORIZON: f32 = 3.0;
pub(super) const HORIZON_SLACK: f32 = 1.0;
/// The longest frame, in seconds.
const MAX_DT: f32 = 3600.0;
/// Steering assumes that the next frame is like the last, but no longer than this, in seconds.
const LONGEST_STEP: f32 = 0.1;
/// An agent whose position implies more than this has been teleported, in m/s.
const TELEPORT: f32 = 100.0;

impl World {
    /// Moves the clock on by `dt` seconds, which may be 0, and renews all advice.
    pub fn update(&mut self, dt: f32) -> Result<()> {
        check::range("dt", dt, 0.0..=MAX_DT, "s")?;
        self.now += f64::from(dt);
        self.commons.events.clear();
        self.update_threats();
        self.update_players();
        self.deliver_shouts();
        self.update_agents(dt.min(LONGEST_STEP));
        Ok(())
    }

    pub(super) fn take_in_edits(&mut self) {
        std::sync::Arc::make_mut(&mut self.terrain).take_changes(&mut self.edits);
        for edit in self.edits.drain(..) {
            let ground = Bounds {
                min: edit.mins.xz() - Grid::MAX_CLEARANCE,
                max: edit.maxs.xz() + Grid::MAX_CLEARANCE,
            };
            for (id, tracker) in self.threats.iter_mut() {
                if self.map.reach(id).overlaps(ground) || tracker.passes_over(ground) {
                    tracker.invalidate();
                }
            }
            self.agents.iter_mut().for_each(|(_, member)| member.agent.level_changed(ground));
        }
    }

    fn update_threats(&mut self) {
        let Self { terrain, map, threats, menaces, changed, now, .. } = self;
        let tick = Tick { terrain, now: *now, horizon: self.horizon };
        menaces.clear();
        for (id, tracker) in threats.iter_mut() {
            if tracker.removed_at.is_none() {
                let before = map.bounds(id);
                if tracker.update(id, &tick, map) {
                    changed.push(before.union(map.bounds(id)));
                }
                menaces.extend(tracker.menace(id, map, *now));
                if !tracker.is_spent(id, map, *now) {
                    tracker.active_at = *now;
                }
            }
        }
        threats.retain(|id, tracker| {
            let keep = *now - tracker.removed_at.unwrap_or(tracker.active_at) <= EXPLAINED_FOR;
            if !keep {
                map.erase(id);
            }
            keep
        });
    }

    fn update_players(&mut self) {
        for (&id, Tracked { estimator, pending }) in &mut self.players {
            let (Some(seen), Ok(quarry)) = (pending.take(), self.commons.players.get_mut(id))
            else {
                continue;
            };
            quarry.position = seen.position;
            quarry.velocity = seen.velocity.unwrap_or_else(|| {
                // A refused sample only leaves the estimate as it was.
                estimator.push(self.now, seen.position, None).ok();
                estimator.estimate().velocity
            });
        }
    }

    fn deliver_shouts(&mut self) {
        let now = self.now;
        self.commons.shouts.retain(|shout| {
            if now < shout.heard_at {
                return true;
            }
            for (_, Member { agent, .. }) in self.agents.iter_mut() {
                if agent.team == shout.team
                    && agent.position.distance(shout.position) <= shout.range
                {
                    agent.notice(shout.threat, now);
                }
            }
            false
        });
    }

    fn update_agents(&mut self, dt: f32) {
        let Self { terrain, map, menaces, behaviors, commons, changed, now, .. } = self;
        commons.claims.clear();
        for (id, member) in self.agents.iter_mut() {
            member.take_observation(*now);
            if changed.iter().any(|&ground| member.agent.watches(ground)) {
                member.agent.wake_by(*now);
            }
            commons.claims.extend(member.agent.claim(id));
        }
        changed.clear();
        let situation = Situation { terrain, map, menaces, behaviors, now: *now, dt };
        for (id, Member { agent, .. }) in self.agents.iter_mut() {
            if let Ok(profile) = self.profiles.get(agent.profile) {
                agent.update(id, &profile.0, &situation, commons);
            }
        }
    }
}

impl Member {
    fn take_observation(&mut self, now: f64) {
        let Some(seen) = self.pending.take() else { return };
        let agent = &mut self.agent;
        let elapsed = self.observed_at.replace(now).map_or(0.0, |then| (now - then) as f32);
        let implied = || (elapsed > 0.0).then(|| (seen.position - agent.position) / elapsed);
        let velocity = seen
            .velocity
            .or_else(|| implied().map(|it| if it.length() > TELEPORT { Vec3::ZERO } else { it }));
        (agent.position, agent.velocity) = (seen.position, velocity.unwrap_or(agent.velocity));
        agent.heading_observed = seen.rotation.is_some();
        let walking = agent.advice.is_none() && agent.velocity.xz().length() >= STANDING;
        let heading =
            seen.heading(Vec3::Z).or_else(|| walking.then(|| flat::heading(agent.velocity.xz())));
        agent.heading = heading.unwrap_or(agent.heading);
    }
}
