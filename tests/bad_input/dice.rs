//! Draws arguments, and judges what came of them.

use std::ops::Range;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use sidestep::danger::{Area, AreaShape, Subject};
use sidestep::glam::{Quat, Vec3, vec3};
use sidestep::level::{Level, Tile, TileMap};
use sidestep::nav::{GridSettings, Terrain};
use sidestep::parry3d::bounding_volume::Aabb;
use sidestep::{Error, Result};

const BAD: [f32; 11] = {
    let nan = f32::NAN;
    let infinity = f32::INFINITY;
    [nan, nan, infinity, -infinity, 0.0, -1.0, 1e-30, 2e5, 1e30, -1e30, f32::MAX]
};
/// Allowed for a speed and for a place, and so not refused before they are used.
const FAR: [f32; 3] = [9e3, 9e4, -9e4];
/// The side of the test level, in meters.
const SIDE: f32 = 16.0;

#[derive(Clone)]
pub struct Dice {
    random: Pcg64,
    /// Whether numbers may be far but allowed. Geometry of that size takes minutes to bake.
    pub far: bool,
    drew_nan: bool,
    accepted: u32,
    refused: u32,
}

/// Runs a test once for each seed, and sees that it meets both good and bad input.
pub fn each_seed(usual: u64, test: impl Fn(&mut Dice)) {
    let seeds = std::env::var("SIDESTEP_SEEDS").map_or(usual, |it| it.parse().unwrap());
    let mut accepted = 0;
    let mut refused = 0;
    for seed in 0..seeds {
        // Shown only if the test fails.
        println!("seed {seed}");
        let random = Pcg64::seed_from_u64(seed);
        let mut dice = Dice { random, far: true, drew_nan: false, accepted: 0, refused: 0 };
        test(&mut dice);
        accepted += dice.accepted;
        refused += dice.refused;
    }
    assert!(accepted > refused / 4 && refused > accepted / 50, "{accepted} against {refused}");
}

impl Dice {
    /// Judges a call whose arguments were all drawn since the last call.
    #[track_caller]
    pub fn judge<T>(&mut self, result: Result<T>) -> Option<T> {
        let drew_nan = std::mem::take(&mut self.drew_nan);
        let Err(error) = result else {
            assert!(!drew_nan, "a NaN was accepted");
            self.accepted += 1;
            return result.ok();
        };
        for fault in error.into_faults() {
            let named = matches!(
                fault,
                Error::Invalid { .. } | Error::Limit { .. } | Error::UnknownId { .. }
            );
            assert!(named, "{fault}");
        }
        self.refused += 1;
        None
    }

    /// Passes on the result of a call that cannot refuse.
    pub fn excuse<T>(&mut self, value: T) -> T {
        self.drew_nan = false;
        value
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.random.random_range(0..count)
    }

    pub fn coin(&mut self) -> bool {
        self.random.random()
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items.choose(&mut self.random).unwrap().clone()
    }

    pub fn list<T>(&mut self, most: usize, mut draw: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.below(most + 1)).map(|_| draw(self)).collect()
    }

    pub fn number(&mut self, usual: Range<f32>) -> f32 {
        let number = match self.below(100) {
            0..3 => self.pick(&BAD),
            3 if self.far => self.pick(&FAR),
            _ => self.random.random_range(usual),
        };
        self.drew_nan |= number.is_nan();
        number
    }

    pub fn time(&mut self, usual: Range<f32>) -> f64 {
        self.number(usual).into()
    }

    pub fn vector(&mut self, most: f32) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.number(-most..most)))
    }

    pub fn size(&mut self) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.number(0.1..3.0)))
    }

    pub fn place(&mut self) -> Vec3 {
        vec3(self.number(-1.0..SIDE), self.number(0.0..0.5), self.number(-1.0..SIDE))
    }

    pub fn region(&mut self) -> Aabb {
        let low = self.place() - Vec3::Y;
        Aabb::new(low, low + self.size())
    }

    pub fn rotation(&mut self) -> Quat {
        let heading = Quat::from_rotation_y(self.number(-4.0..4.0));
        heading * if self.below(20) == 0 { self.pick(&[0.0, 9.0]) } else { 1.0 }
    }

    pub fn subject(&mut self) -> Subject {
        Subject::new(self.number(0.0..0.5)).wary(self.number(0.0..0.6), self.number(0.0..1.0))
    }

    pub fn area(&mut self) -> Area {
        let width = self.number(0.5..4.0);
        let place = self.place();
        let shape = match self.below(4) {
            0 => AreaShape::Circle { radius: width },
            1 => AreaShape::Box { width, length: self.number(0.5..6.0) },
            2 => AreaShape::Cone { range: width, angle: self.number(0.1..6.0) },
            _ => AreaShape::Line { width, length: self.number(0.5..9.0) },
        };
        let make = if self.coin() { Area::lingering } else { Area::strike };
        let mut area = make(shape, place, self.number(0.1..4.0), self.number(0.0..99.0));
        area.height = self.number(0.5..3.0);
        area.stopped_by_walls = self.coin();
        area.facing(self.number(-4.0..4.0))
    }

    /// Floor with scattered walls and pits.
    pub fn level(&mut self) -> Level {
        let tile = |_| match self.below(12) {
            0 => Tile::Wall,
            1 => Tile::Pit,
            _ => Tile::Floor,
        };
        let side = SIDE as usize;
        Level::from_tiles(TileMap::new(1.0, side, (0..side * side).map(tile).collect()).unwrap())
            .unwrap()
    }

    /// That level, or now and then no ground at all.
    pub fn terrain(&mut self) -> Terrain {
        let settings = GridSettings::default();
        let empty = self.below(8) == 0;
        if empty { Terrain::empty(&settings) } else { Terrain::new(self.level(), &settings) }
            .unwrap()
    }
}
