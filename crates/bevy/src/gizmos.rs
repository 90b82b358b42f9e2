//! Draws what the library believes and intends.

use std::f32::consts::TAU;

use bevy_app::{App, Plugin, PostUpdate};
use bevy_color::palettes::css;
use bevy_color::{Mix, Srgba};
use bevy_ecs::prelude::*;
use bevy_gizmos::AppGizmoBuilder;
use bevy_gizmos::config::GizmoConfigGroup;
use bevy_gizmos::gizmos::Gizmos;
use bevy_reflect::Reflect;
use sidestep::debug::{Meaning, Shape};
use sidestep::glam::{Quat, Vec2, Vec3, vec3};

use crate::Sidestep;
use crate::unmapped::unmapped;

/// Lines are raised this far, so that the floor does not hide them, in meters.
const LIFT: Vec3 = vec3(0.0, 0.03, 0.0);
/// The radius of the ring that marks a point, in meters.
const MARK: f32 = 0.15;
/// The sides of a ring.
const SIDES: u8 = 32;
/// Danger turns from yellow to red over this many seconds before it begins.
const WARNING: f32 = 3.0;

/// Draws the danger, the forecasts and the routes. It takes far longer than an update.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SidestepGizmosPlugin;

impl Plugin for SidestepGizmosPlugin {
    fn build(&self, app: &mut App) {
        app.init_gizmo_group::<SidestepGizmos>()
            .add_systems(PostUpdate, draw.run_if(resource_exists::<Sidestep>));
    }
}

/// The plugin's group in Bevy's `GizmoConfigStore`, where it can be switched off or restyled.
#[derive(GizmoConfigGroup, Reflect, Clone, Debug)]
// The code that registers it names a target that Rust 1.95 warns of.
#[reflect(no_auto_register)]
#[non_exhaustive]
pub struct SidestepGizmos {
    /// Whether each dangerous cell is outlined. It is at first.
    pub danger: bool,
}

impl Default for SidestepGizmos {
    fn default() -> Self {
        Self { danger: true }
    }
}

fn draw(sidestep: Res<Sidestep>, mut gizmos: Gizmos<SidestepGizmos>) {
    if !gizmos.config.enabled {
        return;
    }
    let danger = gizmos.config_ext.danger;
    sidestep.debug_shapes(|_, shape| match shape {
        Shape::Danger { center, size, from, .. } if danger => {
            let color = css::RED.mix(&css::YELLOW, (from / WARNING).clamp(0.0, 1.0));
            gizmos.linestrip(rectangle(center, Vec2::splat(size / 2.0), 0.0), color);
        }
        Shape::Line { meaning, points } => {
            gizmos.linestrip(points.iter().map(|&point| point + LIFT), color(meaning));
        }
        Shape::Circle { meaning, center, radius } => {
            gizmos.linestrip(ring(center, radius.max(MARK)), color(meaning));
        }
        Shape::Footprint { meaning, center, half_size, heading } => {
            gizmos.linestrip(rectangle(center, half_size, heading), color(meaning));
        }
        Shape::Score { center, size, score } => {
            let half_size = sidestep::glam::Vec2::splat(size * score / 2.0);
            gizmos.linestrip(rectangle(center, half_size, 0.0), color(Meaning::Position));
        }
        Shape::Danger { .. } => {}
        _ => unmapped(shape),
    });
}

fn rectangle(center: Vec3, half_size: Vec2, heading: f32) -> [Vec3; 5] {
    let turn = Quat::from_rotation_y(heading);
    [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0), (1.0, 1.0)]
        .map(|(x, z)| center + LIFT + turn * vec3(x * half_size.x, 0.0, z * half_size.y))
}

fn ring(center: Vec3, radius: f32) -> impl Iterator<Item = Vec3> {
    (0..=SIDES).map(move |side| {
        let (sin, cos) = (TAU * f32::from(side) / f32::from(SIDES)).sin_cos();
        center + LIFT + vec3(sin, 0.0, cos) * radius
    })
}

fn color(meaning: Meaning) -> Srgba {
    match meaning {
        Meaning::Arc | Meaning::Bounce | Meaning::Sweep => css::ORANGE,
        Meaning::Blast => css::CRIMSON,
        Meaning::PlayerForecast | Meaning::Meeting | Meaning::Target => css::VIOLET,
        Meaning::Route | Meaning::Wait | Meaning::Destination => css::DEEP_SKY_BLUE,
        Meaning::Refuge | Meaning::Position => css::LIME,
        Meaning::Blockage | Meaning::Fire | Meaning::Enemy => css::TOMATO,
        Meaning::Spread | Meaning::Obstacle | Meaning::Aim => css::SILVER,
        _ => unmapped(meaning),
    }
}
