//! A scene with every kind of order, threat, edit and custom behavior. The fixtures hold it, so it
//! must not change.

use std::f32::consts::FRAC_PI_2;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use sidestep::behavior::{Context, CustomBehavior, Proposal};
use sidestep::danger::{Area, AreaShape, Hazard};
use sidestep::glam::{Vec3, vec3};
use sidestep::level::{Level, TileMap};
use sidestep::nav::{CostId, Link, LinkId, PartId};
use sidestep::parry3d::bounding_volume::Aabb;
use sidestep::predict::{
    Blast, Fuse, Material, PathPoint, Projectile, Vehicle, VehicleBox, VehiclePose,
};
use sidestep::{
    AgentId, Behavior, Budget, Motion, PlayerId, Profile, ProfileId, Result, Settings, Threat,
    ThreatId, World,
};

pub const DT: f32 = 1.0 / 60.0;
/// The origin is shifted by this much before anything is added.
pub const SHIFT: Vec3 = vec3(8.0, 0.0, 4.0);

const TOLD: &str = r#"(
    senses: (perception: Game),
    threats: (friendly: 0, tags: {"harmless": 0}),
    custom: {"onward": (choice: (priority: 1, when: [Above(Fact("restless"), 0)]))},
)"#;

pub fn at(x: f32, z: f32) -> Vec3 {
    vec3(x, 0.0, z)
}

/// Sends an agent to a place that only its saved data tells.
#[derive(Default)]
pub struct Onward(AtomicU8);

impl CustomBehavior for Onward {
    fn propose(&self, _: &Context) -> Option<Proposal> {
        Some(Proposal::go_to(at(f32::from(self.0.load(Relaxed)), 70.0)))
    }

    fn save(&self) -> Vec<u8> {
        vec![self.0.load(Relaxed)]
    }

    fn restore(&mut self, data: &[u8]) -> std::result::Result<(), String> {
        let &[x] = data else { return Err("it takes one byte".to_owned()) };
        self.0.store(x, Relaxed);
        Ok(())
    }
}

/// The world as a game has it after loading the level: 96 by 80 m, with one long wall.
pub fn loaded(onward: u8) -> Result<(World, [ProfileId; 3])> {
    let tile = |x, z| if z == 10 && (4..18).contains(&x) { '#' } else { '.' };
    let rows: Vec<String> = (0..40).map(|z| (0..48).map(|x| tile(x, z)).collect()).collect();
    let level = Level::from_tiles(TileMap::from_rows(2.0, &rows)?)?;
    let mut world = World::new(level, Settings::default())?;
    world.add_behavior("onward", Onward(AtomicU8::new(onward)))?;
    let profiles = [Profile::shipped("reference")?, Profile::shipped("veteran")?];
    let [reference, veteran] = profiles.map(|profile| world.add_profile(profile));
    let told = world.add_profile(Profile::parse(TOLD)?);
    Ok((world, [reference, veteran, told]))
}

pub struct Body {
    pub name: &'static str,
    pub id: AgentId,
    pub position: Vec3,
    pub velocity: Vec3,
}

pub struct Scene {
    pub world: World,
    pub bodies: Vec<Body>,
    pub threats: Vec<(&'static str, ThreatId)>,
    pub player: PlayerId,
    pub edits: ([PartId; 2], LinkId, CostId),
}

impl Scene {
    pub fn new() -> Result<Self> {
        let (mut world, profiles) = loaded(60)?;
        let edits = world.edit_terrain(|terrain| {
            terrain.shift_origin(SHIFT)?;
            let door = Level::from_boxes([(at(40.0, 0.0), vec3(40.3, 3.0, 6.0))])?;
            let yard = Level::from_boxes([(vec3(88.0, -1.0, 0.0), at(100.0, 20.0))])?;
            let parts =
                [terrain.add_obstacle(door)?, terrain.add_part(terrain.baker().bake(yard)?)?];
            let mut vault = Link::two_way(at(12.0, 14.0), at(12.0, 20.0), 0.8);
            vault.tag = "vault".to_owned();
            let mud = Aabb::new(vec3(50.0, -1.0, 0.0), vec3(54.0, 1.0, 4.0));
            sidestep::Result::Ok((parts, terrain.add_link(vault)?, terrain.add_cost(mud, 3.0)?))
        })?;
        let gone = world.add_player(at(1.0, 1.0))?;
        world.remove(gone)?;
        let player = world.add_player(at(70.0, 10.0))?;
        world.set_player_goals(player, &[at(70.0, 60.0), at(95.0, 10.0)])?;
        let mut scene = Self { world, bodies: Vec::new(), threats: Vec::new(), player, edits };
        scene.add_threats()?;
        scene.add_agents(profiles)?;
        Ok(scene)
    }

    pub fn agent(&self, name: &str) -> AgentId {
        self.bodies.iter().find(|body| body.name == name).unwrap().id
    }

    pub fn threat(&self, name: &str) -> ThreatId {
        self.threats.iter().find(|threat| threat.0 == name).unwrap().1
    }

    fn add_threats(&mut self) -> Result<()> {
        let lying = |x, z, fuse| Projectile::grenade(vec3(x, 0.05, z), Vec3::ZERO, fuse, 5.0);
        let mut sticky = Projectile::grenade(vec3(20.0, 1.0, 8.0), at(0.0, 4.0), 0.0, 2.0);
        sticky.fuse = Fuse::Sticky(6.0);
        let mut bouncy = Projectile::grenade(vec3(30.0, 12.0, 8.0), Vec3::ZERO, 0.0, 2.0);
        bouncy.fuse = Fuse::Bounces(3);
        bouncy.physics.materials.push(Material::new(0, 0.6, 0.3));
        let rocket = Projectile::rocket(vec3(24.0, 1.0, 1.0), at(0.0, 3.0), 2.0);
        let size = vec3(2.0, 1.6, 4.0);
        let mut tram = Vehicle::new(at(0.0, 60.0), FRAC_PI_2, 4.0, size);
        tram.path = vec![PathPoint::new(1.0, at(4.0, 60.0)), PathPoint::new(9.0, at(36.0, 60.0))];
        let fire = |shape, x| Area::lingering(shape, at(x, 40.0), 30.0, 20.0);
        let strike = |shape, x| Area::strike(shape, at(x, 40.0), 5.0, 70.0).facing(FRAC_PI_2);
        let poses = [
            VehiclePose::new(0.0, at(50.0, 24.0), 0.0),
            VehiclePose::new(8.0, at(50.0, 32.0), 0.5),
        ];
        let all: [(_, Threat); 16] = [
            ("grenade", lying(10.0, 30.0, 4.0).into()),
            ("friendly", Threat::new(lying(30.0, 30.0, 4.0)).with_team(7)),
            ("harmless", Threat::new(lying(31.0, 30.0, 4.0)).with_tag("harmless")),
            ("declined", lying(60.0, 50.0, 4.0).into()),
            ("told", lying(80.0, 50.0, 4.0).into()),
            ("sticky", sticky.into()),
            ("bouncy", bouncy.into()),
            ("rocket", rocket.into()),
            ("truck", Vehicle::new(at(0.0, 52.0), FRAC_PI_2, 5.0, size).into()),
            ("tram", tram.into()),
            ("circle", fire(AreaShape::Circle { radius: 2.0 }, 2.0).into()),
            ("box", fire(AreaShape::Box { width: 2.0, length: 4.0 }, 12.0).into()),
            ("cone", strike(AreaShape::Cone { range: 4.0, angle: 1.0 }, 22.0).into()),
            ("line", strike(AreaShape::Line { width: 1.0, length: 5.0 }, 32.0).into()),
            ("blast", Hazard::blast(vec3(44.0, 0.1, 40.0), 5.0, Blast::new(3.0, 80.0), 0.5).into()),
            ("sweep", Hazard::sweep(&poses, &[VehicleBox::standing(size)], 60.0).into()),
        ];
        let removed = self.world.add_threat(lying(60.0, 30.0, 4.0))?;
        for (name, threat) in all {
            self.threats.push((name, self.world.add_threat(threat)?));
        }
        self.threats.push(("removed", removed));
        self.world.remove(removed)
    }

    fn add_agents(&mut self, [reference, veteran, told]: [ProfileId; 3]) -> Result<()> {
        let gone = self.world.add_agent(reference, at(1.0, 1.0))?;
        self.world.remove(gone)?;
        for (name, profile, position) in [
            ("traveler", reference, at(12.0, 12.0)),
            ("follower", reference, at(44.0, 10.0)),
            ("hunter", reference, at(84.0, 30.0)),
            ("second hunter", veteran, at(56.0, 14.0)),
            ("dodger", veteran, at(11.0, 30.0)),
            ("crosser", reference, at(10.0, 22.0)),
            ("restless", told, at(40.0, 70.0)),
            ("unafraid", told, at(30.0, 31.0)),
            ("decliner", reference, at(60.0, 51.0)),
            ("warned", told, at(81.0, 50.0)),
            ("unwarned", told, at(79.0, 50.0)),
            ("busy", reference, at(2.0, 70.0)),
            ("limper", reference, at(2.0, 66.0)),
            ("reckless", reference, at(2.0, 40.0)),
            ("trapped", reference, at(9.5, 30.0)),
        ] {
            let id = self.world.add_agent(profile, position)?;
            self.bodies.push(Body { name, id, position, velocity: Vec3::ZERO });
        }
        let gone = self.world.add_agent(reference, at(1.0, 1.0))?;
        self.world.remove(gone)?;
        let path = [at(44.0, 10.0), at(44.0, 20.0), at(40.0, 20.0)];
        self.world.go_to(self.agent("traveler"), at(20.0, 22.0))?;
        self.world.follow(self.agent("follower"), &path, 2.0)?;
        self.world.chase(self.agent("hunter"), self.player)?;
        self.world.chase(self.agent("second hunter"), self.player)?;
        self.world.go_to(self.agent("crosser"), at(7.0, 46.0))?;
        self.world.set_fact(self.agent("restless"), "restless", 1.0)?;
        self.world.set_team(self.agent("unafraid"), 7)?;
        self.world.notice(self.agent("unafraid"), self.threat("friendly"))?;
        self.world.notice(self.agent("unafraid"), self.threat("harmless"))?;
        self.world.notice(self.agent("warned"), self.threat("told"))?;
        self.world.go_to(self.agent("busy"), at(10.0, 70.0))?;
        self.world.set_busy(self.agent("busy"), 3.0)?;
        self.world.go_to(self.agent("limper"), at(9.0, 66.0))?;
        self.world.limit_speed(self.agent("limper"), Some(1.0))?;
        self.world.set_enabled(self.agent("reckless"), Behavior::Dodge, false)?;
        self.world.limit_speed(self.agent("trapped"), Some(0.8))
    }

    /// Plays up to a frame, and leaves its observations for the next update.
    pub fn play_to(&mut self, frame: u32) -> Result<()> {
        while self.frame() < frame {
            // So small a budget leaves requests and searches unfinished.
            let scarce = (15..30).contains(&self.frame());
            self.world.set_budget(if scarce { Budget::new(0) } else { Budget::default() });
            self.world.update(DT)?;
            if self.world.advice(self.agent("decliner")).is_some() {
                self.world.decline(self.agent("decliner"))?;
            }
            self.move_bodies()?;
        }
        Ok(())
    }

    fn frame(&self) -> u32 {
        (self.world.time() * 60.0).round() as u32
    }

    fn move_bodies(&mut self) -> Result<()> {
        for body in &mut self.bodies {
            body.velocity = self.world.advice(body.id).map_or(Vec3::ZERO, |advice| advice.velocity);
            body.position += body.velocity * DT;
            self.world.observe(body.id, Motion::new(body.position, body.velocity))?;
        }
        let time = self.world.time() as f32;
        self.world.observe(self.player, Motion::at(at(70.0, 10.0 + 3.0 * time)))?;
        let truck = Motion::new(at(5.0 * time, 52.0), at(5.0, 0.0)).with_heading(FRAC_PI_2);
        self.world.observe(self.threat("truck"), truck)
    }
}
