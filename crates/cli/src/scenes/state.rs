//! The present moment of a run: all that a policy may know.

use std::sync::Arc;

use sidestep::glam::{Quat, Vec3};
use sidestep::predict::{Falloff, Projectile};

use super::physics::{
    BallPhysics, Body, Car, DT, FULL_DAMAGE, LiveGun, LiveShot, RATE, Solids, Stance, tick_at,
};
use super::scenario::{Grenade, Kinds, Thing};
use crate::unmapped::unmapped;

/// Where everything is on one tick. Each list is in the script's order.
#[derive(Clone, Debug)]
pub struct State {
    /// Ticks since the start.
    pub tick: u32,
    /// The agents' bodies.
    pub agents: Vec<Body>,
    /// Seconds for which each agent still cannot move.
    pub stunned: Vec<f32>,
    /// The players.
    pub players: Vec<Runner>,
    /// `None` before a grenade is thrown and after the tick on which it explodes.
    pub grenades: Vec<Option<LiveGrenade>>,
    /// `None` before a vehicle starts.
    pub vehicles: Vec<Option<Car>>,
    /// `None` before a shot is fired and after the tick on which it ends.
    pub shots: Vec<Option<LiveShot>>,
    /// `None` before a gun starts and once it has ended.
    pub guns: Vec<Option<LiveGun>>,
    /// What kind of threat each is, as a game would know.
    pub kinds: Arc<Kinds>,
}

impl State {
    /// Seconds since the start.
    pub fn time(&self) -> f32 {
        self.tick as f32 / RATE as f32
    }

    /// Like [`LiveGrenade::damage_to`], with standing vehicles for cover.
    pub fn blast_damage(
        &self,
        grenade: &LiveGrenade,
        body: &Body,
        stance: Stance,
        solids: &Solids,
    ) -> Option<f32> {
        let damage = grenade.damage_to(body, stance, solids)?;
        let mut cars = self.vehicles.iter().flatten();
        (!cars.any(|car| car.shields(grenade.position, body.chest(stance)))).then_some(damage)
    }

    /// Everything that exists now, and where it is.
    pub fn positions(&self) -> impl Iterator<Item = (Thing, Vec3)> {
        let agents = self.agents.iter().zip(0..).map(|(it, n)| (Thing::Agent(n), it.position));
        let players = self.players.iter().zip(0..).map(|(it, n)| (Thing::Player(n), it.position));
        let vehicles = self.vehicles.iter().zip(0..);
        let grenades = self.grenades.iter().zip(0..);
        let (shots, guns) = (self.shots.iter().zip(0..), self.guns.iter().zip(0..));
        agents
            .chain(players)
            .chain(vehicles.filter_map(|(it, n)| Some((Thing::Vehicle(n), it.as_ref()?.position))))
            .chain(grenades.filter_map(|(it, n)| Some((Thing::Grenade(n), it.as_ref()?.position))))
            .chain(shots.filter_map(|(it, n)| Some((Thing::Shot(n), it.as_ref()?.position))))
            .chain(guns.filter_map(|(it, n)| Some((Thing::Gun(n), it.as_ref()?.muzzle))))
    }
}

/// A grenade that has been thrown.
#[derive(Clone, Copy, Debug)]
pub struct LiveGrenade {
    /// Its center, in meters.
    pub position: Vec3,
    /// In m/s.
    pub velocity: Vec3,
    /// In rad/s, about the world's axes.
    pub spin: Vec3,
    /// Turns the body's frame into the world's.
    pub rotation: Quat,
    /// Whether policies are told nothing of its physics.
    pub is_untold: bool,
    /// Seconds until it explodes or, if it waits for a touch, is a dud.
    pub fuse: f32,
    /// In meters.
    pub blast_radius: f32,
    /// At no distance.
    pub damage: f32,
    /// How the damage falls with distance.
    pub falloff: Falloff,
    /// The thrower's team, if any.
    pub team: Option<u32>,
}

impl LiveGrenade {
    /// A grenade as it is thrown.
    pub fn new(it: &Grenade, kind: Option<&Projectile>, physics: BallPhysics) -> Self {
        Self {
            position: it.at,
            velocity: it.velocity,
            spin: it.spin,
            rotation: Quat::IDENTITY,
            is_untold: physics.capsules && kind.is_none(),
            fuse: it.last_tick().saturating_sub(tick_at(it.start)) as f32 * DT,
            blast_radius: it.blast_radius,
            damage: kind.map_or(FULL_DAMAGE, |kind| kind.blast.damage),
            falloff: kind.map_or(Falloff::Linear, |kind| kind.blast.falloff),
            team: it.team,
        }
    }

    /// Whether this is its last tick. Its damage has then been dealt.
    pub fn is_exploding(&self) -> bool {
        self.fuse == 0.0
    }

    /// What it would deal to a body if it exploded now, or `None` if it would not hurt.
    pub fn damage_to(&self, body: &Body, stance: Stance, solids: &Solids) -> Option<f32> {
        let share = 1.0 - body.distance_to(self.position) / self.blast_radius;
        let hurts = share > 0.0 && solids.is_clear(self.position, body.chest(stance));
        let damage = match self.falloff {
            Falloff::Constant => self.damage,
            Falloff::Quadratic => self.damage * share * share,
            Falloff::Linear => self.damage * share,
            _ => unmapped(self.falloff),
        };
        (hurts && damage > 0.0).then_some(damage)
    }
}

/// A player.
#[derive(Clone, Copy, Debug)]
pub struct Runner {
    /// Where the feet are, in meters.
    pub position: Vec3,
    /// In m/s.
    pub velocity: Vec3,
}

impl Runner {
    /// Where someone is after `time` seconds on a path of straight legs.
    pub fn along(path: &[Vec3], speed: f32, time: f32) -> Self {
        let mut left = speed * time;
        for leg in path.windows(2) {
            let (direction, length) = (leg[1] - leg[0]).normalize_and_length();
            if left < length {
                return Self { position: leg[0] + direction * left, velocity: direction * speed };
            }
            left -= length;
        }
        Self { position: path.last().copied().unwrap_or_default(), velocity: Vec3::ZERO }
    }
}
