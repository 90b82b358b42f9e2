//! Moves all bodies for one tick, each against the others and against vehicles that stand still.

use serde::{Deserialize, Serialize};
use sidestep::glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::controller::Controllers;
use super::{Body, Car, DT, Solids, Stance};

/// Bodies this near have touched, in meters. rapier's controller stops them 2 cm apart.
const TOUCHING: f32 = 0.025;
/// Touches with less than this many ticks between them are one contact.
const SAME_CONTACT: u32 = 15;
/// A body stops dead if it would get this much deeper into another, in meters.
const STICKS_AT: f32 = 1e-4;

/// What happens when an agent meets another, or a vehicle that stands still.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub enum Bodies {
    /// It slides round.
    #[default]
    Sliding,
    /// It stops dead.
    Sticky,
    /// It passes through.
    Ghosts,
    /// rapier's character controller moves it, against the level too.
    Rapier,
}

/// Something solid beside the level.
#[derive(Clone, Copy)]
enum Other {
    Body(Body),
    Car(Car),
}

impl Other {
    /// The level direction from it to a body, and how deep they overlap: less than 0 if they do not.
    fn overlap(&self, body: &Body) -> (Vec2, f32) {
        let (floor, height, away, distance) = match self {
            Self::Body(it) => {
                let (away, length) = (body.position - it.position).xz().normalize_and_length();
                (it.position.y, it.build.height, away, length - it.build.radius)
            }
            Self::Car(it) => {
                let (away, distance) = it.way_out(body.position);
                (it.position.y, it.size.y, away, distance)
            }
        };
        let is_level =
            body.position.y < floor + height && floor < body.position.y + body.build.height;
        (away, if is_level { body.build.radius - distance } else { f32::MIN })
    }
}

/// The way out of a body's deepest overlap, beyond what each other allows, and its depth.
fn deepest(others: impl Iterator<Item = (Other, f32)>, body: &Body) -> Option<(Vec2, f32)> {
    let overlaps = others.map(|(other, allowed)| {
        let (away, depth) = other.overlap(body);
        (away, depth - allowed)
    });
    overlaps.max_by(|a, b| a.1.total_cmp(&b.1))
}

/// Moves one upright body that meets no other, as [`Contacts`] does with `Sliding` bodies.
pub fn slide_alone(body: &mut Body, solids: &Solids, cars: &[Option<Car>], wanted: Vec3) {
    let before = *body;
    let standing = cars.iter().flatten().filter(|car| !car.is_moving()).map(|&car| Other::Car(car));
    let near = standing.map(|other| (other, other.overlap(&before).1.max(0.0)));
    body.step_as(Stance::Upright, solids, wanted, DT, &|body| deepest(near.clone(), body));
}

/// Keeps bodies out of each other, and counts how often each has run into something.
pub struct Contacts {
    bodies: Bodies,
    controllers: Option<Controllers>,
    /// Each body's square and index, in order.
    squares: Vec<([i32; 2], usize)>,
    /// What is near the body that is being moved, and how deep the body was in it before.
    near: Vec<(Other, f32)>,
    tick: u32,
    touched_at: Vec<Option<u32>>,
    /// For each body.
    pub counts: Vec<u32>,
}

impl Contacts {
    /// For these bodies, in this order.
    pub fn new(bodies: Bodies, solids: &Solids, all: &[Body]) -> Self {
        Self {
            bodies,
            controllers: (bodies == Bodies::Rapier).then(|| Controllers::new(solids, all)),
            squares: Vec::new(),
            near: Vec::new(),
            tick: 0,
            touched_at: vec![None; all.len()],
            counts: vec![0; all.len()],
        }
    }

    /// Moves each body in turn. `intent` gives the velocity and the stance for an index.
    pub fn step(
        &mut self,
        solids: &Solids,
        all: &mut [Body],
        cars: &[Option<Car>],
        intent: impl Fn(usize) -> (Vec3, Stance),
    ) {
        self.tick += 1;
        let stride = |index: usize| all[index].velocity.length().max(intent(index).0.length()) * DT;
        let reaches = (0..all.len()).map(|index| all[index].build.radius + stride(index));
        let size = 2.0 * reaches.fold(0.0, f32::max) + TOUCHING;
        let square = |body: &Body| (body.position.xz() / size).floor().as_ivec2();
        self.squares.clear();
        if self.bodies != Bodies::Ghosts {
            self.squares.extend(all.iter().map(|body| square(body).to_array()).zip(0..));
            self.squares.sort_unstable();
        }
        self.controllers.iter_mut().for_each(|it| it.begin_tick(cars));
        for index in 0..all.len() {
            let (wanted, stance) = intent(index);
            if wanted == Vec3::ZERO && all[index].is_at_rest() && stance != Stance::Carried {
                continue;
            }
            self.find_near(all, index, square(&all[index]), cars);
            if self.walk(solids, &mut all[index], index, wanted, stance) {
                let last = self.touched_at[index].replace(self.tick);
                self.counts[index] +=
                    u32::from(last.is_none_or(|it| self.tick - it > SAME_CONTACT));
            }
        }
    }

    fn find_near(&mut self, all: &[Body], index: usize, square: IVec2, cars: &[Option<Car>]) {
        let row = |x: i32| {
            let first = self.squares.partition_point(|it| it.0 < [x, square.y - 1]);
            self.squares[first..].iter().take_while(move |it| it.0 <= [x, square.y + 1])
        };
        let others = (square.x - 1..=square.x + 1).flat_map(row).filter(|it| it.1 != index);
        let is_solid = |car: &&Car| !car.is_moving() && self.bodies != Bodies::Ghosts;
        let standing = cars.iter().flatten().filter(is_solid).map(|&car| Other::Car(car));
        let near = others.map(|it| Other::Body(all[it.1])).chain(standing);
        self.near.clear();
        self.near.extend(near.map(|other| (other, other.overlap(&all[index]).1.max(0.0))));
    }

    /// Returns whether the body has touched anything that is near. One that is already inside
    /// something, as when a vehicle has stopped on it, only gets no deeper.
    fn walk(
        &mut self,
        solids: &Solids,
        body: &mut Body,
        index: usize,
        wanted: Vec3,
        stance: Stance,
    ) -> bool {
        let deepest = |body: &Body| deepest(self.near.iter().copied(), body);
        let before = *body;
        let sticks = self.bodies == Bodies::Sticky && body.is_on_ground();
        match &mut self.controllers {
            Some(controllers) => controllers.walk(index, body, wanted, stance),
            None if sticks => body.step_as(stance, solids, wanted, DT, &|_| None),
            None => body.step_as(stance, solids, wanted, DT, &deepest),
        }
        let depth = deepest(body).map_or(f32::MIN, |it| it.1);
        if sticks && stance != Stance::Carried && depth > STICKS_AT {
            *body = before;
            body.velocity = Vec3::ZERO;
        }
        depth > -TOUCHING
    }
}
