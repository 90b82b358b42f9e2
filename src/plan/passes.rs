//! Measures a moving body against many things in flight, four at a time.

use glam::{Vec2, Vec4};

use crate::danger::Pass;
use crate::util::portable;

/// The most passes that are measured. The latest are left out.
const MAX_PASSES: usize = 128;
/// A hit costs this many seconds, and more the deeper it is. So does a miss by a hair.
pub(super) const HIT: f32 = 100.0;
const HAIR: f32 = 0.05;

/// Four passes, field by field.
#[derive(Clone, Copy, Debug)]
struct Four {
    origin: [Vec4; 2],
    velocity: [Vec4; 2],
    height: Vec4,
    climb: Vec4,
    half_axis: Vec4,
    from: Vec4,
    until: Vec4,
    reach: Vec4,
    room: Vec4,
    /// The earliest `from`, and the latest `until`.
    span: (f32, f32),
    /// The least squared distance so far.
    least: Vec4,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Passes {
    pub all: Vec<Pass>,
    fours: Vec<Four>,
}

impl Passes {
    pub fn reserve(&mut self) {
        self.all.reserve(2 * MAX_PASSES);
        self.fours.reserve(MAX_PASSES / 4);
    }

    /// Readies `all` for measuring, and returns the groups of four that it makes.
    pub fn pack(&mut self) -> usize {
        self.all.sort_unstable_by(|a, b| a.from.total_cmp(&b.from));
        self.all.truncate(MAX_PASSES);
        self.fours.clear();
        self.fours.extend(self.all.chunks(4).map(|passes| {
            // One that is missing is over before it begins.
            let field = |of: fn(&Pass) -> f32, missing: f32| {
                Vec4::from_array(std::array::from_fn(|lane| passes.get(lane).map_or(missing, of)))
            };
            let (from, until) = (field(|it| it.from, 1e6), field(|it| it.until, -1.0));
            Four {
                origin: [field(|it| it.origin.x, 0.0), field(|it| it.origin.y, 0.0)],
                velocity: [field(|it| it.velocity.x, 0.0), field(|it| it.velocity.y, 0.0)],
                height: field(|it| it.height, 0.0),
                climb: field(|it| it.climb, 0.0),
                half_axis: field(|it| it.half_axis, 0.0),
                from,
                until,
                reach: field(|it| it.reach, 0.0),
                room: field(|it| it.room.max(HAIR), 1.0),
                span: (from.min_element(), until.max_element()),
                least: Vec4::MAX,
            }
        }));
        self.fours.len()
    }

    /// When the last has gone by.
    pub fn end(&self) -> f32 {
        self.fours.iter().map(|it| it.span.1).fold(0.0, f32::max)
    }

    /// Begins another body.
    pub fn restart(&mut self) {
        self.fours.iter_mut().for_each(|it| it.least = Vec4::MAX);
    }

    /// Takes in a steady walk from `place` between two times, and returns when that is hit, if it is.
    #[inline]
    pub fn walk(&mut self, place: Vec2, velocity: Vec2, start: f32, end: f32) -> Option<f32> {
        let origin = place - velocity * start;
        let mut first = Vec4::MAX;
        for four in
            self.fours.iter_mut().take_while(|it| it.span.0 <= end).filter(|it| it.span.1 >= start)
        {
            let (from, until) =
                (four.from.max(Vec4::splat(start)), four.until.min(Vec4::splat(end)));
            let (x, z) = (four.origin[0] - origin.x, four.origin[1] - origin.y);
            let (vx, vz) = (four.velocity[0] - velocity.x, four.velocity[1] - velocity.y);
            let time = (-(x * vx + z * vz) / (vx * vx + vz * vz + 1e-9)).max(from).min(until);
            let (x, z) = (x + vx * time, z + vz * time);
            let y = ((four.height + four.climb * time).abs() - four.half_axis).max(Vec4::ZERO);
            let squared = x * x + y * y + z * z;
            let squared = Vec4::select(from.cmple(until), squared, Vec4::MAX);
            four.least = four.least.min(squared);
            first = Vec4::select(squared.cmplt(four.reach * four.reach), time.min(first), first);
        }
        first.cmplt(Vec4::MAX).any().then(|| first.min_element())
    }

    /// Seconds for all that the body has met, given those of the narrowest near miss.
    pub fn cost(&self, near_miss: f32) -> f32 {
        let costs = self.fours.iter().map(|four| {
            let gap = four.least.map(f32::sqrt) - four.reach;
            let intrusion = (1.0 - gap / four.room).max(Vec4::ZERO);
            let narrow = (1.0 - gap / HAIR).clamp(Vec4::ZERO, Vec4::ONE);
            let hit = Vec4::select(gap.cmplt(Vec4::ZERO), Vec4::splat(HIT), Vec4::ZERO);
            intrusion * intrusion * near_miss + narrow * (HIT / 10.0) + hit
        });
        portable::sum(costs.sum())
    }
}
