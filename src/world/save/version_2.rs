//! Brings a save of version 2 up to date. Its durable part is today's, but for how it writes a
//! projectile. These types mirror that, and never change.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::schema::Durable;
use crate::predict::{self, Blast, Fuse};
use crate::threat;

#[derive(Deserialize)]
enum Definition {
    Projectile(Projectile),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Projectile {
    position: Vec3,
    velocity: Vec3,
    spin: Vec3,
    fuse: Fuse,
    blast: Blast,
    tags: Vec<String>,
    physics: Physics,
    lifetime: f32,
}

#[derive(Serialize, Deserialize)]
struct Physics {
    radius: f32,
    gravity: Vec3,
    restitution: f32,
    friction: f32,
    rolling_resistance: f32,
    linear_damping: f32,
    quadratic_drag: f32,
    angular_damping: f32,
    wind: Vec3,
    bounce: predict::BounceLaw,
    integrator: Integrator,
    materials: Vec<predict::Material>,
    uncertainty: f32,
}

#[derive(Serialize, Deserialize)]
enum Integrator {
    Exact,
    Rapier { hz: f32, spin_cap: bool },
}

/// `None` if it is damaged.
pub(super) fn migrate(mut durable: Durable) -> Option<Durable> {
    let texts = durable.threats.0.iter_mut().filter_map(|it| it.1.as_mut()?.definition.as_mut());
    for text in texts.filter(|text| text.starts_with("Projectile")) {
        let Definition::Projectile(old) = ron::from_str(text).ok()?;
        *text = ron::to_string(&threat::Definition::Projectile(projectile(old))).ok()?;
    }
    Some(durable)
}

fn projectile(old: Projectile) -> predict::Projectile {
    let Projectile { position, velocity, spin, fuse, blast, tags, physics: old, lifetime } = old;
    let physics = predict::Physics {
        radius: old.radius,
        gravity: old.gravity,
        restitution: old.restitution,
        friction: old.friction,
        rolling_resistance: old.rolling_resistance,
        linear_damping: old.linear_damping,
        quadratic_drag: old.quadratic_drag,
        angular_damping: old.angular_damping,
        wind: old.wind,
        bounce: old.bounce,
        materials: old.materials,
        uncertainty: old.uncertainty,
        ..match old.integrator {
            Integrator::Exact => predict::Physics::exact(),
            Integrator::Rapier { hz, spin_cap } => predict::Physics::rapier(hz, spin_cap),
        }
    };
    let usual = predict::Projectile::grenade(position, velocity, 0.0, blast.radius);
    predict::Projectile { spin, fuse, blast, tags, physics, lifetime, ..usual }
}
