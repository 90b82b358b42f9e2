//! Follows a projectile, and gives its flight and the blast that it is forecast to end in.

use std::f32::consts::{PI, TAU};

use educe::Educe;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::impact::ImpactWatch;
use super::lessons::KindId;
use super::model::{ThreatDefinition, ThreatModel, TrackContext};
use super::motion::Motion;
use super::sighting;
use crate::Result;
use crate::danger::Hazard;
use crate::debug::{Meaning, Shape};
use crate::nav::Grid;
use crate::predict::{
    BodyShape, Estimator, Explosion, Fuse, MAX_SECONDS, Mover, Physics, Projectile,
    ProjectileForecast, ProjectileState, Sighting, ThreatKind,
};
use crate::util::math2d::Bounds;
use crate::util::portable;
use crate::util::work::{self, Meter};

/// An observation that would move the blast by less than this changes nothing, in meters.
const TOLERANCE: f32 = 0.1;
/// The same for the fuse, in seconds.
const FUSE_TOLERANCE: f32 = 0.02;
/// An engine's rolling ball moves into the ground or off it by up to this many seconds of gravity.
/// That is a hop of a few millimeters, which does not move its blast.
const JITTER: f32 = 1.0 / 30.0;
/// A forecast with a spread is made again this often, since the spread shrinks, in seconds.
const REFRESH: f32 = 0.25;
/// The stamp is renewed when the spread has changed by this share.
const SPREAD_CHANGE: f32 = 0.25;
/// Stamps mostly reach no further than this beyond a blast, in meters.
const USUAL_MARGIN: f32 = 4.5;
/// And this much further while the physics are not known.
const USUAL_DOUBT: f32 = 8.0;
/// The keys of a usual forecast, and of one that flies straight.
const USUAL_KEYS: usize = 256;
const STRAIGHT_KEYS: usize = 16;
/// The spread is drawn with this many corners.
const ELLIPSE_CORNERS: u16 = 24;

/// One that is still reported is overdue from a frame after its time, in seconds. Later it is taken
/// for spent, since some games go on reporting what has gone off.
const OVERDUE: std::ops::Range<f32> = FUSE_TOLERANCE..5.0;
/// The game has stopped reporting it after this many seconds without a word.
const SILENCE: f64 = 0.3;

/// The state that the next forecast starts from.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Start {
    time: f64,
    state: ProjectileState,
    fuse: Option<f32>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum FuseState {
    Burning,
    /// Its time is up, but the game still reports it, so it may go off at any moment.
    Overdue {
        seen_at: f64,
        /// How far it may roll before its next stamp, in meters.
        spread: f32,
        /// Where its blast is on the map, once it is.
        stamped: Option<Vec3>,
    },
    /// It was overdue, and the game has stopped reporting it.
    Spent {
        on_map: bool,
    },
}

#[derive(Educe, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct ProjectileModel {
    /// As it was when the forecast began, with the physics that the game gave it.
    pub projectile: Projectile,
    pub kind: Option<KindId>,
    /// Those physics, with what has been learned of its kind.
    pub physics: Physics,
    pub forecast: ProjectileForecast,
    /// The ground that its body is forecast to pass over.
    ground: Bounds,
    /// Whether a vehicle, a prop or a body has changed what its forecast would be.
    pub(super) is_disturbed: bool,
    /// The latest observation.
    pub sighting: Option<Sighting>,
    pub since: Option<f64>,
    next: Option<Start>,
    estimator: Box<Estimator>,
    /// Where its forecast has it in this update.
    position: Vec3,
    /// The blast that is on the map, and when it goes off.
    stamped: Option<(Explosion, f64)>,
    fuse: FuseState,
    pub(super) impact: ImpactWatch,
}

impl ThreatDefinition for Projectile {
    type Model = ProjectileModel;

    fn check(&self, grid: &Grid) -> Result<()> {
        Projectile::check(self)?;
        Hazard::blast(self.position, 0.0, self.blast, 0.0).check(grid)
    }

    fn take_tags(&mut self) -> Vec<String> {
        std::mem::take(&mut self.tags)
    }

    fn into_model(self) -> ProjectileModel {
        ProjectileModel {
            position: self.position,
            physics: self.physics.clone(),
            projectile: self,
            kind: None,
            ground: Bounds::default(),
            is_disturbed: false,
            sighting: None,
            forecast: ProjectileForecast::default(),
            since: None,
            next: None,
            estimator: Box::new(Estimator::projectile()),
            stamped: None,
            fuse: FuseState::Burning,
            impact: ImpactWatch::default(),
        }
    }

    fn of_model(model: &ProjectileModel) -> (Self, Option<f64>) {
        let mut projectile = model.projectile.clone();
        model
            .next
            .inspect(|next| next.apply(&mut projectile, &model.forecast, model.age(next.time)));
        (projectile, model.next.map(|next| next.time).or(model.since))
    }
}

impl Start {
    /// Brings a projectile here, from the start of a forecast that was made `age` seconds earlier.
    fn apply(&self, projectile: &mut Projectile, forecast: &ProjectileForecast, age: f32) {
        let bounces = forecast.bounces().iter().filter(|bounce| bounce.time < age).count();
        projectile.age(age, bounces as u32);
        projectile.set_state(self.state);
        self.fuse.inspect(|&fuse| projectile.set_remaining(fuse));
    }
}

impl ProjectileModel {
    fn age(&self, now: f64) -> f32 {
        self.since.map_or(0.0, |since| (now - since) as f32)
    }

    /// Where it should be now, by its forecast or, before the first, by its definition.
    fn expected(&mut self, now: f64) -> ProjectileState {
        if self.since.is_some() {
            let state = self.forecast.state_at(self.age(now));
            if let FuseState::Burning = self.fuse {
                self.position = state.position;
            }
            return state;
        }
        let state = self.projectile.state();
        let first = || {
            // A refused sample only leaves the estimate as it was.
            self.estimator.push(now, state.position, None).ok();
            Start { time: now, state, fuse: None }
        };
        self.next.get_or_insert_with(first).state
    }

    /// For one whose time was up `late` seconds ago. Returns whether its hazard must change.
    fn observe_overdue(&mut self, now: f64, late: f32, seen: Option<Motion>, stale: bool) -> bool {
        if let Some(seen) = seen.filter(|_| OVERDUE.contains(&late)) {
            let stamped =
                if let FuseState::Overdue { stamped, .. } = self.fuse { stamped } else { None };
            let spread = seen.velocity.map_or(0.0, |velocity| velocity.length() * REFRESH);
            self.position = seen.brought_up_to_date().position;
            self.fuse = FuseState::Overdue { seen_at: now, spread, stamped };
        }
        match self.fuse {
            FuseState::Burning => false,
            FuseState::Overdue { seen_at, .. } if now - seen_at > SILENCE => {
                self.fuse = FuseState::Spent { on_map: true };
                true
            }
            FuseState::Overdue { spread, stamped, .. } => {
                stale || stamped.is_none_or(|it| it.distance(self.position) > tolerance(spread))
            }
            FuseState::Spent { on_map } => on_map,
        }
    }

    /// Whether its blast may be meters off for want of its physics.
    pub fn is_a_guess(&self) -> bool {
        self.physics.uncertainty >= 1.0
            && self.forecast.explosion().is_some_and(|it| it.spread > 1.0)
    }

    /// For a vehicle or a prop that has changed or gone, and passed over the ground `before`.
    pub fn heed(&mut self, mover: Option<&Mover>, before: Bounds, now: f64, meter: &Meter) {
        let near = mover.filter(|it| it.ground.overlaps(self.ground));
        let was_met = self.forecast.meets_mover && (near.is_some() || before.overlaps(self.ground));
        let is_met = |(mover, since): (&Mover, f64)| {
            self.forecast.explosion().is_none_or(|it| it.time > self.age(now))
                && mover.meets(&self.forecast, since, self.physics.outer_radius(), meter)
        };
        self.is_disturbed =
            self.is_disturbed || was_met || near.zip(self.since).is_some_and(is_met);
    }

    /// Corrects `state`, which is that of the observation's moment, and returns whether that calls
    /// for a new forecast. The blast is forecast for `left` seconds from then.
    fn compare(
        &mut self,
        state: &mut ProjectileState,
        seen: Sighting,
        fuse: Option<f32>,
        left: f32,
    ) -> bool {
        let age = self.age(seen.time);
        let missed = seen.position.distance(state.position);
        let velocity = seen.velocity.unwrap_or_else(|| {
            self.estimator.push(seen.time, seen.position, None).ok();
            // Bare positions that agree with the forecast tell less than it does.
            if missed < TOLERANCE { state.velocity } else { self.estimator.estimate().velocity }
        });
        let mut error = velocity - state.velocity;
        if self.forecast.is_grounded_at(age) {
            let (down, gravity) = self.physics.gravity.normalize_and_length();
            error -= down * error.dot(down).clamp(-gravity * JITTER, gravity * JITTER);
        }
        let mut spin = state.spin;
        if spin != Vec3::ZERO && self.physics.shape == BodyShape::Ball {
            // A ball that goes another way than was forecast also spins another way.
            spin += self.physics.rolling(velocity) - self.physics.rolling(state.velocity);
        }
        *state = ProjectileState {
            position: seen.position,
            velocity,
            spin: seen.spin.unwrap_or(spin),
            rotation: seen.rotation.unwrap_or(state.rotation),
        };

        let drift = missed + error.length() * left.clamp(0.0, 1.0);
        let spread = self.forecast.explosion().map_or(0.0, |explosion| explosion.spread);
        // A flight must be right all along, where its spread may be far less than at its end.
        let is_off = self.projectile.damage_in_flight() > 0.0
            && drift > tolerance(self.forecast.spread_at(age + left.clamp(0.0, 1.0)));
        let fuse_differs = self.projectile.fuse.seconds().is_some()
            && fuse.is_some_and(|fuse| (fuse - left).abs() > FUSE_TOLERANCE);
        let spread_shrinks = age >= REFRESH && spread > TOLERANCE / SPREAD_CHANGE;
        is_off || drift > tolerance(spread) || fuse_differs || spread_shrinks || left < 0.0
    }
}

/// How far a blast may move unheeded, in meters. An error well within the spread is on the map.
fn tolerance(spread: f32) -> f32 {
    TOLERANCE.max(spread * SPREAD_CHANGE / 2.0)
}

impl ThreatModel for ProjectileModel {
    fn observe(&mut self, now: f64, seen: Option<Motion>, stale: bool) -> Option<f32> {
        let mut state = self.expected(now);
        let sighting = seen.and_then(|seen| sighting::after(self.sighting.as_ref(), &seen, now));
        let seen = seen.filter(|_| sighting.is_some());
        self.sighting = sighting.or(self.sighting);
        let explosion = self.forecast.explosion();
        let fuse = self.projectile.fuse.seconds();
        let left = explosion.map_or(f32::INFINITY, |explosion| explosion.time - self.age(now));
        let burns =
            |seen: Motion| fuse.is_none() || seen.fuse.is_some_and(|it| it > FUSE_TOLERANCE);
        if left < 0.0 && !seen.is_some_and(burns) {
            let seen = seen.filter(|_| self.projectile.blast.damage > 0.0);
            return self.observe_overdue(now, -left, seen, stale).then_some(0.0);
        }
        if !matches!(self.fuse, FuseState::Burning) {
            self.fuse = FuseState::Burning;
            self.stamped = None;
        }
        let time = sighting.map_or(now, |it| it.time);
        if time < now && self.since.is_some() {
            state = self.forecast.state_at(self.age(time));
        }
        let told = seen.and_then(|it| it.fuse);
        let left_then = left + (now - time) as f32;
        let disagrees =
            sighting.is_some_and(|seen| self.compare(&mut state, seen, told, left_then));
        if !(std::mem::take(&mut self.is_disturbed) || disagrees || stale || self.next.is_some()) {
            return None;
        }
        if seen.is_some() || self.next.is_none() {
            // A fuse that was told while it waited burns on.
            let burning = self.next.and_then(|next| {
                let told = next.fuse.or(fuse.filter(|_| self.since.is_none()))?;
                Some((told - (time - next.time) as f32).clamp(0.0, MAX_SECONDS))
            });
            self.next = Some(Start { time, state, fuse: told.or(burning) });
        }
        Some(explosion.map_or(fuse.unwrap_or(0.0), |_| left.max(0.0)))
    }

    fn forecast(
        &mut self,
        context: &TrackContext,
        stale: bool,
        meter: &Meter,
        hazard: &mut Hazard,
    ) -> Option<f64> {
        match &mut self.fuse {
            FuseState::Burning => {}
            FuseState::Overdue { spread, stamped, .. } => {
                *stamped = Some(self.position);
                let due = self.since? + f64::from(self.forecast.explosion()?.time);
                *hazard =
                    Hazard::overdue(self.position, OVERDUE.end, self.projectile.blast, *spread);
                return Some(due);
            }
            FuseState::Spent { on_map } => {
                *on_map = false;
                *hazard = Hazard::default();
                return Some(context.now);
            }
        }
        let start = self.next.take()?;
        let age = self.age(start.time);
        start.apply(&mut self.projectile, &self.forecast, age);
        self.since = Some(start.time);
        context.lessons.learner(self.kind).inspect(|learner| learner.teach(&mut self.physics));
        let (level, moving) = (context.terrain.collision(), (context.moving, start.time));
        if self
            .projectile
            .forecast_among(&self.physics, level, moving, meter, &mut self.forecast)
            .is_err()
        {
            // It has flown out of the world.
            self.forecast = ProjectileForecast::default();
        }
        meter.add(work::KEY);
        self.ground = self.forecast.ground().widened(self.physics.outer_radius());
        self.position = self.forecast.state_at(self.age(context.now)).position;

        let new = self.forecast.explosion().map(|it| (it, start.time + f64::from(it.time)));
        let alike = match (self.stamped, new) {
            (Some((old, old_time)), Some((new, new_time))) => {
                old.position.distance(new.position) < tolerance(new.spread)
                    && (old.spread - new.spread).abs() < TOLERANCE.max(old.spread * SPREAD_CHANGE)
                    && old.direction.cross(new.direction).length()
                        * (new.spread_along - new.spread_across)
                        < 2.0 * tolerance(new.spread)
                    && (old_time - new_time).abs() < f64::from(FUSE_TOLERANCE) / 2.0
            }
            (old, new) => old.is_none() && new.is_none(),
        };
        if alike && !stale && self.projectile.damage_in_flight() == 0.0 {
            return None;
        }
        self.stamped = new;
        let on_body = self.impact.first.map(|it| (it.position, self.age(it.time).max(0.0)));
        hazard.set_projectile(&self.projectile, &self.forecast, on_body);
        self.since
    }

    fn shift(&mut self, by: Vec3) {
        self.projectile.position += by;
        self.position += by;
        self.next.iter_mut().for_each(|next| next.state.position += by);
        self.sighting.iter_mut().for_each(|seen| seen.position += by);
        self.forecast.shift(by);
        self.ground = self.forecast.ground().widened(self.physics.outer_radius());
        self.estimator.shift(by);
        self.impact.first.iter_mut().for_each(|it| it.position += by);
        if let FuseState::Overdue { stamped: Some(place), .. } = &mut self.fuse {
            *place += by;
        }
        self.stamped.iter_mut().for_each(|(explosion, _)| explosion.position += by);
    }

    fn reserve(&mut self, _: f32, next: &mut Hazard, on_map: &mut Hazard) -> f32 {
        let is_straight =
            self.physics.gravity == Vec3::ZERO && self.projectile.fuse == Fuse::Impact;
        let keys = if is_straight { STRAIGHT_KEYS } else { USUAL_KEYS };
        self.forecast.reserve_keys(keys);
        if self.projectile.damage_in_flight() > 0.0 {
            [next, on_map].into_iter().for_each(|hazard| hazard.reserve_flight(keys));
        }
        if self.projectile.blast.damage == 0.0 {
            return 0.0;
        }
        let margin = USUAL_MARGIN + USUAL_DOUBT * self.physics.uncertainty.min(1.0);
        PI * (self.projectile.blast.radius + margin).powi(2)
    }

    fn is_valid(&self, grid: &Grid) -> bool {
        Hazard::blast(Vec3::ZERO, 0.0, self.projectile.blast, 0.0).check(grid).is_ok()
            && self.physics.check().is_ok()
    }

    fn position(&self) -> Option<Vec3> {
        Some(self.position)
    }

    fn passes_over(&self, ground: Bounds) -> bool {
        self.ground.widened(1.0).overlaps(ground)
    }

    fn draw(&self, now: f64, draw: &mut dyn FnMut(Shape)) {
        draw(Shape::Line {
            meaning: Meaning::Arc,
            points: &self.forecast.arc().collect::<Vec<_>>(),
        });
        for bounce in self.forecast.bounces().iter().filter(|it| it.time >= self.age(now)) {
            draw(Shape::Circle { meaning: Meaning::Bounce, center: bounce.position, radius: 0.0 });
        }
        if let Some(explosion) =
            self.forecast.explosion().filter(|_| self.projectile.blast.damage > 0.0)
        {
            let Explosion { position: center, direction, spread_along, spread_across, .. } =
                explosion;
            draw(Shape::Circle {
                meaning: Meaning::Blast,
                center,
                radius: self.projectile.blast.radius,
            });
            let on_ellipse = |corner: u16| {
                let (sin, cos) =
                    portable::sin_cos(TAU * f32::from(corner) / f32::from(ELLIPSE_CORNERS));
                center
                    + direction * (spread_along * cos)
                    + direction.cross(Vec3::Y) * (spread_across * sin)
            };
            let points = &(0..=ELLIPSE_CORNERS).map(on_ellipse).collect::<Vec<_>>();
            draw(Shape::Line { meaning: Meaning::Spread, points });
        }
    }

    fn retune(&mut self, kind: &ThreatKind) -> Result<()> {
        let Projectile { blast, physics, touch_damage, .. } =
            kind.projectile(Vec3::ZERO, Vec3::ZERO)?;
        self.projectile.blast = blast;
        self.projectile.touch_damage = touch_damage;
        self.physics.clone_from(&physics);
        self.projectile.physics = physics;
        self.kind = None;
        Ok(())
    }
}
