//! Chooses a velocity among other bodies, by trying some dozens around the wanted one.

use std::array::from_fn;

use glam::{Vec2, Vec3Swizzles};
use wide::f32x4;

use super::neighbors::Neighbor;

/// The turns that are tried to either side, as cosine and sine: 10, 22, 37, 55, 78, 105 and 140°.
const TURNS: [Vec2; 7] = [
    Vec2::new(0.9848, 0.1736),
    Vec2::new(0.9272, 0.3746),
    Vec2::new(0.7986, 0.6018),
    Vec2::new(0.5736, 0.8192),
    Vec2::new(0.2079, 0.9781),
    Vec2::new(-0.2588, 0.9659),
    Vec2::new(-0.766, 0.6428),
];
/// The shares of its speed that are tried.
const PACES: [f32; 3] = [1.0, 0.65, 0.3];
/// Those, with straight on and back, and then the wanted velocity, the last choice, half the wanted
/// velocity and standing still.
const COUNT: usize = 16 * PACES.len() + 4;
const LANES: usize = 4;
/// It aims to pass with this gap, in meters. Of a body that is nearer, getting this much nearer counts.
const ELBOW_ROOM: f32 = 0.05;
const NEARER: f32 = 0.01;

// The weights were fitted on the benchmark `crowd`. Standing still, in place of running, costs 1.
/// A meeting's cost rises this steeply with its depth, up to this share of a square hit's.
const GRAZE_SLOPE: f32 = 9.0;
const GRAZE: f32 = 0.6;
/// A meeting in this many seconds costs half as much as one now.
const SOON: f32 = 0.75;
/// Of the worst meeting, and of each.
const WORST: f32 = 0.75;
const EACH: f32 = 0.2;
/// The most that all who will give way cost together, and the sum of meetings that costs half of it.
const COURTESY: f32 = 0.5;
const HALF_COURTESY: f32 = 1.2;
/// Of leaving the wanted velocity, and of leaving the last. Lost progress makes up the rest.
const SWERVING: f32 = 0.25;
const CHANGING: f32 = 0.12;
/// What a turn to the right gains, and one to the left loses.
const KEEPING_RIGHT: f32 = 0.3;

/// Another body, as one that chooses takes it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Other {
    offset: Vec2,
    velocity: Vec2,
    /// The distance to keep, center to center.
    reach: f32,
    /// For how many seconds a meeting counts.
    horizon: f32,
    /// Whether it will give way if it must.
    gives_way: bool,
}

impl Other {
    pub fn new(own: &Neighbor, other: &Neighbor, velocity: Vec2, horizon: f32) -> Self {
        let offset = (other.position - own.position).xz();
        let reach = (own.radius + other.radius + ELBOW_ROOM).min(offset.length() - NEARER);
        Self { offset, velocity, reach: reach.max(0.01), horizon, gives_way: false }
    }

    pub fn giving_way(self, gives_way: bool) -> Self {
        Self { gives_way, ..self }
    }

    /// The cost of meeting it, for several velocities at once. A sooner and squarer meeting costs more.
    #[inline]
    fn cost(&self, x: f32x4, z: f32x4) -> f32x4 {
        let Self { offset, velocity, reach, horizon, .. } = *self;
        let zero = f32x4::ZERO;
        let (x, z) = (x - velocity.x, z - velocity.y);
        let speed_squared = x * x + z * z + 1e-6;
        let closing = x * offset.x + z * offset.y;
        let nearest_at = (closing / speed_squared).fast_max(zero).fast_min(horizon.into());
        let miss_squared =
            nearest_at * (nearest_at * speed_squared - closing * 2.0) + offset.length_squared();
        let depth = (reach * reach - miss_squared).fast_max(zero);
        let touch_at = (nearest_at - (depth / speed_squared).sqrt()).fast_max(zero);
        let share = depth / (reach * reach);
        let squareness = (share * GRAZE_SLOPE).fast_min(share * (1.0 - GRAZE) + GRAZE);
        squareness * (1.0 - touch_at / horizon) / (touch_at + SOON)
    }

    pub fn is_met_at(&self, velocity: Vec2) -> bool {
        let relative = velocity - self.velocity;
        let time = self.offset.dot(relative) / (relative.length_squared() + 1e-6);
        let miss = self.offset - relative * time.min(self.horizon);
        time > 0.0 && miss.length_squared() < self.reach * self.reach
    }
}

/// What a body would like.
#[derive(Clone, Copy)]
pub(super) struct Wish {
    pub wanted: Vec2,
    /// The direction of its route, even while it waits, or zero.
    pub ahead: Vec2,
    /// The fastest that it goes out of its way, in m/s.
    pub speed: f32,
    pub last: Vec2,
    /// The direction away from an edge beside it, and the fastest that it may move toward that.
    pub edge: Option<(Vec2, f32)>,
}

/// The velocities that were tried, to be taken from the best on.
pub(super) struct Choices {
    velocities: [Vec2; COUNT],
    costs: [f32; COUNT],
}

impl Choices {
    pub fn weigh(wish: &Wish, others: &[Other]) -> Self {
        let velocities = candidates(wish, others);
        let mut costs = velocities.map(|it| own_cost(wish, it));
        for (velocities, costs) in
            velocities.as_chunks::<LANES>().0.iter().zip(costs.as_chunks_mut::<LANES>().0)
        {
            let x = f32x4::from_array(velocities.map(|it| it.x));
            let z = f32x4::from_array(velocities.map(|it| it.y));
            let mut worst = f32x4::ZERO;
            let mut sum = f32x4::ZERO;
            let mut yielding = f32x4::ZERO;
            for other in others {
                let cost = other.cost(x, z);
                if other.gives_way {
                    yielding += cost;
                } else {
                    worst = worst.fast_max(cost);
                    sum += cost;
                }
            }
            // Those that give way are gone round if that is cheap, but never stopped for.
            let courtesy = yielding * COURTESY / (yielding + HALF_COURTESY);
            *costs = (f32x4::from_array(*costs) + worst * WORST + sum * EACH + courtesy).to_array();
        }
        Self { velocities, costs }
    }
}

impl Iterator for Choices {
    type Item = Vec2;

    fn next(&mut self) -> Option<Vec2> {
        let lesser =
            |best: usize, it: usize| if self.costs[it] < self.costs[best] { it } else { best };
        let best = (1..COUNT).fold(0, lesser);
        let cost = std::mem::replace(&mut self.costs[best], f32::INFINITY);
        cost.is_finite().then_some(self.velocities[best])
    }
}

fn candidates(wish: &Wish, others: &[Other]) -> [Vec2; COUNT] {
    let away = || others.first().and_then(|it| (-it.offset).try_normalize());
    let ahead = wish.ahead.try_normalize().or_else(away).unwrap_or(Vec2::X) * wish.speed;
    let ways: [Vec2; 16] = from_fn(|index| match TURNS.get(index / 2) {
        Some(turn) => ahead * turn.x + ahead.perp() * if index % 2 == 0 { turn.y } else { -turn.y },
        None if index % 2 == 0 => ahead,
        None => -ahead,
    });
    let last = wish.last.clamp_length_max(wish.speed);
    let more = [wish.wanted, last, wish.wanted / 2.0, Vec2::ZERO];
    from_fn(|index| {
        let velocity = match PACES.get(index / 16) {
            Some(pace) => ways[index % 16] * *pace,
            None => more[index % 16],
        };
        let (away, most) = wish.edge.unwrap_or_default();
        velocity + away * (-velocity.dot(away) - most).max(0.0)
    })
}

/// What a velocity costs if nobody is met.
fn own_cost(wish: &Wish, velocity: Vec2) -> f32 {
    let [velocity, wanted, last] = [velocity, wish.wanted, wish.last].map(|it| it / wish.speed);
    let lost = (wanted - velocity).dot(wanted).max(0.0);
    // In (x, z), a positive turn is to the right.
    let to_the_right = wanted.perp_dot(velocity)
        * velocity.normalize_or_zero().dot(wanted.normalize_or_zero()).max(0.0);
    velocity.distance(wanted) * SWERVING
        + lost * (1.0 - SWERVING)
        + velocity.distance(last) * CHANGING
        - to_the_right * KEEPING_RIGHT
}
