//! Keeps a fresh forecast of each threat, and knows when each appeared.

use std::collections::BTreeMap;

use anyhow::Result;
use sidestep::glam::Vec3;
use sidestep::level::Collision;

use super::zone::Zone;
use crate::scenes::policy::{projectile_of, vehicle_of};
use crate::scenes::scenario::Thing;
use crate::scenes::state::State;

/// Ticks between two forecasts of a threat that does nothing sudden.
const REFRESH: u32 = 6;
/// A change of velocity within one tick that is a kick, a bounce or a crash, in m/s.
const VELOCITY_JUMP: f32 = 1.0;
/// How far ahead vehicles, shots and guns are forecast, in seconds. The profile `reference` looks as far.
const LOOK_AHEAD: f32 = 3.0;

struct TrackedThreat {
    appeared: u32,
    forecast_at: u32,
    /// What must stay the same for the forecast to stand: a velocity and a turn rate.
    motion: (Vec3, f32),
    zone: Option<Zone>,
}

#[derive(Default)]
pub struct ThreatTracker {
    threats: BTreeMap<Thing, TrackedThreat>,
}

impl ThreatTracker {
    pub fn watch(&mut self, state: &State, level: &dyn Collision) -> Result<()> {
        for (index, grenade) in state.grenades.iter().enumerate() {
            let threat = Thing::Grenade(index);
            let Some(grenade) = grenade.filter(|it| !it.is_exploding()) else {
                self.threats.remove(&threat);
                continue;
            };
            if let Some(zone) = self.stale(threat, state.tick, (grenade.velocity, 0.0)) {
                let kind = state.kinds.grenades.get(&index);
                let blast = projectile_of(&grenade, kind).forecast(level)?.explosion();
                *zone = blast.map(|blast| Zone::blast(blast, grenade.blast_radius));
            }
        }
        for (index, car) in state.vehicles.iter().enumerate() {
            let Some(car) = car else { continue };
            let motion = (car.velocity(), car.turn_rate);
            if let Some(zone) = self.stale(Thing::Vehicle(index), state.tick, motion) {
                *zone = None;
                if car.is_moving() {
                    let told = vehicle_of(car, state.kinds.vehicles.get(&index));
                    *zone = Some(Zone::lane(&told.forecast(level, LOOK_AHEAD)?, car.size));
                }
            }
        }
        for (index, shot) in state.shots.iter().enumerate() {
            let Some(shot) = shot.filter(|it| !it.is_spent) else {
                self.threats.remove(&Thing::Shot(index));
                continue;
            };
            if let Some(zone) = self.stale(Thing::Shot(index), state.tick, (shot.velocity, 0.0)) {
                *zone = Some(Zone::shot(&shot, LOOK_AHEAD, level));
            }
        }
        for (index, gun) in state.guns.iter().enumerate() {
            let Some(gun) = gun else {
                self.threats.remove(&Thing::Gun(index));
                continue;
            };
            if let Some(zone) =
                self.stale(Thing::Gun(index), state.tick, (Vec3::ZERO, gun.turn_rate))
            {
                *zone = Some(Zone::cone(gun, LOOK_AHEAD));
            }
        }
        Ok(())
    }

    /// The place for a threat's zone, if it needs a new one.
    fn stale(
        &mut self,
        threat: Thing,
        tick: u32,
        motion: (Vec3, f32),
    ) -> Option<&mut Option<Zone>> {
        let new = || TrackedThreat { appeared: tick, forecast_at: tick, motion, zone: None };
        let it = self.threats.entry(threat).or_insert_with(new);
        let (velocity, turn_rate) = std::mem::replace(&mut it.motion, motion);
        let sudden = velocity.distance(motion.0) > VELOCITY_JUMP || turn_rate != motion.1;
        (sudden || tick == it.appeared || tick >= it.forecast_at + REFRESH).then(|| {
            it.forecast_at = tick;
            &mut it.zone
        })
    }

    /// The zones of the threats that appeared at least `reaction` ticks ago.
    pub fn known(&self, tick: u32, reaction: u32) -> impl Iterator<Item = &Zone> {
        let old_enough = self.threats.values().filter(move |it| it.appeared + reaction <= tick);
        old_enough.filter_map(|it| it.zone.as_ref())
    }

    pub fn zones(&self) -> impl Iterator<Item = (Thing, &Zone)> {
        self.threats.iter().filter_map(|(&threat, it)| Some((threat, it.zone.as_ref()?)))
    }
}
