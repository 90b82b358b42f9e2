//! Places a stride apart that a body can walk between. They are found as they are asked for, so a
//! search over them costs far less than one over cells. They know no link and no ledge.

use educe::Educe;
use glam::{IVec2, IVec3, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Floor;
use crate::util::math2d::{self, Bounds};
use crate::util::work::Meter;
use crate::util::{check, work};

const MAX_PLACES: usize = 10_000;
/// Floors differ if they are this many meters apart.
const STORY: f32 = 1.0;
const NONE: u32 = u32::MAX;
const AROUND: [[i32; 2]; 8] =
    [[0, 1], [1, 1], [-1, 1], [1, 0], [-1, 0], [1, -1], [-1, -1], [0, -1]];
const LOOKUP_WORK: u64 = 300;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Place {
    /// In strides from the first place.
    at: IVec2,
    pub feet: Vec3,
    /// Meters to the nearest wall, up to about two strides.
    pub room: f32,
    around: Option<[u32; 8]>,
}

impl Place {
    /// The numbers of the places that can be walked to from it, if those have been asked for.
    #[inline]
    pub fn neighbors(&self) -> impl Iterator<Item = u32> + use<> {
        self.around.unwrap_or([NONE; 8]).into_iter().filter(|&it| it != NONE)
    }
}

/// Who walks, and who counts the work.
#[derive(Clone, Copy)]
pub(crate) struct Walk<'a> {
    pub floor: Floor<'a>,
    pub radius: f32,
    pub meter: &'a Meter,
}

#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct Places {
    /// One stride along the lattice's first axis.
    step: Vec2,
    all: Vec<Place>,
    /// It is filled again when it is found empty, as after a restore.
    #[serde(skip)]
    numbers: FxHashMap<IVec3, u32>,
}

impl std::ops::Deref for Places {
    type Target = [Place];

    fn deref(&self) -> &[Place] {
        &self.all
    }
}

impl Places {
    pub fn reserve(&mut self, places: usize) {
        self.all.reserve(places);
        self.numbers.reserve(places);
    }

    pub fn clear(&mut self) {
        self.all.clear();
        self.numbers.clear();
    }

    /// Starts over with one place, and a lattice that goes from it by `step`.
    pub fn begin(&mut self, walk: Walk, feet: Vec3, step: Vec2) {
        self.clear();
        self.step = step;
        self.add(walk, IVec2::ZERO, feet);
    }

    pub fn touch(&self, ground: Bounds) -> bool {
        let stride = self.step.length();
        self.iter().any(|it| ground.overlaps(Bounds::around(it.feet.xz(), stride)))
    }

    /// The places that can be walked to from one. New ones lie only where `is_wanted`.
    pub fn around<F: Fn(Vec2) -> bool>(
        &mut self,
        walk: Walk,
        number: u32,
        is_wanted: F,
    ) -> impl Iterator<Item = u32> + use<F> {
        let from = self.all[number as usize];
        if from.around.is_none() {
            self.all[number as usize].around = Some(AROUND.map(|step| {
                let next = self.at(walk, from.at + IVec2::from(step), from.feet, &is_wanted);
                let can_walk = |&next: &u32| {
                    let to = &self.all[next as usize];
                    let needed = from.feet.distance(to.feet) + 2.0 * walk.radius;
                    let is_open = from.room + to.room >= needed && from.feet.y == to.feet.y;
                    walk.meter.add(if is_open { 0 } else { work::RAY });
                    is_open || walk.floor.can_walk(from.feet, to.feet, walk.radius)
                };
                next.filter(can_walk).unwrap_or(NONE)
            }));
        }
        self.all[number as usize].neighbors()
    }

    /// A place beside `feet` that can be walked to from there.
    pub fn beside(&mut self, walk: Walk, feet: Vec3) -> Option<u32> {
        let offset = math2d::seen_along((feet - self.first()?.feet).xz(), self.step);
        let nearest = (offset / self.step.length_squared()).round().as_ivec2();
        let nearest = nearest.clamp(IVec2::splat(-(1 << 20)), IVec2::splat(1 << 20));
        [[0, 0]].into_iter().chain(AROUND).find_map(|step| {
            let number = self.at(walk, nearest + IVec2::from(step), feet, &|_| true)?;
            walk.meter.add(work::RAY);
            let to = self.all[number as usize].feet;
            walk.floor.can_walk(feet, to, walk.radius / 2.0).then_some(number)
        })
    }

    /// The place at a point of the lattice, on the floor that leads there `from` a place nearby.
    fn at(
        &mut self,
        walk: Walk,
        at: IVec2,
        from: Vec3,
        is_wanted: &impl Fn(Vec2) -> bool,
    ) -> Option<u32> {
        let Walk { floor, radius, meter } = walk;
        let point = self.first()?.feet.xz() + math2d::placed_along(at.as_vec2(), self.step);
        meter.add(LOOKUP_WORK);
        is_wanted(point).then_some(())?;
        if self.numbers.is_empty() {
            self.numbers.extend(self.all.iter().zip(0..).map(|(it, n)| (key(it.at, it.feet), n)));
        }
        let mut feet = math2d::lift(point, from.y);
        if floor.grid.floor_at(feet) != Some(from.y) {
            meter.add(work::RAY);
            feet = floor.on_leg(from, feet, 1.0);
        }
        if let Some(&known) = self.numbers.get(&key(at, feet)) {
            return Some(known);
        }
        if floor.room_at(feet, radius) < radius {
            // A door may lie between the points.
            meter.add(2 * work::RAY);
            feet = floor.grid.anchor(floor.grid.nearest(feet, radius, |_| true)?);
            (feet.xz().distance(point) < 0.75 * self.step.length()).then_some(())?;
        }
        let known = self.numbers.get(&key(at, feet)).copied();
        known.or_else(|| (self.len() < MAX_PLACES).then(|| self.add(walk, at, feet)))
    }

    fn add(&mut self, walk: Walk, at: IVec2, feet: Vec3) -> u32 {
        walk.meter.add(work::HOP);
        let room = walk.floor.room_at(feet, 2.0 * self.step.length() + walk.radius);
        let number = self.len() as u32;
        self.numbers.insert(key(at, feet), number);
        self.all.push(Place { at, feet, room, around: None });
        number
    }

    /// Whether those that were read from a save can be used.
    pub fn is_valid(&self) -> bool {
        let is_sound = |it: &Place| {
            check::position("", it.feet).is_ok()
                && it.at.as_i64vec2().abs().max_element() < 1 << 24
                && it.neighbors().all(|other| (other as usize) < self.len())
        };
        self.iter().all(is_sound) && (self.is_empty() || (0.1..10.0).contains(&self.step.length()))
    }

    pub fn shift(&mut self, by: Vec3) {
        self.all.iter_mut().for_each(|it| it.feet += by);
        self.numbers.clear();
    }
}

fn key(at: IVec2, feet: Vec3) -> IVec3 {
    at.extend((feet.y / STORY).round() as i32)
}
