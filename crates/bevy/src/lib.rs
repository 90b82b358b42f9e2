//! Runs [Sidestep](sidestep) in Bevy: NPCs dodge grenades, leave a vehicle's lane and cut players off.
//!
//! Add [`SidestepPlugin`], and mark your level's scene as a `LevelMesh` or insert a [`Sidestep`]
//! resource. Mark entities as an [`Agent`], [`Player`], [`Projectile`], [`Vehicle`], [`DangerArea`],
//! [`Muzzle`], [`Prop`], [`NavLink`] or [`Obstacle`]. On each fixed step the plugin reads their
//! `Transform`s, and writes each agent's [`Advice`]. It moves nothing.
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
#[cfg(feature = "mesh")]
mod level;
mod links;
mod obstacles;
mod orders;
mod players;
mod profiles;
mod refusal;
mod resource;
mod sampling;
mod save;
mod threats;
mod unmapped;

use bevy_app::{App, FixedFirst, FixedLast, FixedPreUpdate, Plugin};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_time::Time;

pub use advice::{Advice, AgentEvent};
pub use agents::Agent;
pub use assets::{PositionQueryAsset, ProfileAsset, ThreatKindAsset};
pub use body::{FootOffset, FuseLeft, KnownVelocity};
#[cfg(feature = "gizmos")]
pub use gizmos::{SidestepGizmos, SidestepGizmosPlugin};
#[cfg(feature = "mesh")]
pub use level::{LevelMesh, NotLevel};
pub use links::NavLink;
pub use obstacles::Obstacle;
pub use orders::Order;
pub use players::Player;
pub use refusal::Refused;
pub use resource::Sidestep;
pub use sidestep;
pub use threats::{DangerArea, Muzzle, Projectile, Prop, Vehicle};

/// What most games need.
pub mod prelude {
    pub use sidestep::level::{Level, TileMap};
    pub use sidestep::{Action, EventKind, PathAnswer, Profile};

    #[cfg(feature = "gizmos")]
    pub use crate::SidestepGizmosPlugin;
    pub use crate::{
        Advice, Agent, AgentEvent, DangerArea, FootOffset, FuseLeft, KnownVelocity, Muzzle,
        NavLink, Obstacle, Order, Player, PositionQueryAsset, ProfileAsset, Projectile, Prop,
        Sidestep, SidestepPlugin, SidestepSystems, ThreatKindAsset, Vehicle,
    };
    #[cfg(feature = "mesh")]
    pub use crate::{LevelMesh, NotLevel};
}

/// Keeps the [`Sidestep`] resource in step with the entities. Add it after Bevy's `AssetPlugin`,
/// which is one of the `DefaultPlugins`.
///
/// By default it runs in `FixedPreUpdate`, so that every system in `FixedUpdate` sees fresh advice.
/// Things may be moved there or once a frame.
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
            #[cfg(feature = "mesh")]
            level::observe,
            obstacles::observe,
            links::observe,
            players::observe,
            agents::observe,
            threats::observe::<Projectile>,
            threats::observe::<Vehicle>,
            threats::observe::<DangerArea>,
            threats::observe::<Muzzle>,
            threats::observe::<Prop>,
            refusal::report,
        );
        let has_level = || resource_exists::<Sidestep>;
        #[cfg(feature = "mesh")]
        app.add_systems(self.schedule, level::begin.run_if(not(has_level())).before(Observe));
        app.init_resource::<sampling::Sampler>()
            .add_systems(FixedFirst, sampling::begin_step.before(Observe))
            .add_systems(FixedLast, sampling::end_step.after(Advise))
            .add_message::<AgentEvent>()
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
