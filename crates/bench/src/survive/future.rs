//! What the threats of a scene really do, taken from a rehearsal in the simulator.

use anyhow::Result;
use sidestep::glam::{FloatExt, Quat, Vec3, Vec3Swizzles};
use sidestep_cli::scenes::policy::Heedless;
use sidestep_cli::scenes::scenario::Scene;
use sidestep_cli::scenes::sim::{self, Body, Car, LiveGrenade, Outcome, Solids, State};

/// A blast hurts a body only if it sees this height on it, in meters.
const CHEST: f32 = 1.0;
/// Poses of a vehicle that are tested within one tick.
const POSES: u8 = 4;
/// Added to a body's radius against vehicles, for a corner that passes between two poses, in meters.
const GRAZE: f32 = 0.02;
/// A vehicle farther than this beyond its corners touches no body within a tick, in meters.
const OUT_OF_REACH: f32 = 2.0;

/// Every tick of a scene in which the agents ignored the threats.
pub struct Future {
    pub states: Vec<State>,
    pub outcome: Outcome,
    /// Each explosion, with its tick.
    blasts: Vec<(usize, LiveGrenade)>,
    /// The vehicles that can hurt.
    vehicles: Vec<usize>,
}

impl Future {
    pub fn rehearse(scene: &Scene) -> Result<Self> {
        let (mut states, mut blasts) = (Vec::new(), Vec::new());
        let mut heedless = Heedless::new(scene.stage(), scene.agents());
        let outcome = sim::run_watched(scene, &mut heedless, |state, _| {
            let exploding = state.grenades.iter().flatten().filter(|it| it.is_exploding());
            blasts.extend(exploding.map(|&grenade| (states.len(), grenade)));
            states.push(state.clone());
            Ok(())
        })?;
        Ok(Self { states, outcome, blasts, vehicles: (0..scene.script().vehicles.len()).collect() })
    }

    pub fn last_tick(&self) -> usize {
        self.states.len() - 1
    }

    /// Whether a body is hurt as it moves from `before` on the tick that ends at `tick`.
    pub fn hurts(&self, solids: &Solids, tick: usize, before: Vec3, body: &Body) -> bool {
        body.has_fallen()
            || self.blasts.iter().any(|(at, it)| *at == tick && reaches(solids, it, body))
            || self.vehicles.iter().any(|&vehicle| self.runs_over(vehicle, tick, before, body))
    }

    /// Whether a body that stands still after `tick` is never hurt.
    pub fn spares(&self, solids: &Solids, tick: usize, body: &Body) -> bool {
        let struck = |&vehicle: &usize| {
            (tick + 1..=self.last_tick()).any(|at| self.runs_over(vehicle, at, body.position, body))
        };
        !self.blasts.iter().any(|(at, it)| *at > tick && reaches(solids, it, body))
            && !self.vehicles.iter().any(struck)
    }

    fn runs_over(&self, vehicle: usize, tick: usize, before: Vec3, body: &Body) -> bool {
        let [from, to] = [tick - 1, tick].map(|tick| &self.states[tick].vehicles[vehicle]);
        let (Some(from), Some(to)) = (from, to) else { return false };
        let near = (to.position - body.position).xz().length() < to.reach() + OUT_OF_REACH;
        near && from.is_moving()
            && (1..=POSES).map(|pose| f32::from(pose) / f32::from(POSES)).any(|share| {
                let (mut car, mut wide) = (*to, *body);
                car.position = from.position.lerp(to.position, share);
                car.heading = from.heading.lerp(to.heading, share);
                wide.position = before.lerp(body.position, share);
                wide.build.radius += GRAZE;
                car.touches(&wide)
            })
    }
}

fn reaches(solids: &Solids, grenade: &LiveGrenade, body: &Body) -> bool {
    body.distance_to(grenade.position) < grenade.blast_radius
        && solids.is_clear(grenade.position, body.position + Vec3::Y * CHEST)
}

/// Meters from a vehicle's footprint to a place, seen from above.
pub fn gap(car: &Car, place: Vec3) -> f32 {
    let local = Quat::from_rotation_y(-car.heading) * (place - car.position);
    (local.abs() - car.size / 2.0).max(Vec3::ZERO).xz().length()
}
