//! What an agent has noticed, and how seriously it takes each thing.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::Turn;
use super::agent::{ALERT_PERIOD, CALM_PERIOD, CLOCK_SLACK, Quirk};
use super::profile::{Perception, ProfileSettings, Senses};
use super::situation::Shout;
use super::{Agent, EventKind, Menace, Reason, Situation};
use crate::ThreatId;
use crate::danger::{DangerView, PerceivedThreat};
use crate::level::Collision;
use crate::util::ids::Id;
use crate::util::{math2d, random};

/// Eyes and ears, as a share of a body's height.
const EYE_LEVEL: f32 = 0.9;
/// How long a threat that is over can still be explained, in seconds.
pub(crate) const EXPLAINED_FOR: f64 = 10.0;
/// How often an agent drops those that are older, in seconds.
const TIDY_PERIOD: f64 = 1.0;
/// How often one that stands by looks at threats that it has noticed already, in seconds.
const SETTLED_PERIOD: f64 = 2.0;

/// The draws that an agent makes once for each threat.
#[derive(Clone, Copy)]
pub(super) enum Draw {
    Miss,
    Reaction,
    Fuse,
    Freeze,
}

/// One agent's knowledge of one threat.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Known {
    pub threat: ThreatId,
    pub noticed: Option<f64>,
    /// When it was last sensed or heard of.
    sensed: f64,
    /// When it was last on the map.
    current: f64,
    announced: bool,
    pub declined: bool,
    /// Whether the agent has had its chance to freeze.
    pub startled: bool,
    pub reason: Reason,
    /// Where it was first advised to run from the threat.
    pub advised: Option<Vec3>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Mind {
    /// Those of `regards` come first, in the same order, so that a look reads little memory.
    pub known: Vec<Known>,
    /// The threats nearby; those it does not act on have no weight.
    pub regards: Vec<PerceivedThreat>,
    /// When its picture of the threats last changed.
    pub changed: f64,
    /// When it last dropped the threats that are long over.
    tidied: f64,
}

impl Mind {
    pub fn reserve(&mut self) {
        self.regards.reserve(24);
        self.known.reserve(96);
    }

    pub fn get(&self, threat: ThreatId) -> Option<&Known> {
        self.known.iter().find(|known| known.threat == threat)
    }

    pub fn entry(&mut self, threat: ThreatId, now: f64) -> &mut Known {
        let at = self.place_of(threat, now);
        &mut self.known[at]
    }

    /// Where in `known` a threat is, once it has been added if need be.
    fn place_of(&mut self, threat: ThreatId, now: f64) -> usize {
        self.known.iter().position(|known| known.threat == threat).unwrap_or_else(|| {
            self.known.push(Known {
                threat,
                noticed: None,
                sensed: now,
                current: now,
                announced: false,
                declined: false,
                startled: false,
                reason: Reason::NotNoticed,
                advised: None,
            });
            self.known.len() - 1
        })
    }

    /// Brings a threat to the place in `known` that goes with the next regard, and returns that.
    fn take_up(&mut self, threat: ThreatId, now: f64) -> usize {
        let at = self.regards.len();
        if self.known.get(at).is_none_or(|known| known.threat != threat) {
            let found = self.place_of(threat, now);
            self.known.swap(at, found);
        }
        at
    }

    /// The map with only the threats that it acts on.
    pub fn view<'a>(&'a self, tuning: &ProfileSettings, world: &Situation<'a>) -> DangerView<'a> {
        DangerView::new(world.map, world.terrain, world.now, tuning.subject())
            .knowing(&self.regards, false)
    }

    pub fn shift(&mut self, by: Vec3) {
        self.known
            .iter_mut()
            .flat_map(|known| &mut known.advised)
            .for_each(|advised| *advised += by);
    }
}

impl Agent {
    /// Makes it aware of a threat, by the game's word or a warning.
    pub fn notice(&mut self, threat: ThreatId, now: f64) {
        let known = self.brain.mind.entry(threat, now);
        known.sensed = now;
        if known.noticed.is_none() {
            known.noticed = Some(now);
            self.wake_by(now);
        }
    }

    pub fn forget(&mut self, threat: ThreatId, now: f64) {
        let known = self.brain.mind.entry(threat, now);
        (known.noticed, known.announced) = (None, false);
        self.unsettle();
    }

    pub(super) fn draw(&self, threat: ThreatId, draw: Draw) -> f32 {
        random::unit(random::mix(self.brain.seed, threat.key().bits()), draw as u64)
    }

    /// Whether it sees a point or, if the point is `noisy`, hears it.
    pub(super) fn senses(
        &self,
        senses: &Senses,
        world: &Situation,
        point: Vec3,
        noisy: bool,
    ) -> bool {
        let eye = self.position + Vec3::Y * world.map.coverage().height * EYE_LEVEL;
        let (distance, way) = (self.position.distance(point), (point - eye).xz());
        let hearing = if noisy { senses.hearing_range } else { 0.0 };
        let in_cone = || {
            math2d::turn(self.heading, math2d::quick_heading(way)).abs()
                <= senses.sight_cone_deg.to_radians() / 2.0
        };
        let in_range = distance < hearing || distance < senses.sight_range && in_cone();
        let level: &dyn Collision = world.terrain.collision();
        distance < hearing * senses.hearing_through_walls || in_range && level.sight(eye, point)
    }

    /// Looks at the threats nearby, and sets how it regards each.
    #[inline(never)] // A profile shows it as a stage.
    pub(super) fn perceive(&mut self, turn: &mut Turn) {
        let (world, now) = (turn.world, turn.world.now);
        let heeded_before =
            self.brain.mind.regards.iter().filter(|regard| regard.weight > 0.0).count();
        self.brain.mind.regards.clear();
        world.menaces.visit(self.watch.ground, |menace| {
            let at = self.brain.mind.take_up(menace.id, now);
            self.sense(turn, menace, at);
            let regard = self.regard(turn.tuning, menace, at, now);
            self.wake_by(now + self.next_look(turn, menace, at));
            if regard.weight > 0.0 {
                self.brain.mind.changed = self.brain.mind.changed.max(menace.changed);
            }
            self.brain.mind.regards.push(regard);
        });
        if heeded_before
            != self.brain.mind.regards.iter().filter(|regard| regard.weight > 0.0).count()
        {
            self.brain.mind.changed = now;
        }
        if now >= self.brain.mind.tidied + TIDY_PERIOD {
            self.brain.mind.tidied = now;
            self.brain.mind.known.retain_mut(|known| {
                if world.menaces.get(known.threat).is_some() {
                    known.current = now;
                }
                now - known.current <= EXPLAINED_FOR + 2.0 * TIDY_PERIOD
            });
        }
    }

    /// Seconds until a threat in view is cause to look again. A change of its stamp may be one sooner.
    #[inline]
    fn next_look(&self, turn: &Turn, menace: &Menace, at: usize) -> f64 {
        let (known, senses, world) = (&self.brain.mind.known[at], &turn.tuning.senses, turn.world);
        let stands_by = self.velocity == Vec3::ZERO && self.brain.task.pursuit.is_none();
        if known.noticed.is_none() {
            let lurks = self.is_near(menace.bounds)
                && (!stands_by
                    || world.map.has_window(world.terrain.grid(), menace.id, self.position));
            if lurks { ALERT_PERIOD } else { CALM_PERIOD }
        } else if stands_by {
            (known.sensed + fresh_for(senses) - world.now).clamp(CALM_PERIOD, SETTLED_PERIOD)
        } else {
            CALM_PERIOD
        }
    }

    #[inline]
    fn sense(&mut self, turn: &mut Turn, menace: &Menace, at: usize) {
        let (senses, now) = (&turn.tuning.senses, turn.world.now);
        let overlooked = self.draw(menace.id, Draw::Miss) < senses.miss_chance;

        let known = &self.brain.mind.known[at];
        let fresh = known.noticed.is_some() && now - known.sensed < fresh_for(senses);
        let since = match senses.perception {
            _ if overlooked => None,
            Perception::All => Some(menace.born.max(self.brain.born.unwrap_or(now))),
            Perception::Senses => {
                (!fresh && self.senses(senses, turn.world, menace.position, true)).then_some(now)
            }
            Perception::Game => None,
        };
        let (position, team) = (self.position, self.team);
        let known = &mut self.brain.mind.known[at];
        if let Some(since) = since {
            known.noticed.get_or_insert(since);
            known.sensed = now;
        } else if senses.perception == Perception::Senses
            && now - known.sensed > f64::from(senses.memory)
        {
            (known.noticed, known.announced) = (None, false);
        }
        if known.noticed.is_none() {
            known.reason = if overlooked { Reason::Overlooked } else { Reason::NotNoticed };
        } else if !std::mem::replace(&mut known.announced, true) {
            turn.tell(EventKind::ThreatNoticed(menace.id));
            let first_hand = since.is_some() || senses.perception == Perception::Game;
            if first_hand && senses.shout_range > 0.0 && weight(turn.tuning, team, menace) > 0.0 {
                let heard_at = now + f64::from(senses.shout_delay);
                turn.out.shouts.push(Shout {
                    threat: menace.id,
                    position,
                    team,
                    range: senses.shout_range,
                    heard_at,
                });
                turn.tell(EventKind::Shouted(menace.id));
            }
        }
    }

    #[inline]
    fn regard(
        &mut self,
        tuning: &ProfileSettings,
        menace: &Menace,
        at: usize,
        now: f64,
    ) -> PerceivedThreat {
        let (senses, evasion) = (&tuning.senses, tuning.evasion(menace.behavior));
        let (margin, caution) = (evasion.margin, evasion.caution);
        let Some(noticed) = self.brain.mind.known[at].noticed else {
            return PerceivedThreat { threat: menace.id, weight: 0.0, late: 0.0, margin, caution };
        };
        let either_way = |draw| 2.0 * self.draw(menace.id, draw) - 1.0;
        let reaction = senses.reaction
            * self.quirk(tuning, Quirk::Reaction)
            * (1.0 + senses.reaction_variation * either_way(Draw::Reaction));
        let late = if menace.has_fuse { senses.fuse_error * either_way(Draw::Fuse) } else { 0.0 };
        let weight = weight(tuning, self.team, menace);
        let off = !evasion.enabled || self.brain.overrides.switched_off.contains(&menace.behavior);
        let known = &mut self.brain.mind.known[at];
        let acts_at = noticed + f64::from(reaction);
        let excuse = match () {
            () if weight == 0.0 => Some(Reason::Ignored),
            () if off => Some(Reason::SwitchedOff),
            () if known.declined => Some(Reason::Declined),
            () => (now + CLOCK_SLACK < acts_at).then_some(Reason::StillReacting),
        };
        known.reason = excuse.unwrap_or(known.reason);
        if excuse == Some(Reason::StillReacting) {
            self.wake_by(acts_at);
        }
        let weight = if excuse.is_some() { 0.0 } else { weight };
        PerceivedThreat { threat: menace.id, weight, late, margin, caution }
    }
}

/// For so many seconds after a threat was sensed, sight is not checked again.
fn fresh_for(senses: &Senses) -> f64 {
    f64::from(senses.memory) / 4.0
}

/// How seriously a profile takes a threat; 0 ignores it.
fn weight(tuning: &ProfileSettings, team: u32, menace: &Menace) -> f32 {
    let rules = &tuning.threats;
    if menace.behavior == super::Behavior::FleeVehicle && menace.top_speed < rules.min_vehicle_speed
    {
        return 0.0;
    }
    let by_tag = menace
        .tags
        .as_deref()
        .unwrap_or_default()
        .iter()
        .filter_map(|tag| rules.tags.get(tag))
        .map(|weight| weight.0);
    by_tag.fold(if menace.team == Some(team) { rules.friendly } else { 1.0 }, |all, weight| {
        (all * weight).min(1e6)
    })
}
