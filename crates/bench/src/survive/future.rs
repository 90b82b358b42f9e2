//! What the threats of a scene really do, taken from a rehearsal in the simulator.

use anyhow::Result;
use sidestep::glam::{FloatExt, Quat, Vec3, Vec3Swizzles};
use sidestep_cli::scenes::physics::{Body, Car, DT, LiveShot, Solids, Stance};
use sidestep_cli::scenes::policy::Policy;
use sidestep_cli::scenes::scenario::Scene;
use sidestep_cli::scenes::sim::{self, Outcome};
use sidestep_cli::scenes::state::{LiveGrenade, State};

use super::gas::Gas;

/// Added to a body's radius against vehicles, whose poses are interpolated here, in meters.
const GRAZE: f32 = 0.002;
/// A vehicle farther than this beyond its corners touches no body within a tick, in meters.
const OUT_OF_REACH: f32 = 2.0;

/// Every tick of a scene in which the agents ignored the threats. A shot ends on a body, so a scene
/// with shots is rehearsed with nobody in it.
pub struct Future {
    pub states: Vec<State>,
    pub outcome: Outcome,
    pub gas: Option<Gas>,
    /// Each explosion, with its tick.
    blasts: Vec<(usize, LiveGrenade)>,
    /// Each shot as it is fired, with that tick and the ticks for which it flies.
    shots: Vec<(usize, LiveShot, f32)>,
    /// The vehicles that are tested.
    vehicles: Vec<usize>,
}

impl Future {
    pub fn rehearse(scene: &Scene, heedless: &mut dyn Policy) -> Result<Self> {
        let mut states = Vec::new();
        let mut blasts = Vec::new();
        let outcome = sim::run_watched(scene, heedless, |state, _| {
            let exploding = state.grenades.iter().flatten().filter(|it| it.is_exploding());
            blasts.extend(exploding.map(|&grenade| (states.len(), grenade)));
            states.push(state.clone());
            Ok(())
        })?;
        let flight = |index: usize| {
            let mut flown =
                states.iter().enumerate().filter_map(|(tick, it)| Some((tick, it.shots[index]?)));
            let (tick, shot) = flown.next()?;
            let end = flown.next_back().map_or(shot.position, |it| it.1.position);
            Some((tick, shot, end.distance(shot.position) / shot.velocity.length() / DT))
        };
        Ok(Self {
            shots: (0..scene.script().shots.len()).filter_map(flight).collect(),
            states,
            outcome,
            gas: None,
            blasts,
            vehicles: (0..scene.script().vehicles.len()).collect(),
        })
    }

    /// From now on, tests only the vehicles that come within `reach` meters of a place.
    pub fn focus(&mut self, place: Vec3, reach: f32) {
        let comes = |&vehicle: &usize| {
            let mut poses = self.states.iter().filter_map(|state| state.vehicles[vehicle]);
            poses.any(|car| car.position.distance(place) < reach)
        };
        self.vehicles = (0..self.states[0].vehicles.len()).filter(comes).collect();
    }

    pub fn last_tick(&self) -> usize {
        self.states.len() - 1
    }

    /// Whether a body is hurt as it moves from `before` on the tick that ends at `tick`.
    pub fn hurts(&self, solids: &Solids, tick: usize, before: Vec3, body: &Body) -> bool {
        body.has_fallen()
            || self.is_shot((tick - 1, tick), before, body)
            || self.gas.is_some_and(|gas| gas.hurts(body, tick))
            || self
                .blasts
                .iter()
                .any(|(at, it)| *at == tick && self.is_blasted(solids, *at, it, body))
            || self.vehicles.iter().any(|&vehicle| self.runs_over(vehicle, tick, before, body))
    }

    /// Whether a body that stands still after `tick` is never hurt.
    pub fn spares(&self, solids: &Solids, tick: usize, body: &Body) -> bool {
        let struck = |&vehicle: &usize| {
            (tick + 1..=self.last_tick()).any(|at| self.runs_over(vehicle, at, body.position, body))
        };
        !self.blasts.iter().any(|(at, it)| *at > tick && self.is_blasted(solids, *at, it, body))
            && !self.is_shot((tick, self.last_tick()), body.position, body)
            && !self.vehicles.iter().any(struck)
            && !self.gas.is_some_and(|gas| gas.holds(body))
    }

    /// Meters that a body at `place` could still waste and yet outrun each blast after `tick`,
    /// were there no walls.
    pub fn slack(&self, tick: usize, place: Vec3, speed: f32) -> f32 {
        let slack = |(at, it): &(usize, LiveGrenade)| {
            let run = at.checked_sub(tick)? as f32 * DT * speed;
            Some(place.distance(it.position) + run - it.blast_radius)
        };
        self.blasts.iter().filter_map(slack).fold(f32::MAX, f32::min)
    }

    /// Whether a shot meets a body that comes from `before` between two ticks.
    fn is_shot(&self, (first, last): (usize, usize), before: Vec3, body: &Body) -> bool {
        self.shots.iter().any(|&(fired, shot, ticks)| {
            let [from, until] =
                [first, last].map(|tick| (tick as f32 - fired as f32).clamp(0.0, ticks) * DT);
            let way = (shot.position + shot.velocity * from, shot.velocity * (until - from));
            from < until && body.struck(before, Stance::Upright, way, shot.radius).is_some()
        })
    }

    fn is_blasted(&self, solids: &Solids, tick: usize, grenade: &LiveGrenade, body: &Body) -> bool {
        self.states[tick].blast_damage(grenade, body, Stance::Upright, solids).is_some()
    }

    fn runs_over(&self, vehicle: usize, tick: usize, before: Vec3, body: &Body) -> bool {
        let [from, to] = [tick - 1, tick].map(|tick| &self.states[tick].vehicles[vehicle]);
        let (Some(from), Some(to)) = (from, to) else { return false };
        let near = (to.position - body.position).xz().length() < to.reach() + OUT_OF_REACH;
        let poses = if near { from.strides(DT) } else { 0.0 };
        (1..=poses as u32).map(|pose| pose as f32 / poses).any(|share| {
            let mut car = *to;
            let mut wide = *body;
            car.position = from.position.lerp(to.position, share);
            car.heading = from.heading.lerp(to.heading, share);
            wide.position = before.lerp(body.position, share);
            wide.build.radius += GRAZE;
            car.touches(&wide)
        })
    }
}

/// Meters from a vehicle's footprint to a place, seen from above.
pub fn gap(car: &Car, place: Vec3) -> f32 {
    let local = Quat::from_rotation_y(-car.heading) * (place - car.position);
    (local.abs() - car.size / 2.0).max(Vec3::ZERO).xz().length()
}
