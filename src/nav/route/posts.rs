//! Guesses where a taut string would turn, by taking each corner of a wall for a round post.

use glam::{Vec2, Vec3Swizzles, Vec4};

use super::ground::Ground;
use super::network::Network;
use super::taut::Corner;
use super::turns::{Turns, bits};
use crate::nav::Grid;
use crate::nav::walk::CORNER_ROOM;

/// A taut route lies within about this many cells of its chain.
const NEAR: f32 = 8.0;
/// A post counts for a leg of the chain from this many cells before it, to as many after.
const OVERHANG: f32 = 1.0;
/// Posts are this much thicker than the room that a leg needs, in meters.
const CAUTION: f32 = 0.02;

/// A straight leg, to measure posts against.
#[derive(Clone, Copy, Debug)]
struct Leg {
    from: Vec2,
    to: Vec2,
    direction: Vec2,
    length: f32,
}

impl Leg {
    #[inline]
    fn new(from: Vec2, to: Vec2) -> Self {
        let length = from.distance(to);
        Self { from, to, direction: (to - from) / (length + f32::EPSILON), length }
    }

    /// Meters along the leg, and to its left.
    #[inline]
    fn place(&self, point: Vec2) -> (f32, f32) {
        (self.direction.dot(point - self.from), self.direction.perp_dot(point - self.from))
    }

    /// The same for four points that are measured from `origin`.
    #[inline]
    fn places(&self, [x, z]: [Vec4; 2], origin: Vec2) -> (Vec4, Vec4) {
        let [x, z] = [x - (self.from.x - origin.x), z - (self.from.y - origin.y)];
        (x * self.direction.x + z * self.direction.y, z * self.direction.x - x * self.direction.y)
    }

    /// Whether it passes a post too closely, or on the wrong side.
    fn hits(&self, post: &Post, need: f32) -> bool {
        let (along, aside) = self.place(post.wall);
        aside * post.side < if along > 0.0 && along < self.length { need } else { 0.0 }
    }
}

/// A leg of the chain that has posts beside it.
#[derive(Clone, Copy, Debug)]
struct Flank {
    leg: Leg,
    /// The number of the point that it ends at, and its region.
    end: usize,
    region: usize,
    /// What that region's walls are measured from.
    origin: Vec2,
    /// Masks of that region's turns: those beside the leg, and those with their wall to its left.
    beside: u64,
    left: u64,
}

impl Flank {
    fn side(&self, turn: usize) -> f32 {
        if self.left >> turn & 1 == 1 { 1.0 } else { -1.0 }
    }
}

#[derive(Clone, Copy, Debug)]
struct Post {
    /// The (x, z) of the wall's corner, and of the anchor at which to turn around it.
    wall: Vec2,
    at: Vec2,
    /// 1 to the left of the chain, and -1 to the right.
    side: f32,
    /// The number of its flank and the meters along that, which put posts in order.
    order: (u32, f32),
    turn: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Posts {
    flanks: Vec<Flank>,
    /// The posts that the string touches, and those still to be reached, nearest last.
    touched: Vec<Post>,
    pending: Vec<Post>,
}

impl Posts {
    pub fn make_room(&mut self) {
        self.flanks.reserve(super::USUAL_STEPS);
        self.touched.reserve(super::USUAL_CORNERS);
        self.pending.reserve(super::USUAL_CORNERS);
    }

    /// The turns that a string along a chain would touch, each with the number of the point that
    /// ends its leg. It splits the line between the ends at its worst post, and then each half.
    pub fn guess<'a>(
        &'a mut self,
        ground: &Ground<'a>,
        network: &'a Network,
        chain: &[Corner],
    ) -> impl Iterator<Item = (Corner, usize)> + use<'a> {
        let grid = ground.grid;
        self.gather(ground, network, chain);
        let Self { flanks, touched, pending } = self;
        let need = ground.radius + CORNER_ROOM + CAUTION;
        let between = |from: Option<&Post>, to: Option<&Post>| {
            let place =
                |post: Option<&Post>, end: usize| post.map_or(chain[end].at.xz(), |it| it.at);
            let orders = [
                from.map_or((0, f32::MIN), |it| it.order),
                to.map_or((u32::MAX, 0.0), |it| it.order),
            ];
            (Leg::new(place(from, 0), place(to, chain.len() - 1)), orders)
        };
        touched.clear();
        pending.clear();
        // The string most likely touches where the chain does, and that saves most of the splits.
        for (number, flank) in
            flanks.iter().enumerate().rev().filter(|it| it.1.end + 1 < chain.len())
        {
            let all = &network.regions[flank.region].turns.all;
            if let Some(turn) =
                bits(flank.beside).find(|&at| all[at].anchor.cell == chain[flank.end].cell)
            {
                let at = flank.leg.to;
                let order = (number as u32, flank.leg.place(at).0);
                pending.push(Post {
                    wall: at + all[turn].to_wall,
                    at,
                    side: flank.side(turn),
                    order,
                    turn: turn as u32,
                });
            }
        }
        loop {
            let (leg, orders) = between(touched.last(), pending.last());
            ground.add_work(1);
            if let Some(post) = worst(grid, network, flanks, &leg, orders, need) {
                pending.push(post);
                continue;
            }
            // A post that was touched early on may have come free since.
            while let Some((last, before)) = touched.split_last()
                && let (leg, orders) = between(before.last(), pending.last())
                && !leg.hits(last, need)
                && worst(grid, network, flanks, &leg, orders, need).is_none()
            {
                touched.pop();
            }
            let Some(next) = pending.pop() else { break };
            touched.push(next);
        }
        touched.iter().map(move |post| {
            let flank = &flanks[post.order.0 as usize];
            (
                network.regions[flank.region].turns.all[post.turn as usize].anchor.corner(grid),
                flank.end,
            )
        })
    }

    fn gather(&mut self, ground: &Ground, network: &Network, chain: &[Corner]) {
        let grid = ground.grid;
        let [near, overhang] = [NEAR, OVERHANG].map(|cells| cells * grid.cell_size());
        // The wall of a turn that a leg ends at may lie this far past that end.
        let past = ground.radius + CORNER_ROOM + 1.5 * grid.cell_size();
        self.flanks.clear();
        for (end, pair) in (1..).zip(chain.windows(2)) {
            let region = pair[1].region as usize;
            let Some(Turns { all, walls, .. }) = network.regions.get(region).map(|it| &it.turns)
            else {
                continue;
            };
            let Some(origin) = all.first().map(|it| grid.corner(it.anchor.column)) else {
                continue;
            };
            let leg = Leg::new(pair[0].at.xz(), pair[1].at.xz());
            let mut beside = 0;
            let mut left = 0;
            for &four in walls.iter().rev() {
                let (along, aside) = leg.places(four, origin);
                let is_beside = aside.abs().cmplt(Vec4::splat(near))
                    & along.cmpgt(Vec4::splat(-overhang))
                    & along.cmplt(Vec4::splat(leg.length + past));
                beside = beside << 4 | u64::from(is_beside.bitmask());
                left = left << 4 | u64::from(aside.cmpgt(Vec4::ZERO).bitmask());
            }
            if beside != 0 {
                self.flanks.push(Flank { leg, end, region, origin, beside, left });
            }
        }
    }
}

/// The post that a string in place of `leg` would surely touch, of those between two others.
#[inline]
fn worst(
    grid: &Grid,
    network: &Network,
    flanks: &[Flank],
    leg: &Leg,
    [first, last]: [(u32, f32); 2],
    need: f32,
) -> Option<Post> {
    let mut worst = (f32::INFINITY, None);
    for (number, flank) in (first.0..=last.0).zip(flanks.get(first.0 as usize..)?) {
        let turns = &network.regions[flank.region].turns;
        let mut close = 0;
        let mut left = 0;
        for &four in turns.walls.iter().rev() {
            let (along, aside) = leg.places(four, flank.origin);
            let is_close = aside.abs().cmplt(Vec4::splat(need))
                & along.cmpgt(Vec4::ZERO)
                & along.cmplt(Vec4::splat(leg.length));
            close = close << 4 | u64::from(is_close.bitmask());
            left = left << 4 | u64::from(aside.cmpgt(Vec4::ZERO).bitmask());
        }
        for turn in bits(flank.beside & (close | left ^ flank.left)) {
            let it = &turns.all[turn];
            let at = grid.corner(it.anchor.column);
            let side = flank.side(turn);
            let gap = leg.place(at).1 * side;
            if gap >= worst.0 || at == leg.from || at == leg.to {
                continue;
            }
            let own = &flank.leg;
            let order = (number, own.place(at).0);
            let is_past =
                order.1 + own.direction.dot(it.to_wall) > own.length + OVERHANG * grid.cell_size();
            // The far side of a wall is for another leg.
            let faces = own.direction.perp_dot(it.to_wall) * side > 0.0;
            if (at == own.to || faces && !is_past) && first < order && order < last {
                worst =
                    (gap, Some(Post { wall: at + it.to_wall, at, side, order, turn: turn as u32 }));
            }
        }
    }
    worst.1
}
