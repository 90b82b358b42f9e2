//! What a team would write in a week: plain forecasts, a dense grid that is stamped anew on every
//! frame, and the `pathfinding` crate's searches for agents whose way has become dangerous.

use anyhow::{Context, Result};
use pathfinding::prelude::{astar, dijkstra};
use sidestep::Profile;
use sidestep::glam::{IVec2, Quat, Vec2, Vec3, Vec3Swizzles};
use sidestep::level::Tile;
use sidestep::predict::plain;
use sidestep_cli::scenes::physics::{Ball, Body, Car, tick_at};

use super::battle::{Ai, Battle, Intent, Order};
use super::city::{City, all};

/// These are the soldier's: seconds to react and to look ahead, meters of margin, and its pace.
const REACTION: f32 = 0.4;
const VEHICLE_SECONDS: f32 = 3.0;
const WAY_SECONDS: f32 = 5.0;
const MARGIN: f32 = 0.6;
const PACE: f32 = 0.8;
/// Meters between the poses in which a vehicle is stamped.
const POSE_GAP: f32 = 2.0;
/// An agent that has searched waits this many ticks before it searches again.
const REST: u32 = 15;
/// A hunter searches again when its player has moved by this share of the distance between them.
const DRIFT: f32 = 0.2;
/// The costs of a straight and a diagonal step, and how many times more a dangerous one costs.
const STEP_COSTS: [u32; 2] = [10, 14];
const DANGER_COST: u32 = 20;

/// Where the search for a way around danger ends.
#[derive(Clone, Copy, PartialEq)]
pub enum Detours {
    AtTheGoal,
    /// On the old way, just beyond the danger.
    OnTheOldWay,
}

/// A value for each tile, row after row.
struct Field {
    columns: i32,
    size: f32,
    /// Whether a body fits. The city's wall keeps every neighbor of such a tile on the map.
    open: Vec<bool>,
    danger: Vec<bool>,
}

#[derive(Clone, Default)]
struct Walk {
    /// The tiles still to visit, last first.
    way: Vec<u32>,
    goal: Option<Vec3>,
    /// How many tiles of the way ahead were dangerous when it was found, or since.
    accepted: usize,
    rests_until: u32,
}

pub struct Baseline {
    field: Field,
    walks: Vec<Walk>,
    arc: Vec<Vec3>,
    detours: Detours,
    radius: f32,
}

impl Baseline {
    pub fn new(battle: &Battle<'_>, detours: Detours) -> Result<Self> {
        let tiles = battle.city.stage.tiles.as_ref().context("the baseline needs tiles")?;
        let size = IVec2::new(tiles.columns() as i32, tiles.rows() as i32);
        // A body is wider than one tile and narrower than two.
        let square = || all(IVec2::splat(2));
        let floor = |low: IVec2| square().all(|step| tiles.get(low + step) == Tile::Floor);
        let open: Vec<bool> = all(size).map(|at| square().any(|step| floor(at - step))).collect();
        let danger = vec![false; open.len()];
        Ok(Self {
            field: Field { columns: size.x, size: tiles.size(), open, danger },
            walks: vec![Walk::default(); battle.agents.len()],
            arc: Vec::new(),
            detours,
            radius: Profile::shipped(battle.population.profile)?.body().radius,
        })
    }

    fn stamp(&mut self, battle: &Battle<'_>) -> Result<()> {
        let level = battle.city.stage.terrain.collision();
        let room = self.radius + MARGIN;
        self.field.danger.fill(false);
        for grenade in battle.grenades.iter().filter(|it| it.age >= tick_at(REACTION)) {
            let it = &grenade.seen;
            let point = plain::Point::new(it.position, it.velocity, Ball::RESTITUTION);
            let center = plain::projectile(level, &point, it.fuse, &mut self.arc)?.xz();
            let reach = it.blast_radius + room;
            self.field.mark(center, reach, |offset| offset.length_squared() <= reach * reach);
        }
        for truck in battle.trucks.iter().filter(|it| it.age >= tick_at(REACTION)) {
            self.stamp_vehicle(battle.city, &truck.car)?;
        }
        Ok(())
    }

    fn stamp_vehicle(&mut self, city: &City, car: &Car) -> Result<()> {
        let half = car.size.xz() / 2.0 + self.radius + MARGIN;
        let step = POSE_GAP / car.speed;
        let mut at = car.position;
        let mut rotation = Quat::from_rotation_y(car.heading);
        for _ in 0..=(VEHICLE_SECONDS / step) as usize {
            if !city.is_open(at) {
                break;
            }
            let nose = rotation * Vec3::Z;
            self.field.mark(at.xz(), half.length(), |offset| {
                offset.perp_dot(nose.xz()).abs() <= half.x && offset.dot(nose.xz()).abs() <= half.y
            });
            (at, rotation) =
                plain::vehicle(at, rotation, nose * car.speed, Vec3::Y * car.turn_rate, step, 4)?;
        }
        Ok(())
    }
}

impl Ai for Baseline {
    fn frame(&mut self, battle: &Battle<'_>, intents: &mut [Intent]) -> Result<()> {
        self.stamp(battle)?;
        for (agent, (walk, body)) in self.walks.iter_mut().zip(&battle.agents).enumerate() {
            let (goal, pace) = match battle.orders[agent] {
                Order::Stand => (None, 1.0),
                Order::GoTo(goal) => (Some(goal), PACE),
                Order::Chase(player) => (Some(battle.players[player].runner.position), 1.0),
            };
            let here = self.field.index(body.position);
            if battle.tick >= walk.rests_until && walk.think(&self.field, body, goal, self.detours)
            {
                walk.rests_until = battle.tick + REST;
            }
            let pace = if self.field.danger[here as usize] { 1.0 } else { pace };
            intents[agent].velocity = walk.steer(&self.field, body) * body.build.speed * pace;
        }
        Ok(())
    }
}

impl Walk {
    /// Searches if there is cause to, and returns whether it did.
    fn think(&mut self, field: &Field, body: &Body, goal: Option<Vec3>, detours: Detours) -> bool {
        let here = field.index(body.position);
        let dangerous = |tile: &u32| field.danger[*tile as usize];
        let Some(goal) = goal else {
            let flees = dangerous(self.way.first().unwrap_or(&here));
            if flees {
                let found = dijkstra(&here, |&tile| field.steps(tile), |tile| !dangerous(tile));
                self.way = found.map_or_else(Vec::new, |(way, _)| way.into_iter().rev().collect());
            }
            return flees;
        };
        let ahead = (WAY_SECONDS * body.build.speed / field.size) as usize;
        let risk = |way: &[u32]| way.iter().rev().take(ahead).filter(|it| dangerous(it)).count();
        let drift = DRIFT * goal.distance(body.position);
        let moved = self.way.is_empty() || self.goal.is_none_or(|old| old.distance(goal) > drift);
        let now = risk(&self.way);
        if !moved && now <= self.accepted {
            self.accepted = now;
            return false;
        }
        let beyond = &self.way[..self.way.len().saturating_sub(ahead)];
        let rejoin = beyond.iter().rposition(|tile| !dangerous(tile));
        let (kept, end) = match rejoin.filter(|_| !moved && detours == Detours::OnTheOldWay) {
            Some(index) => (index, self.way[index]),
            None => {
                self.goal = Some(goal);
                (0, field.index(goal))
            }
        };
        if let Some(way) = field.search(here, end) {
            self.way.truncate(kept);
            self.way.extend(way.into_iter().rev());
        }
        self.accepted = risk(&self.way);
        true
    }

    /// The direction to the next tile of the way.
    fn steer(&mut self, field: &Field, body: &Body) -> Vec3 {
        while let Some(&tile) = self.way.last() {
            let way = (field.column(tile).as_vec2() + 0.5) * field.size - body.position.xz();
            if way.length() > field.size {
                return Vec3::new(way.x, 0.0, way.y).normalize();
            }
            self.way.pop();
        }
        Vec3::ZERO
    }
}

impl Field {
    fn index(&self, point: Vec3) -> u32 {
        let tile = (point.xz() / self.size).as_ivec2();
        (tile.y * self.columns + tile.x) as u32
    }

    fn column(&self, tile: u32) -> IVec2 {
        IVec2::new(tile as i32 % self.columns, tile as i32 / self.columns)
    }

    /// Marks the tiles within `reach` of `center` whose offset from it is `inside`.
    fn mark(&mut self, center: Vec2, reach: f32, inside: impl Fn(Vec2) -> bool) {
        let last = IVec2::new(self.columns, self.open.len() as i32 / self.columns) - 1;
        let low = ((center - reach) / self.size).as_ivec2().max(IVec2::ZERO);
        let high = ((center + reach) / self.size).as_ivec2().min(last);
        for z in low.y..=high.y {
            for x in low.x..=high.x {
                let offset = (IVec2::new(x, z).as_vec2() + 0.5) * self.size - center;
                self.danger[(z * self.columns + x) as usize] |= inside(offset);
            }
        }
    }

    /// The tiles one step away, with no corner cut, and what each step costs.
    fn steps(&self, tile: u32) -> impl Iterator<Item = (u32, u32)> + use<'_> {
        const STEPS: [(i32, i32); 8] =
            [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];
        let to = move |x, z| tile.wrapping_add_signed(z * self.columns + x) as usize;
        STEPS.into_iter().filter_map(move |(x, z)| {
            let free = self.open[to(x, z)] && self.open[to(x, 0)] && self.open[to(0, z)];
            let factor = if self.danger[to(x, z)] { DANGER_COST } else { 1 };
            free.then_some((to(x, z) as u32, STEP_COSTS[usize::from(x * z != 0)] * factor))
        })
    }

    fn search(&self, from: u32, to: u32) -> Option<Vec<u32>> {
        let target = self.column(to);
        let rest = |&tile: &u32| {
            let gap = (self.column(tile) - target).abs().as_uvec2();
            STEP_COSTS[0] * gap.max_element() + (STEP_COSTS[1] - STEP_COSTS[0]) * gap.min_element()
        };
        // A goal in a wall would have the whole map searched.
        let found = self.open[to as usize]
            .then(|| astar(&from, |&tile| self.steps(tile), rest, |&tile| tile == to));
        Some(found??.0)
    }
}
