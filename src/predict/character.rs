//! People on foot.

use glam::{FloatExt, Vec3};
use serde::{Deserialize, Serialize};

use super::fade::Fade;
use super::{Estimate, MAX_ACCELERATION, check_motion, check_seconds, timeline};
use crate::Result;
use crate::level::Collision;
use crate::util::check;

/// The seconds between points. A runner covers about half a meter, so no pit is stepped over.
const STEP_SECONDS: f32 = 0.1;
/// A body stays this many meters off a wall, so that its next sweep starts clear.
const WALL_GAP: f32 = 0.002;
/// A step may meet this many walls and stairs; more make a corner.
const MAX_SLIDES: usize = 5;
/// Halvings of a step that find a ledge: to within 2 cm at a run.
const LEDGE_HALVINGS: usize = 5;
/// A jump's height in meters: ground this far below a character is the ground it will land on.
const JUMP_HEIGHT: f32 = 2.0;

/// The straightness of a character with no history. It makes the default fade about 2 s, which
/// suits recorded players best when nothing else is known.
const USUAL_STRAIGHTNESS: f32 = 0.94;

/// How long a character keeps doing what it does now. The default suits players of shooters.
///
/// A fade is the seconds, from 0.001 to 1,000, in which something falls to 37 % of itself.
/// `None` holds it for good.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Gait {
    /// The fade of the velocity of one who runs straight. With `None` no velocity fades.
    pub fade: Option<f32>,
    /// The further fade of the velocity of one who goes back and forth.
    pub zigzag_fade: f32,
    /// The fade of the acceleration.
    pub acceleration_fade: Option<f32>,
    /// The spread after one second, from 0 to 1,000 meters.
    pub wander: f32,
    /// The highest step up or down that is not a wall or a ledge, from 0 to 10 meters.
    pub step_height: f32,
    /// Whether the character stops at a ledge rather than carrying on over it.
    pub stops_at_ledges: bool,
}

impl Default for Gait {
    fn default() -> Self {
        Self {
            fade: Some(10.0),
            zigzag_fade: 0.15,
            acceleration_fade: Some(0.02),
            wander: 3.55,
            step_height: 0.45,
            stops_at_ledges: true,
        }
    }
}

impl Gait {
    /// The velocity does not fade. Intercept with this, or a player who keeps running is missed.
    pub fn steady() -> Self {
        Self { fade: None, ..Self::default() }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::all([
            Fade(self.fade).check("gait.fade"),
            Fade(Some(self.zigzag_fade)).check("gait.zigzag_fade"),
            Fade(self.acceleration_fade).check("gait.acceleration_fade"),
            check::range("gait.wander", self.wander, 0.0..=1000.0, "m"),
            check::range("gait.step_height", self.step_height, 0.0..=10.0, "m"),
        ])
    }
}

/// A character as it moves now.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Character {
    /// Its feet, in meters.
    pub position: Vec3,
    /// In m/s. Only the level part counts, since the forecast follows the ground.
    pub velocity: Vec3,
    /// In m/s². Against the velocity it brakes to a stop, and does not reverse.
    pub acceleration: Vec3,
    /// How straight it has gone lately, from 0 to 1, if that is known; see [`Estimate`].
    pub straightness: Option<f32>,
    /// The body's radius, from 0.01 to 10 meters; 0.3 at first.
    pub radius: f32,
    /// How it moves on.
    pub gait: Gait,
}

/// A character's place at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CharacterPoint {
    /// Seconds from the forecast's start.
    pub time: f32,
    /// Its feet, in meters.
    pub position: Vec3,
    /// The meters around `position` that hold the truth 90 % of the time.
    pub spread: f32,
}

/// A character's places over time. The default one is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CharacterForecast {
    points: Vec<CharacterPoint>,
}

impl CharacterForecast {
    /// Places from time 0 to the forecast's end, at most a tenth of a second apart.
    pub fn points(&self) -> &[CharacterPoint] {
        &self.points
    }

    /// The feet `time` seconds from the start. Times outside the forecast give its nearest end.
    pub fn position_at(&self, time: f32) -> Vec3 {
        timeline::around(&self.points, time, |point| point.time)
            .map_or(Vec3::ZERO, |(a, b, share)| a.position + (b.position - a.position) * share)
    }

    /// The meters around the position at `time` that hold the truth 90 % of the time.
    pub fn spread_at(&self, time: f32) -> f32 {
        timeline::around(&self.points, time, |point| point.time)
            .map_or(0.0, |(a, b, share)| a.spread.lerp(b.spread, share))
    }
}

impl Character {
    /// A character with the default [`Gait`]. Units are meters and m/s.
    pub fn new(position: Vec3, velocity: Vec3) -> Self {
        let acceleration = Vec3::ZERO;
        let gait = Gait::default();
        Self { position, velocity, acceleration, straightness: None, radius: 0.3, gait }
    }

    /// Takes its position and motion from an [`Estimator`](super::Estimator).
    pub fn set_motion(&mut self, estimate: &Estimate) {
        self.position = estimate.position;
        self.velocity = estimate.velocity;
        self.acceleration = estimate.acceleration;
        self.straightness = estimate.straightness;
    }

    /// Follows the character for `seconds`, along walls and up to ledges.
    pub fn forecast(&self, level: &dyn Collision, seconds: f32) -> Result<CharacterForecast> {
        let mut forecast = CharacterForecast::default();
        self.forecast_into(level, seconds, &mut forecast)?;
        Ok(forecast)
    }

    /// Like [`Self::forecast`], reusing the buffers of `out`. An error leaves `out` as it was.
    pub fn forecast_into(
        &self,
        level: &dyn Collision,
        seconds: f32,
        out: &mut CharacterForecast,
    ) -> Result<()> {
        self.check()?;
        check_seconds("seconds", seconds)?;
        out.points.clear();
        self.follow(level, seconds, |point, _| out.points.push(point));
        Ok(())
    }

    /// A forecast along a route that it is known to take, which gives its place at each time.
    pub(crate) fn forecast_along(
        &self,
        place_at: impl Fn(f32) -> Vec3,
        seconds: f32,
    ) -> Result<CharacterForecast> {
        check_seconds("seconds", seconds)?;
        let steps = (seconds / STEP_SECONDS).ceil().max(1.0);
        let points = (0..=steps as usize).map(|step| {
            let time = seconds * (step as f32 / steps);
            let position = if step == 0 { self.position } else { place_at(time) };
            CharacterPoint { time, position, spread: self.gait.wander * time }
        });
        Ok(CharacterForecast { points: points.collect() })
    }

    /// Visits each point of its forecast, with the velocity on the way there.
    pub(crate) fn follow(
        &self,
        level: &dyn Collision,
        seconds: f32,
        mut each: impl FnMut(CharacterPoint, Vec3),
    ) {
        each(CharacterPoint { time: 0.0, position: self.position, spread: 0.0 }, self.velocity);
        let floor = self.ground(level, self.position, self.gait.step_height, JUMP_HEIGHT);
        let mut position = floor.unwrap_or(self.position);
        let mut grounded = floor.is_some();
        let steps = (seconds / STEP_SECONDS).ceil();
        let mut before = 0.0;
        let mut velocity = self.velocity_at(0.0);
        for step in 1..=steps as usize {
            let time = seconds * (step as f32 / steps);
            let middle = self.velocity_at(time.midpoint(before));
            let after = self.velocity_at(time);
            let moved = (velocity + 4.0 * middle + after) * ((time - before) / 6.0);
            let from = position;
            if moved != Vec3::ZERO {
                position = self.walk(level, position, moved, &mut grounded);
            }
            // Recorded players stray in proportion to the time, from a quarter second to three.
            let point = CharacterPoint { time, position, spread: self.gait.wander * time };
            each(point, (position - from) / (time - before));
            before = time;
            velocity = after;
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_motion(self.position, self.velocity)?;
        check::vector("acceleration", self.acceleration, MAX_ACCELERATION, "m/s²")?;
        check::range("radius", self.radius, 0.01..=10.0, "m")?;
        check::range("straightness", self.straightness.unwrap_or(1.0), 0.0..=1.0, "")?;
        self.gait.check()
    }

    fn velocity_at(&self, time: f32) -> Vec3 {
        let velocity = self.velocity.with_y(0.0);
        let acceleration = self.acceleration.with_y(0.0);
        let mut pushed = Fade(self.gait.acceleration_fade).total(time);
        let braking = -acceleration.dot(velocity);
        if braking > 0.0 {
            pushed = pushed.min(velocity.length_squared() / braking);
        }
        let zigzag =
            (1.0 - self.straightness.unwrap_or(USUAL_STRAIGHTNESS)) / self.gait.zigzag_fade;
        let fade = self.gait.fade.map(|fade| (fade.recip() + zigzag).recip());
        (velocity + acceleration * pushed) * Fade(fade).left(time)
    }

    /// One step over the ground.
    fn walk(&self, level: &dyn Collision, from: Vec3, moved: Vec3, grounded: &mut bool) -> Vec3 {
        let to = self.slide(level, from, moved);
        let range = self.gait.step_height + from.distance(to);
        if let Some(floor) = self.ground(level, to, range, range) {
            *grounded = true;
            return floor;
        }
        if !(*grounded && self.gait.stops_at_ledges) {
            return to;
        }
        let mut safe = from;
        let mut beyond = to;
        for _ in 0..LEDGE_HALVINGS {
            let middle = safe.midpoint(beyond);
            match self.ground(level, middle, range, range) {
                Some(floor) => safe = floor,
                None => beyond = middle,
            }
        }
        safe
    }

    /// Moves a ball that is held above any step, sliding it along the walls it meets.
    fn slide(&self, level: &dyn Collision, mut feet: Vec3, wanted: Vec3) -> Vec3 {
        let lift = Vec3::Y * (self.gait.step_height + self.radius);
        let mut moved = wanted;
        for _ in 0..MAX_SLIDES {
            let Some(hit) = level.sweep(feet + lift, feet + lift + moved, self.radius) else {
                return feet + moved;
            };
            feet += moved * hit.fraction;
            moved *= 1.0 - hit.fraction;
            // On stairs and slopes the feet have gone under the ground, and rise to it.
            let floor = self.ground(level, feet, lift.y, 0.0);
            if let Some(floor) = floor.filter(|floor| floor.y > feet.y + WALL_GAP) {
                feet = floor;
                continue;
            }
            let normal = hit.normal.with_y(0.0).normalize_or_zero();
            feet += normal * WALL_GAP;
            moved = moved.reject_from_normalized(normal);
            if moved.dot(wanted) <= 0.0 {
                break;
            }
        }
        feet
    }

    /// The ground from `up` meters above `feet` to `down` meters below.
    fn ground(&self, level: &dyn Collision, feet: Vec3, up: f32, down: f32) -> Option<Vec3> {
        let top = feet + Vec3::Y * (up + WALL_GAP);
        let bottom = feet - Vec3::Y * (down + WALL_GAP);
        let hit = level.sweep(top, bottom, 0.0).filter(|hit| hit.fraction > 0.0)?;
        Some(feet.with_y(top.y.lerp(bottom.y, hit.fraction)))
    }
}
