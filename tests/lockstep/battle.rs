//! A battle that uses every predictor, solver and order, and hashes all that a game can read of it.
#![allow(unsafe_code, reason = "JavaScript finds the two entry points by name")]

use std::sync::atomic::{AtomicU64, Ordering};

use sidestep::danger::{Area, AreaShape, Bursts, LineOfFire};
use sidestep::glam::{Vec3, vec3};
use sidestep::internal::portable;
use sidestep::level::Level;
use sidestep::nav::Link;
use sidestep::parry3d::math::Pose;
use sidestep::parry3d::shape::SharedShape;
use sidestep::position::{Points, PositionQuery};
use sidestep::predict::{BodyShape, Engine, Physics, Projectile, ThreatKind};
use sidestep::{AgentId, Motion, PlayerId, Profile, Result, Settings, ThreatId, World};

const DT: f32 = 1.0 / 30.0;
const FRAMES: u32 = 300;

static LAST_SAVE: AtomicU64 = AtomicU64::new(0);

/// The hash of a battle. Halfway through, it is saved and goes on in a new world.
#[unsafe(no_mangle)]
pub extern "C" fn play(seed: u32) -> u64 {
    Battle::new(seed).and_then(Battle::play).expect("every call is valid")
}

/// The hash of that save's bytes. Where two platforms agree on it, each has gone on from the other's.
#[unsafe(no_mangle)]
pub extern "C" fn last_save() -> u64 {
    LAST_SAVE.load(Ordering::Relaxed)
}

/// Fowler, Noll and Vo's FNV-1a.
struct Hash(u64);

impl Hash {
    const EMPTY: Self = Self(0xcbf2_9ce4_8422_2325);

    fn add(&mut self, bytes: &[u8]) {
        let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
        self.0 = bytes.iter().fold(self.0, step);
    }

    /// A float's text holds all its bits.
    fn note(&mut self, value: impl std::fmt::Debug) {
        self.add(format!("{value:?}").as_bytes());
    }
}

/// Knuth's linear congruential generator.
struct Dice(u64);

impl Dice {
    fn between(&mut self, least: f32, most: f32) -> f32 {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        least + (most - least) * (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    fn place(&mut self, height: f32) -> Vec3 {
        vec3(self.between(3.0, 37.0), height, self.between(3.0, 37.0))
    }

    fn vector(&mut self, size: f32) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.between(-size, size)))
    }
}

/// A yard with a ramp, and shapes of every kind at odd angles.
fn level(dice: &mut Dice) -> Result<Level> {
    let ramp = vec![vec3(2., 0., 2.), vec3(2., 0., 8.), vec3(12., 2., 8.), vec3(12., 2., 2.)];
    let rock: Vec<_> = (0..12).map(|_| dice.vector(1.5)).collect();
    let kinds = [
        SharedShape::cuboid(2.5, 2.0, 0.3),
        SharedShape::cuboid(1.0, 1.1, 0.6),
        SharedShape::cylinder(2.0, 0.6),
        SharedShape::capsule_x(1.0, 0.7),
        SharedShape::convex_hull(&rock).expect("the points are not in one plane"),
    ];
    let mut shapes = vec![
        (Pose::translation(20.0, -0.5, 20.0), SharedShape::cuboid(20.0, 0.5, 20.0)),
        (Pose::IDENTITY, SharedShape::trimesh(ramp, vec![[0, 1, 2], [0, 2, 3]]).expect("a mesh")),
    ];
    for shape in kinds.into_iter().cycle().take(15) {
        let turn = portable::from_scaled_axis(dice.vector(1.0) * vec3(0.1, 3.0, 0.1));
        shapes.push((Pose::from_parts(dice.place(0.0), turn), shape));
    }
    Level::from_shapes(shapes)
}

struct Battle {
    world: World,
    /// The same level and profiles, for the save.
    spare: Option<World>,
    dice: Dice,
    hash: Hash,
    agents: Vec<(AgentId, Vec3, Vec3)>,
    player: (PlayerId, Vec3),
    /// Each with the physics that really moves it, which the world must learn.
    grenades: Vec<(ThreatId, Projectile)>,
}

impl Battle {
    fn new(seed: u32) -> Result<Self> {
        let mut dice = Dice(seed.into());
        let mut settings = Settings::default();
        settings.seed = seed.into();
        let mut world = World::new(level(&mut dice)?, settings.clone())?;
        let mut spare = World::with_terrain(world.terrain().clone(), settings)?;
        let mut agents = Vec::new();
        for name in ["soldier", "hunter", "veteran", "civilian"] {
            let profile = world.add_profile(Profile::shipped(name)?);
            spare.add_profile(Profile::shipped(name)?);
            for _ in 0..6 {
                let feet = dice.place(0.0);
                agents.push((world.add_agent(profile, feet)?, feet, Vec3::ZERO));
            }
        }
        let start = dice.place(0.0);
        let player = (world.add_player(start)?, start);
        let (spare, grenades) = (Some(spare), Vec::new());
        Ok(Self { world, spare, dice, hash: Hash::EMPTY, agents, player, grenades })
    }

    fn play(mut self) -> Result<u64> {
        self.give_orders()?;
        for frame in 0..FRAMES {
            if frame % 20 == 0 {
                self.attack(frame as usize / 20)?;
            }
            self.step(frame)?;
            if let Some(mut next) = self.spare.take_if(|_| frame == FRAMES / 2) {
                let (save, mut hash) = (self.world.save()?, Hash::EMPTY);
                hash.add(&save);
                LAST_SAVE.store(hash.0, Ordering::Relaxed);
                next.restore(&save)?;
                assert!(next.restore_report().is_some_and(|report| report.exact));
                self.world = next;
            }
        }
        self.hash.note(self.world.learned());
        Ok(self.hash.0)
    }

    fn give_orders(&mut self) -> Result<()> {
        let Self { world, dice, agents, player, .. } = self;
        let frag = ThreatKind::shipped("frag")?.projectile(Vec3::ZERO, Vec3::ZERO)?;
        let eye = [player.1.with_y(1.6)];
        for (index, &(agent, ..)) in agents.iter().enumerate() {
            match index {
                0..2 => world.throw_at(agent, player.0, &frag, 18.0)?,
                2..6 => {
                    let query = PositionQuery::shipped(["cover", "flank"][index % 2])?;
                    world.take_position(agent, &query, &Points::new(&eye, &eye))?;
                }
                6..12 => world.chase(agent, player.0)?,
                _ => world.go_to(agent, dice.place(0.0))?,
            }
        }
        Ok(())
    }

    fn attack(&mut self, round: usize) -> Result<()> {
        let Self { world, dice, grenades, .. } = self;
        let mut grenade = Projectile::grenade(dice.place(2.5), dice.vector(6.0), 2.5, 5.0);
        grenade.spin = dice.vector(12.0);
        grenade.physics = Physics::preset(Engine::RECORDED[round % 5]);
        grenade.physics.shape =
            [BodyShape::Ball, BodyShape::capsule(0.2), BodyShape::cylinder(0.2)][round % 3];
        let id = world.add_threat(grenade.clone())?;
        grenade.physics.restitution = 0.25;
        grenades.push((id, grenade));

        let (place, aim) = (dice.place(0.0), dice.vector(1.0).with_y(0.0).normalize());
        match round % 6 {
            0 => {
                let mut truck = ThreatKind::shipped("truck")?.vehicle(place, aim.x * 3.0, 7.0)?;
                truck.turn_rate = aim.z / 2.0;
                world.add_threat(truck)?;
            }
            1 => {
                let gun = LineOfFire::new(place.with_y(1.4), aim, 0.2, 20.0, 40.0);
                world.add_threat(gun.sweeping(0.5, 1.5).in_bursts(Bursts::new(1.0, 1.5)))?;
            }
            2 => {
                let ring = AreaShape::Ring { radius: 2.0, width: 1.0 };
                world.add_threat(Area::lingering(ring, place, 3.0, 30.0).growing(2.0))?;
            }
            3 => {
                let rocket = ThreatKind::shipped("rocket")?;
                world.add_threat(rocket.projectile(place.with_y(1.2), aim * 15.0)?)?;
            }
            4 => {
                let door = Level::from_boxes([(place, place + vec3(2.0, 2.5, 0.2))])?;
                world.edit_terrain(|terrain| terrain.add_obstacle(door))?;
            }
            _ => {
                let jump = Link::two_way(place, place + aim * 3.0, 0.4);
                world.edit_terrain(|terrain| terrain.add_link(jump))?;
            }
        }
        Ok(())
    }

    fn step(&mut self, frame: u32) -> Result<()> {
        let Self { world, hash, agents, player, grenades, .. } = self;
        let way = portable::from_angle(frame as f32 * DT * 0.7) * 4.0;
        player.1 += vec3(way.x, 0.0, way.y) * DT;
        world.observe(player.0, Motion::at(player.1))?;
        for (id, grenade) in grenades.iter_mut() {
            world.observe(*id, Motion::at(grenade.position).with_rotation(grenade.rotation))?;
            grenade.set_state(grenade.forecast(world.terrain().collision())?.state_at(DT));
        }
        if grenades.len() > 3 {
            world.remove(grenades.remove(0).0)?;
        }
        for &(agent, feet, velocity) in agents.iter() {
            world.observe(agent, Motion::new(feet, velocity))?;
        }
        world.update(DT)?;
        for (agent, feet, velocity) in agents {
            let advice = world.advice(*agent);
            *velocity =
                velocity.move_towards(advice.map_or(Vec3::ZERO, |it| it.velocity), 25.0 * DT);
            *feet += *velocity * DT;
            feet.y = world.terrain().grid().cell_under(*feet).map_or(feet.y, |it| it.center.y);
            hash.note((advice, world.throw_of(*agent)));
        }
        hash.note((world.events(), world.stats()));
        Ok(())
    }
}
