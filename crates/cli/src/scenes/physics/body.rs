//! A character's capsule: it walks, slides along walls, climbs steps and falls.

use rapier3d::parry::bounding_volume::Aabb;
use sidestep::glam::{Vec2, Vec3, Vec3Swizzles};

use super::constants::{CHEST, CROUCHED_CHEST, HEAD};
use super::solids::{Ground, Solid, Solids};
use super::{GRAVITY, MIN_FLATNESS};

/// How tall a body is unless its profile says, in meters.
pub const BODY_HEIGHT: f32 = 1.8;
/// Feet bridge a crack that ends within one of these many radii on both sides. A capsule sinks by a
/// quarter of its radius into the widest.
const CRACKS: [f32; 3] = [0.2, 0.7, 1.33];
/// The shallowest tread that feet find, in meters.
const TREAD: f32 = 0.08;
/// An overlap this small is rounding, in meters.
const TOUCH: f32 = 1e-4;
/// Enough pushes to settle in a corner of several walls.
const MAX_PUSHES: usize = 8;
/// A body that fell out of the level comes to rest this far under it, in meters.
const KILL_DEPTH: f32 = 10.0;
/// The farthest that a body moves between two looks for walls is half its radius, or this.
const MIN_STRIDE: f32 = 0.005;

/// What a body can do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Build {
    /// In meters.
    pub radius: f32,
    /// In meters.
    pub height: f32,
    /// The top speed, in m/s.
    pub speed: f32,
    /// In m/s², for braking and turning too.
    pub acceleration: f32,
    /// The highest step that it walks up or down, in meters.
    pub step: f32,
}

impl Build {
    /// A body that takes steps of half a meter.
    pub fn new(radius: f32, speed: f32, acceleration: f32) -> Self {
        Self { radius, height: BODY_HEIGHT, speed, acceleration, step: 0.5 }
    }

    /// The same body at another height. A short one takes lower steps.
    pub fn with_height(self, height: f32) -> Self {
        Self { height, step: self.step.min(height * 0.9), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Footing {
    /// With the height of the last ground that was flat enough to stand on.
    Ground(f32),
    Air,
    /// Nothing lies below.
    Lost,
}

/// Gives the way out of a body's deepest overlap with what is not the level, and its depth.
pub(super) type Overlap<'a> = &'a dyn Fn(&Body) -> Option<(Vec2, f32)>;

/// An upright capsule.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    /// What it can do.
    pub build: Build,
    /// Where its feet are, in meters.
    pub position: Vec3,
    /// In m/s.
    pub velocity: Vec3,
    footing: Footing,
}

/// How a body holds itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    /// Standing or running.
    Upright,
    /// Its chest is low enough for low cover to shield it.
    Crouched,
    /// In one of its profile's moves, which has a speed of its own.
    Animated,
    /// On a ladder, in a jump or in a climb, where neither walls nor gravity hold it.
    Carried,
}

impl Body {
    /// Puts a body at rest on the ground at `feet`, moved clear of any wall that it brushes.
    /// Returns `None` inside a wall, or where it has no room.
    pub fn place(solids: &Solids, build: Build, feet: Vec3) -> Option<Self> {
        let footing = Footing::Ground(feet.y);
        let mut body = Self { build, position: feet, velocity: Vec3::ZERO, footing };
        if solids.contains(feet + Vec3::Y * build.step) {
            return None;
        }
        match body.support(solids, build.step, 2.0 * build.step) {
            Some(ground) => body.position.y = ground.height,
            None => body.footing = Footing::Air,
        }
        (body.footing == Footing::Air || body.leave_walls(solids, &|_| None)).then_some(body)
    }

    /// Whether it fell into a pit or off the level.
    pub fn has_fallen(&self) -> bool {
        self.footing == Footing::Lost
    }

    /// The lowest and highest point of the capsule's axis.
    pub fn axis(&self) -> (f32, f32) {
        let cap = self.build.radius.min(self.build.height / 2.0);
        (self.position.y + cap, self.position.y + self.build.height - cap)
    }

    /// The point that a blast must see to hurt it.
    pub fn chest(&self, stance: Stance) -> Vec3 {
        let chest = if stance == Stance::Crouched { CROUCHED_CHEST } else { CHEST };
        self.position + Vec3::Y * chest * (self.build.height / BODY_HEIGHT)
    }

    /// How tall it is in a stance.
    pub fn height(&self, stance: Stance) -> f32 {
        self.build.height * if stance == Stance::Crouched { 0.5 } else { 1.0 }
    }

    /// The point that it sees from, and that a gun may hit beside its chest.
    pub fn head(&self, stance: Stance) -> Vec3 {
        self.position + Vec3::Y * (HEAD * self.height(stance) / BODY_HEIGHT)
    }

    /// The same body, put elsewhere with no regard for walls.
    #[must_use]
    pub fn at(mut self, feet: Vec3) -> Self {
        self.position = feet;
        self
    }

    /// A player's capsule.
    pub fn of_player(feet: Vec3) -> Self {
        let build = Build::new(0.3, 0.0, 0.0);
        Self { build, position: feet, velocity: Vec3::ZERO, footing: Footing::Ground(feet.y) }
    }

    /// Meters from a point to the capsule's skin; zero inside it.
    pub fn distance_to(&self, point: Vec3) -> f32 {
        let (low, high) = self.axis();
        let on_axis = self.position.with_y(point.y.max(low).min(high));
        (point.distance(on_axis) - self.build.radius).max(0.0)
    }

    pub(super) fn is_on_ground(&self) -> bool {
        matches!(self.footing, Footing::Ground(_))
    }

    pub(super) fn is_at_rest(&self) -> bool {
        self.is_on_ground() && self.velocity == Vec3::ZERO
    }

    /// Puts it where another engine has moved it.
    pub(super) fn put(&mut self, feet: Vec3, velocity: Vec3, is_on_ground: bool, is_lost: bool) {
        self.position = feet;
        self.velocity = velocity;
        self.footing = match (is_lost, is_on_ground) {
            (true, _) => Footing::Lost,
            (false, true) => Footing::Ground(feet.y),
            (false, false) => Footing::Air,
        };
    }

    /// Like [`Self::step`], in a stance and among `others`.
    pub(super) fn step_as(
        &mut self,
        stance: Stance,
        solids: &Solids,
        wanted: Vec3,
        dt: f32,
        others: Overlap,
    ) {
        let own = self.build;
        if stance == Stance::Carried {
            return self.carry(wanted, dt);
        } else if stance == Stance::Animated {
            self.build = Build { speed: f32::MAX, acceleration: f32::MAX, ..own };
        }
        self.step_among(solids, wanted, dt, others);
        self.build = own;
    }

    /// Moves it along a link. It looks for the ground again once it moves by itself.
    fn carry(&mut self, velocity: Vec3, dt: f32) {
        self.position += velocity * dt;
        self.velocity = velocity.with_y(0.0).clamp_length_max(self.build.speed);
        self.footing = Footing::Air;
    }

    /// Moves on by `dt` seconds. The level part of the velocity turns toward `wanted`, held to
    /// the top speed, by at most acceleration × `dt`.
    pub fn step(&mut self, solids: &Solids, wanted: Vec3, dt: f32) {
        self.step_among(solids, wanted, dt, &|_| None);
    }

    fn step_among(&mut self, solids: &Solids, wanted: Vec3, dt: f32, others: Overlap) {
        let wanted = Some(wanted.xz()).filter(|wanted| wanted.is_finite() && !self.has_fallen());
        let wanted = wanted.unwrap_or_default().clamp_length_max(self.build.speed);
        let change = (wanted - self.velocity.xz()).clamp_length_max(self.build.acceleration * dt);
        self.velocity += level(change);
        let stride = (self.build.radius / 2.0).max(MIN_STRIDE);
        let strides = (self.velocity.xz().length() * dt / stride).ceil().max(1.0);
        for _ in 0..strides as u32 {
            match self.footing {
                Footing::Ground(foothold) => self.walk(solids, foothold, dt / strides, others),
                Footing::Air | Footing::Lost => self.fall(solids, dt / strides, others),
            }
        }
    }

    fn walk(&mut self, solids: &Solids, foothold: f32, dt: f32, others: Overlap) {
        if self.velocity == Vec3::ZERO {
            return;
        }
        let before = self.position;
        let step = self.build.step;
        self.position += self.velocity * dt;
        let fits = self.leave_walls(solids, others);
        let ground = self.support(solids, step, 2.0 * step);
        let steep = ground.is_some_and(|ground| ground.flatness < MIN_FLATNESS);
        match ground {
            _ if !fits => {
                self.position = before;
                self.velocity = Vec3::ZERO;
            }
            Some(ground) if steep && ground.height > foothold + step => {
                self.position = before;
                self.velocity = Vec3::ZERO;
            }
            Some(Ground { height, .. }) => {
                self.position.y = height;
                self.footing = Footing::Ground(if steep { foothold.min(height) } else { height });
            }
            None => {
                self.footing = Footing::Air;
                self.look_down(solids);
            }
        }
    }

    fn fall(&mut self, solids: &Solids, dt: f32, others: Overlap) {
        if self.position.y < solids.bounds().mins.y - KILL_DEPTH {
            self.velocity = Vec3::ZERO;
            self.footing = Footing::Lost;
            return;
        }
        self.velocity.y -= GRAVITY * dt;
        self.position += self.velocity.with_y(0.0) * dt;
        self.leave_walls(solids, others);
        let drop = -self.velocity.y * dt;
        // Rising ground may come up to meet the feet, but nothing catches a body lost in a pit.
        let reach = self.build.radius;
        // On a slope that it can stand on, the capsule's side touches before its feet do.
        let touches = |ground: &Ground| {
            let is_steep = ground.flatness < MIN_FLATNESS;
            let early = if is_steep { 0.0 } else { reach * (1.0 / ground.flatness - 1.0) };
            self.position.y - drop - early <= ground.height
        };
        let landing = self.support(solids, reach, 2.0 * reach + drop).filter(touches);
        if let Some(ground) = landing.filter(|_| !self.has_fallen()) {
            self.position.y = ground.height;
            self.velocity.y = 0.0;
            self.footing = Footing::Ground(ground.height);
        } else {
            self.position.y -= drop;
            self.look_down(solids);
        }
    }

    fn look_down(&mut self, solids: &Solids) {
        if self.support(solids, 0.0, f32::MAX).is_none() {
            self.footing = Footing::Lost;
        }
    }

    /// The ground under a point `above` its feet, or on both sides of a crack there.
    fn support(&self, solids: &Solids, above: f32, depth: f32) -> Option<Ground> {
        let from = self.position + Vec3::Y * above;
        let bridge = |side: Vec3| {
            let one = solids.ground(from + side, depth)?;
            let other = solids.ground(from - side, depth)?;
            Some(if one.height < other.height { one } else { other })
        };
        let ways = [Vec2::X, Vec2::Y, Vec2::ONE, Vec2::new(1.0, -1.0)];
        let sides = |radii| ways.map(|way| level(way.normalize() * radii * self.build.radius));
        solids.ground(from, depth).or_else(|| CRACKS.into_iter().flat_map(sides).find_map(bridge))
    }

    /// Pushes the body sideways out of the level and the `others`, and returns whether it came free.
    fn leave_walls(&mut self, solids: &Solids, others: Overlap) -> bool {
        for _ in 0..MAX_PUSHES {
            let other = || others(self).filter(|it| it.1 > TOUCH).map(|(away, depth)| away * depth);
            let Some(push) = self.deepest_overlap(solids).or_else(other) else { return true };
            let outward = level(push.normalize());
            self.position += level(push);
            self.velocity -= outward * self.velocity.dot(outward).min(0.0);
        }
        false
    }

    /// The sideways move that undoes the deepest overlap. Deepest first, since the face of a wall
    /// is nearer than any joint in it, and so no joint catches the body.
    fn deepest_overlap(&self, solids: &Solids) -> Option<Vec2> {
        let Self { position, build: Build { radius, height, step, .. }, .. } = *self;
        // What is lower than a step is walked over, not into.
        let lift = if matches!(self.footing, Footing::Ground(_)) { step } else { 0.0 };
        let cap = radius.min((height - lift) / 2.0);
        let low = position.y + lift + cap;
        let high = position.y + height - cap;
        let region = Aabb::new(
            position + Vec3::new(-radius, lift, -radius),
            position + Vec3::new(radius, height, radius),
        );
        let overlap = |solid: &Solid, start: f32| {
            // Projecting back and forth between two convex shapes closes in on their nearest points.
            let mut nearest = position.with_y(start);
            for _ in 0..3 {
                nearest = solid.nearest(position.with_y(nearest.y.max(low).min(high)));
            }
            let beyond = (low - nearest.y).max(nearest.y - high).max(0.0) / cap;
            let away = (position - nearest).xz();
            let depth = radius * (1.0 - beyond * beyond).max(0.0).sqrt() - away.length();
            let overlaps = depth > TOUCH && away.length() > TOUCH;
            (overlaps && !(lift > 0.0 && self.has_steps_up_to(solids, nearest)))
                .then(|| away.normalize() * depth)
        };
        let pushes =
            solids.near(&region).flat_map(|(_, solid)| [low, high].map(|y| overlap(solid, y)));
        pushes.flatten().max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
    }

    /// Whether a point that it touches is the nose of a stair, which on steep stairs is met before
    /// the feet are on the tread below.
    fn has_steps_up_to(&self, solids: &Solids, point: Vec3) -> bool {
        let way = (point - self.position).with_y(0.0);
        let way = way + way.normalize() * TREAD / 2.0;
        let looks = (way.length() / TREAD).ceil();
        let step = self.build.step;
        let mut height = self.position.y;
        for look in 1..=looks as u32 {
            let from = (self.position + way * look as f32 / looks).with_y(height + step);
            match solids.ground(from, step + TOUCH).filter(|_| !solids.contains(from)) {
                Some(ground) if ground.flatness >= MIN_FLATNESS => height = ground.height,
                _ => {}
            }
        }
        height + TOUCH >= point.y
    }
}

fn level(vector: Vec2) -> Vec3 {
    Vec3::new(vector.x, 0.0, vector.y)
}
