//! A [`Physics`] as threat kinds and tunings hold it: an engine, and what differs from its defaults.

use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{BodyShape, BounceLaw, Engine, Integrator, Material, Physics};

macro_rules! physics_file {
    ($($name:ident: $type:ty,)*) => {
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields, rename = "Physics")]
        pub(crate) struct PhysicsFile {
            #[serde(with = "stated", skip_serializing_if = "Option::is_none")]
            engine: Option<Engine>,
            #[serde(with = "stated", skip_serializing_if = "Option::is_none")]
            integrator: Option<IntegratorFile>,
            $(
                #[serde(with = "stated", skip_serializing_if = "Option::is_none")]
                $name: Option<$type>,
            )*
        }

        impl PhysicsFile {
            fn set_in(&self, physics: &mut Physics) {
                $(self.$name.iter().for_each(|value| physics.$name.clone_from(value));)*
            }

            fn differences(mut self, physics: &Physics, base: &Physics) -> Self {
                $(self.$name = (physics.$name != base.$name).then(|| physics.$name.to_owned());)*
                self
            }
        }
    };
}

physics_file! {
    shape: BodyShape,
    radius: f32,
    gravity: Vec3,
    restitution: f32,
    bounce_threshold: f32,
    friction: f32,
    rolling_resistance: f32,
    linear_damping: f32,
    quadratic_drag: f32,
    angular_damping: f32,
    spin_limit: Option<f32>,
    wind: Vec3,
    bounce: BounceLaw,
    materials: Vec<Material>,
    uncertainty: f32,
    spread_scale: f32,
    frozen: bool,
}

/// Version 1 held the spin limit here, as `spin_cap`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "Integrator")]
enum IntegratorFile {
    Exact,
    Rapier {
        hz: f32,
        #[serde(default, with = "stated", skip_serializing_if = "Option::is_none")]
        spin_cap: Option<bool>,
    },
    PhysX {
        hz: f32,
    },
    Jolt {
        hz: f32,
    },
    Havok {
        hz: f32,
    },
    Bullet {
        hz: f32,
    },
}

/// A field that is `None` only if it is left out, so that a stated `None` is a value.
mod stated {
    use super::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<T: Serialize, S: Serializer>(
        it: &Option<T>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        match it {
            Some(value) => value.serialize(to),
            None => to.serialize_none(),
        }
    }

    pub fn deserialize<'a, T: Deserialize<'a>, D: Deserializer<'a>>(
        from: D,
    ) -> Result<Option<T>, D::Error> {
        T::deserialize(from).map(Some)
    }
}

impl PhysicsFile {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// What it means in a file of this version.
    pub fn resolve(&self, version: u32) -> Physics {
        let mut physics = match self.engine {
            Some(engine) => Physics::preset(engine),
            None if version == 1 => Physics::rapier(60.0, false),
            None => Physics::default(),
        };
        physics.integrator = match self.integrator {
            None => physics.integrator,
            Some(IntegratorFile::Exact) => Integrator::Exact,
            Some(IntegratorFile::Rapier { hz, spin_cap }) => {
                // A bad rate is reported once, as such.
                let limit = |cap| Physics::rapier(hz, cap && hz.is_finite()).spin_limit;
                physics.spin_limit = spin_cap.map_or(physics.spin_limit, limit);
                Integrator::Rapier { hz }
            }
            Some(IntegratorFile::PhysX { hz }) => Integrator::PhysX { hz },
            Some(IntegratorFile::Jolt { hz }) => Integrator::Jolt { hz },
            Some(IntegratorFile::Havok { hz }) => Integrator::Havok { hz },
            Some(IntegratorFile::Bullet { hz }) => Integrator::Bullet { hz },
        };
        self.set_in(&mut physics);
        physics
    }
}

impl From<&Physics> for PhysicsFile {
    fn from(physics: &Physics) -> Self {
        if *physics == Physics::default() {
            return Self::default();
        }
        let (engine, integrator) = match physics.integrator {
            Integrator::Exact => (None, IntegratorFile::Exact),
            Integrator::Rapier { hz } => {
                (Some(Engine::Rapier), IntegratorFile::Rapier { hz, spin_cap: None })
            }
            Integrator::PhysX { hz } => (Some(Engine::PhysX), IntegratorFile::PhysX { hz }),
            Integrator::Jolt { hz } => (Some(Engine::Jolt), IntegratorFile::Jolt { hz }),
            Integrator::Havok { hz } => (Some(Engine::Havok), IntegratorFile::Havok { hz }),
            Integrator::Bullet { hz } => (Some(Engine::Bullet), IntegratorFile::Bullet { hz }),
        };
        let base = engine.map_or_else(Physics::default, Physics::preset);
        let integrator = (physics.integrator != base.integrator).then_some(integrator);
        Self { engine, integrator, ..Self::default() }.differences(physics, &base)
    }
}
