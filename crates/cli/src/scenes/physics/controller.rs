//! Moves bodies with rapier's character controller, as a game on rapier would.

use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::prelude::*;
use sidestep::glam::{Quat, Vec3};

use super::solids::Solid;
use super::{Body, Car, DT, GRAVITY, MIN_FLATNESS, Solids, Stance};

/// A capsule is put this far over the ground, to begin outside the controller's skin, in meters.
const LIFT: f32 = 0.02;
/// The shallowest tread that it climbs onto, in meters.
const TREAD: f32 = 0.05;

/// A capsule, and the velocity that the game would keep for it.
struct Character {
    handle: RigidBodyHandle,
    velocity: Vec3,
}

pub(super) struct Controllers {
    world: Box<PhysicsWorld>,
    characters: Vec<Character>,
    /// The collider of each vehicle that stands still.
    cars: Vec<Option<ColliderHandle>>,
    /// The height of the level's lowest point.
    bottom: f32,
}

impl Controllers {
    pub fn new(solids: &Solids, bodies: &[Body]) -> Self {
        let mut world = Box::new(PhysicsWorld::new());
        world.integration_parameters.dt = DT;
        if let Some(mesh) = solids.mesh() {
            world.insert_collider(ColliderBuilder::new(mesh.clone()), None);
        }
        for (_, solid) in solids.near(&solids.bounds()) {
            if let Solid::Block(block) = solid {
                world.insert_collider(cuboid(block.extents()).translation(block.center()), None);
            }
        }
        let add = |body: &Body| {
            let (low, high) = body.axis();
            let (handle, _) = world.insert(
                RigidBodyBuilder::kinematic_position_based().translation(center_of(body)),
                ColliderBuilder::capsule_y((high - low) / 2.0, body.build.radius),
            );
            Character { handle, velocity: Vec3::ZERO }
        };
        let characters = bodies.iter().map(add).collect();
        Self { world, characters, cars: Vec::new(), bottom: solids.bounds().mins.y }
    }

    /// Lets rapier take in the last tick's moves, and the vehicles that stand now.
    pub fn begin_tick(&mut self, cars: &[Option<Car>]) {
        self.cars.resize(cars.len(), None);
        for (car, collider) in cars.iter().zip(&mut self.cars) {
            match (car.filter(|it| !it.is_moving()), *collider) {
                (Some(car), None) => {
                    let center = car.position + Vec3::Y * car.size.y / 2.0;
                    let pose = Pose::from_parts(center, Quat::from_rotation_y(car.heading));
                    *collider =
                        Some(self.world.insert_collider(cuboid(car.size).position(pose), None));
                }
                (None, Some(handle)) => {
                    self.world.remove_collider(handle);
                    *collider = None;
                }
                (Some(_), Some(_)) | (None, None) => {}
            }
        }
        self.world.step();
    }

    pub fn walk(&mut self, index: usize, body: &mut Body, wanted: Vec3, stance: Stance) {
        let Character { handle, velocity } = &mut self.characters[index];
        let build = body.build;
        // Pressed down on every tick, a capsule in a crush sinks into the floor.
        let gravity = if body.is_on_ground() { 0.0 } else { GRAVITY };
        let falling = Vec3::Y * (velocity.y - gravity * DT);
        *velocity = match stance {
            Stance::Carried => wanted,
            Stance::Animated => wanted.with_y(0.0) + falling,
            Stance::Upright | Stance::Crouched => {
                let wanted = wanted.with_y(0.0).clamp_length_max(build.speed);
                velocity.with_y(0.0).move_towards(wanted, build.acceleration * DT) + falling
            }
        };
        let capsule = &self.world.bodies[*handle];
        let (step, is_grounded) = if stance == Stance::Carried {
            (wanted * DT, false)
        } else {
            let controller = KinematicCharacterController {
                autostep: Some(CharacterAutostep {
                    max_height: CharacterLength::Absolute(build.step),
                    min_width: CharacterLength::Absolute(TREAD),
                    include_dynamic_bodies: false,
                }),
                max_slope_climb_angle: MIN_FLATNESS.acos(),
                min_slope_slide_angle: MIN_FLATNESS.acos(),
                ..KinematicCharacterController::default()
            };
            let filter = QueryFilter::default().exclude_rigid_body(*handle);
            let others = self.world.query_pipeline_with_filter(filter);
            let shape = self.world.colliders[capsule.colliders()[0]].shape();
            let moved =
                controller.move_shape(DT, &others, shape, capsule.position(), *velocity * DT, drop);
            (moved.translation, moved.grounded)
        };
        if is_grounded || stance == Stance::Carried {
            velocity.y = 0.0;
        }
        let center = capsule.translation() + step;
        self.world.bodies[*handle].set_next_kinematic_translation(center);
        let feet = center - (center_of(body) - body.position);
        // It is not at rest while the game still pushes it.
        let is_settled = is_grounded && *velocity == Vec3::ZERO;
        let seen = if is_settled { Vec3::ZERO } else { step / DT };
        body.put(feet, seen, is_grounded, feet.y < self.bottom - build.height);
    }
}

fn center_of(body: &Body) -> Vec3 {
    body.position + Vec3::Y * (body.build.height / 2.0 + LIFT)
}

fn cuboid(size: Vec3) -> ColliderBuilder {
    ColliderBuilder::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0)
}
