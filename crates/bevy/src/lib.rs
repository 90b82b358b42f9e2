//! Runs [Sidestep](sidestep) in Bevy: NPCs dodge grenades, leave a vehicle's lane and cut players off.
//!
//! Add [`SidestepPlugin`], and insert a [`Sidestep`] resource with your level. Mark entities as an
//! [`Agent`], [`Player`], [`Projectile`], [`Vehicle`], [`DangerArea`] or [`Obstacle`]. On each fixed
//! step the plugin reads their `Transform`s, and writes each agent's [`Advice`]. It moves nothing.
//!
//! Units are meters and seconds. Forward is −Z, as everywhere in Bevy.
#![warn(missing_docs)]
// The library's enums are non-exhaustive, so only these lints notice a new variant.
#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod advice;
mod agents;
mod assets;
mod body;
#[cfg(feature = "gizmos")]
mod gizmos;
mod obstacles;
mod players;
mod profiles;
mod refusal;
mod resource;
mod threats;
mod unmapped;

use bevy_app::{App, FixedPreUpdate, Plugin};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_time::Time;

pub use advice::{Advice, AgentEvent};
pub use agents::{Agent, Order};
pub use assets::{ProfileAsset, ThreatKindAsset};
pub use body::{FootOffset, FuseLeft, KnownVelocity};
#[cfg(feature = "gizmos")]
pub use gizmos::{SidestepGizmos, SidestepGizmosPlugin};
pub use obstacles::Obstacle;
pub use players::Player;
pub use refusal::Refused;
pub use resource::Sidestep;
pub use sidestep;
pub use threats::{DangerArea, Projectile, Vehicle};

/// What most games need.
pub mod prelude {
    pub use sidestep::level::{Level, TileMap};
    pub use sidestep::{Action, EventKind, PathAnswer, Profile};

    #[cfg(feature = "gizmos")]
    pub use crate::SidestepGizmosPlugin;
    pub use crate::{
        Advice, Agent, AgentEvent, DangerArea, FootOffset, FuseLeft, KnownVelocity, Obstacle,
        Order, Player, ProfileAsset, Projectile, Sidestep, SidestepPlugin, SidestepSystems,
        ThreatKindAsset, Vehicle,
    };
}

/// Keeps the [`Sidestep`] resource in step with the entities. Add it after Bevy's `AssetPlugin`,
/// which is one of the `DefaultPlugins`.
///
/// By default it runs in `FixedPreUpdate`, so that every system in `FixedUpdate` sees fresh advice.
#[derive(Clone, Debug)]
pub struct SidestepPlugin {
    schedule: InternedScheduleLabel,
}

impl SidestepPlugin {
    /// Runs the plugin in another schedule, by that schedule's clock.
    pub fn in_schedule(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }
}

impl Default for SidestepPlugin {
    fn default() -> Self {
        Self::in_schedule(FixedPreUpdate)
    }
}

/// The plugin's steps, in the order in which they run.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SidestepSystems {
    /// Reads the components and assets. After it, new entities have their ids.
    Observe,
    /// Forecasts and plans.
    Update,
    /// Writes [`Advice`] and sends [`AgentEvent`]s.
    Advise,
}

impl Plugin for SidestepPlugin {
    fn build(&self, app: &mut App) {
        use SidestepSystems::{Advise, Observe, Update};
        assets::register(app);
        let observe = (
            obstacles::observe,
            threats::observe::<Projectile>,
            threats::observe::<Vehicle>,
            threats::observe::<DangerArea>,
            players::observe,
            agents::observe,
            refusal::report,
        );
        let has_level = || resource_exists::<Sidestep>;
        app.add_message::<AgentEvent>()
            .add_message::<Refused>()
            .configure_sets(self.schedule, (Observe, Update, Advise).chain())
            .add_systems(
                self.schedule,
                (
                    observe.chain().run_if(has_level()).in_set(Observe),
                    update.run_if(has_level()).in_set(Update),
                    (advice::write, advice::announce.run_if(has_level())).chain().in_set(Advise),
                ),
            );
    }
}

fn update(mut sidestep: ResMut<Sidestep>, time: Res<Time>) {
    if let Err(error) = sidestep.world.update(time.delta_secs()) {
        log::warn!("Sidestep skipped a step: {error}");
    }
    let Sidestep { world, names, .. } = &mut *sidestep;
    names.forget_old(world.time());
}

/// Compiles and runs the manual's examples as tests.
#[cfg(doctest)]
#[doc = concat!(include_str!("../README.md"), include_str!("../../../docs/engines/bevy.md"))]
struct Manual;
