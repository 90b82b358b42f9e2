//! Seeded draws of numbers and places on a map.

use std::f32::consts::TAU;
use std::ops::Range;

use anyhow::{Context, Result};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use sidestep::glam::{Quat, Vec3};

use super::maps::{Map, ROOM};

/// Draws of a whole scene before the map is taken to have no room for it.
const TRIES: usize = 2000;
/// Ground this far above or below a place is the same floor, or stairs from it, in meters.
const SAME_FLOOR: f32 = 1.5;

/// The randomness of one scene.
pub struct Dice<'a> {
    pub map: &'a Map,
    /// The scene's number on its map, which also seeds the agents' own choices.
    pub number: usize,
    random: Pcg64,
}

impl<'a> Dice<'a> {
    pub fn new(map: &'a Map, seed: u64, draw: &str, number: usize) -> Self {
        // FNV-1a, since the standard hasher may change between releases.
        let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        let hash = format!("{seed} {draw} {} {number}", map.name).bytes().fold(0, mix);
        Self { map, number, random: Pcg64::seed_from_u64(hash) }
    }

    /// Names the scene within its row.
    pub fn label(&self) -> String {
        format!("{}_{}", self.map.name, self.number)
    }

    pub fn between(&mut self, range: Range<f32>) -> f32 {
        self.random.random_range(range)
    }

    pub fn chance(&mut self, share: f64) -> bool {
        self.random.random_bool(share)
    }

    /// Repeats a draw until it gives something, at most `tries` times.
    pub fn attempt<T>(
        &mut self,
        tries: usize,
        mut draw: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<T> {
        (0..tries).find_map(|_| draw(self))
    }

    /// Repeats the draw of a scene until it fits.
    pub fn until<T>(&mut self, mut draw: impl FnMut(&mut Self) -> Result<Option<T>>) -> Result<T> {
        self.attempt(TRIES, |dice| draw(dice).transpose())
            .context("the map has no room for such a scene")?
    }

    /// A place to stand, on any floor.
    pub fn anywhere(&mut self) -> Option<Vec3> {
        let cell = self.map.places[self.random.random_range(0..self.map.places.len())];
        // Off the cell's middle, so that nothing lines up with the grid.
        self.around(cell, 0.0..self.map.stage.terrain.grid().cell_size())
    }

    /// A place to stand at some distance from `center`, on its floor.
    pub fn around(&mut self, center: Vec3, distance: Range<f32>) -> Option<Vec3> {
        let way = Quat::from_rotation_y(self.between(0.0..TAU)) * Vec3::Z;
        let place = center + way * self.between(distance);
        let stage = &self.map.stage;
        let ground = stage.solids.ground(place + Vec3::Y * SAME_FLOOR, 2.0 * SAME_FLOOR)?;
        let place = place.with_y(ground.height);
        let free = !stage.solids.contains(place + Vec3::Y * ROOM);
        (free && stage.terrain.grid().clearance_at(place)? >= ROOM).then_some(place)
    }
}
