//! Decides whether any threat is cause to break off, and which.

use glam::Vec3Swizzles;

use super::Turn;
use super::agent::ALERT_PERIOD;
use super::choose::Inputs;
use super::escape::Threatened;
use super::profile::ProfileSettings;
use super::senses::Mind;
use super::{Agent, Behavior, Reason, Situation, Standing};
use crate::danger::Encounter;
use crate::plan::{STANDING, Waypoint};

/// An agent that the game is walking is taken to walk on for this long, in seconds.
const WALK_ON: f32 = 2.0;

impl Agent {
    /// Tries carrying on as if there were no danger.
    pub(super) fn try_intent(&self, turn: &mut Turn) {
        let (mut evaluator, intent) =
            (self.evaluator(turn.tuning, turn.world, turn.meter), &mut turn.scratch.intent);
        let (grid, radius, guide) =
            (turn.world.terrain.grid(), turn.tuning.body.radius, &self.brain.task.guide);
        if self.brain.task.has_route() {
            if evaluator.keeps_clear(&guide.route, guide.cursor) {
                intent.rollout.harm.encounters.clear();
                intent.rollout.risk_cost = 0.0;
            } else {
                evaluator.evaluate_from(&guide.route, guide.cursor, 0.0, &mut intent.rollout);
            }
            return;
        }
        let speed = self.velocity.xz().length();
        // Most agents only stand by, where no window is.
        if speed == 0.0
            && self.brain.evading.is_none()
            && !evaluator.view.has_windows(self.position)
        {
            return intent.rollout.harm.encounters.clear();
        }
        // An agent that is still braking from its last advice is not being walked anywhere.
        let walked = self.brain.evading.is_none()
            && speed >= STANDING
            && turn.world.now
                > self.advised_at
                    + f64::from(2.0 * speed / evaluator.body.acceleration)
                    + ALERT_PERIOD;
        let end = if walked {
            evaluator.body.coast(grid, radius, WALK_ON)
        } else {
            evaluator.body.stopping_place(grid, radius)
        };
        intent.route.set([
            Waypoint::at(self.position),
            Waypoint { speed: speed.max(STANDING), ..Waypoint::at(end) },
        ]);
        if walked && self.position.xz().distance(end.xz()) > 0.95 * speed * WALK_ON {
            evaluator.horizon = evaluator.horizon.min(0.9 * WALK_ON);
            evaluator.body.speed = speed;
        }
        evaluator.evaluate(&intent.route, &mut intent.rollout);
    }

    /// The threat to act on, if any. Threats that it will not act on lose their weight.
    pub(super) fn find_cause(&mut self, turn: &mut Turn) -> Option<Threatened> {
        let (tuning, world, now) = (turn.tuning, turn.world, turn.world.now);
        let mut worst: [Option<Threatened>; 2] = [None, None];
        let Mind { regards, known, .. } = &mut self.brain.mind;
        for (regard, known) in regards.iter().zip(known).filter(|it| it.0.weight > 0.0) {
            let Some(menace) = world.menaces.get(regard.threat) else { continue };
            let met = turn
                .scratch
                .intent
                .rollout
                .harm
                .encounters
                .iter()
                .find(|met| met.threat == regard.threat);
            let excuse = met.map_or(Some(Reason::OutOfReach), |met| {
                excuse(met, tuning, menace.behavior, self.brain.evading.is_some())
            });

            match (excuse, met) {
                (None, Some(met)) => {
                    let distance = self.position.distance(menace.position);
                    let slot = &mut worst[usize::from(menace.behavior == Behavior::FleeVehicle)];
                    let rank = |met: &Encounter| (met.damage == 0.0, met.time);
                    if slot.is_none_or(|old| rank(met) < rank(&old.met)) {
                        *slot = Some(Threatened { behavior: menace.behavior, met: *met, distance });
                    }
                }
                (Some(Reason::OutOfReach), _) if known.advised.is_some() => {
                    known.reason = Reason::Avoided
                }
                (excuse, _) => known.reason = excuse.unwrap_or(known.reason),
            }
        }
        let mut best: Option<(f32, Threatened)> = None;
        for (behavior, cause) in [Behavior::Dodge, Behavior::FleeVehicle].into_iter().zip(worst) {
            let running = self.brain.evading.as_ref().is_some_and(|it| it.behavior == behavior);
            let Some(cause) = cause else {
                if !running {
                    self.brain.chooser.strike(behavior);
                }
                continue;
            };
            match self.compete(tuning, &cause, now) {
                Some(score) if best.is_none_or(|best| score > best.0) => {
                    best = Some((score, cause))
                }
                Some(_) => {}
                None => self.disregard(world, behavior),
            }
        }
        let (_, cause) = best?;
        if let Some(pursuit) = self.brain.task.pursuit {
            self.brain.chooser.mark(pursuit.behavior, Standing::Outscored);
        }
        self.brain.chooser.mark(cause.behavior, Standing::Chosen);
        Some(cause)
    }

    /// The behavior's score, if it beats the agent's pursuit.
    fn compete(&mut self, tuning: &ProfileSettings, cause: &Threatened, now: f64) -> Option<f32> {
        let choice = &tuning.evasion(cause.behavior).choice;
        let inputs = Inputs {
            time_left: cause.met.time,
            damage: cause.met.damage,
            distance: cause.distance,
        };
        let score =
            self.brain.chooser.weigh(cause.behavior, choice, inputs, &self.brain.overrides, now);
        // A dodge that has begun is seen through: stopping halfway would only begin it again.
        if self.brain.evading.as_ref().is_some_and(|it| it.behavior == cause.behavior) {
            return Some(score.unwrap_or(0.0));
        }
        let pursuit = self.brain.task.pursuit;
        let score = score.filter(|&score| pursuit.is_none_or(|it| score > it.score))?;
        if pursuit.is_some_and(|it| now < it.committed_until) {
            self.brain.chooser.mark(cause.behavior, Standing::Committed);
            return None;
        }
        Some(score)
    }

    fn disregard(&mut self, world: &Situation, behavior: Behavior) {
        for index in 0..self.brain.mind.regards.len() {
            let regard = &mut self.brain.mind.regards[index];
            if regard.weight > 0.0
                && world.menaces.get(regard.threat).is_some_and(|it| it.behavior == behavior)
            {
                regard.weight = 0.0;
                let threat = regard.threat;
                self.brain.mind.entry(threat, world.now).reason = Reason::Outranked;
            }
        }
    }
}

/// Why an encounter is no cause to break off, if it is not.
fn excuse(
    met: &Encounter,
    tuning: &ProfileSettings,
    behavior: Behavior,
    evading: bool,
) -> Option<Reason> {
    let rules = tuning.evasion(behavior);
    // It takes more room to calm down than to stay calm, or a borderline case would flicker.
    let alarm = if evading { rules.alarm + (1.0 - rules.alarm) / 3.0 } else { rules.alarm };
    // One that accepts damage from a blast has no use for a margin around it.
    let tolerated =
        rules.accepted_damage > 0.0 && (met.damage > 0.0 || behavior == Behavior::Dodge);
    if tolerated && met.damage <= rules.accepted_damage {
        Some(if met.damage > 0.0 { Reason::DamageAccepted } else { Reason::OutOfReach })
    } else if met.damage == 0.0 && met.closeness >= alarm && !met.crouched {
        Some(Reason::OutOfReach)
    } else {
        (met.time > rules.look_ahead).then_some(Reason::NotYet)
    }
}
