//! A small fight among houses, played by a game that can be copied in mid-scene.

use std::f32::consts::FRAC_PI_2;
use std::sync::{Arc, LazyLock};

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use sidestep::glam::{Vec3, vec3};
use sidestep::level::{Level, TileMap};
use sidestep::nav::{GridSettings, PartId, Terrain};
use sidestep::predict::{Projectile, Vehicle};
use sidestep::{
    AgentId, Budget, EventKind, Motion, PlayerId, Profile, Prop, Result, Settings, ThreatId, World,
};

pub const DT: f32 = 1.0 / 60.0;
/// Houses 6 m wide stand 16 m apart.
const BLOCK: usize = 16;
const SIDE: usize = 5 * BLOCK;

static TOWN: LazyLock<Arc<Terrain>> = LazyLock::new(|| {
    let tile = |x, z| if x % BLOCK >= 10 && z % BLOCK >= 10 { '#' } else { '.' };
    let rows: Vec<String> = (0..SIDE).map(|z| (0..SIDE).map(|x| tile(x, z)).collect()).collect();
    let level = Level::from_tiles(TileMap::from_rows(1.0, &rows).unwrap()).unwrap();
    Arc::new(Terrain::new(level, &GridSettings::default()).unwrap())
});

pub fn at(x: f32, z: f32) -> Vec3 {
    vec3(x, 0.0, z)
}

pub fn grenade(place: Vec3, fuse: f32) -> Projectile {
    Projectile::grenade(place + Vec3::Y * 0.05, Vec3::ZERO, fuse, 5.0)
}

pub fn settings(budget: Budget) -> Settings {
    let mut settings = Settings::default();
    settings.budget = budget;
    settings
}

pub fn town(settings: Settings) -> World {
    World::with_terrain(Arc::clone(&TOWN), settings).unwrap()
}

#[derive(Clone, Copy)]
pub struct Body {
    pub id: AgentId,
    pub position: Vec3,
    pub velocity: Vec3,
}

impl Body {
    pub fn observe(&self, world: &mut World) {
        world.observe(self.id, Motion::new(self.position, self.velocity)).unwrap();
    }

    pub fn obey(&mut self, world: &World, dt: f32) {
        let wanted = world.advice(self.id).map_or(Vec3::ZERO, |advice| advice.velocity);
        let acceleration = world.profile_of(self.id).unwrap().body().acceleration;
        self.velocity = self.velocity.move_towards(wanted, acceleration * dt);
        self.position += self.velocity * dt;
    }
}

#[derive(Clone)]
pub struct Fight {
    pub bodies: Vec<Body>,
    /// Whether a gate shuts and opens, twice a second.
    pub gates: bool,
    /// A prop that is put elsewhere about once a second.
    barrier: Option<ThreatId>,
    player: PlayerId,
    trucks: Vec<ThreatId>,
    gate: Option<PartId>,
    random: Pcg64,
    tick: u32,
}

impl Fight {
    /// A quarter of the agents travel, and a few hunt.
    pub fn begin(world: &mut World, agents: usize, seed: u64) -> Self {
        let profile = world.add_profile(Profile::shipped("soldier").unwrap());
        let player = world.add_player(at(5.0, 5.0)).unwrap();
        let random = Pcg64::seed_from_u64(seed);
        let truck = |lane| {
            let Motion { position, .. } = truck_at(lane, 0.0);
            world.add_threat(Vehicle::new(position, FRAC_PI_2, 8.0, vec3(2.0, 1.6, 4.0))).unwrap()
        };
        let trucks = (0..2).map(truck).collect();
        let mut fight = Self {
            bodies: Vec::new(),
            gates: false,
            player,
            trucks,
            barrier: None,
            gate: None,
            random,
            tick: 0,
        };
        for index in 0..agents {
            let position = fight.place();
            let id = world.add_agent(profile, position).unwrap();
            fight.bodies.push(Body { id, position, velocity: Vec3::ZERO });
            match index % 20 {
                0..5 => world.go_to(id, fight.place()).unwrap(),
                5 => world.chase(id, player).unwrap(),
                _ => {}
            }
        }
        fight
    }

    pub fn with_barrier(self, world: &mut World) -> Self {
        let prop = Prop::new(at(37.0, 5.0), 0.3, vec3(2.0, 2.0, 7.0));
        Self { barrier: Some(world.add_threat(prop).unwrap()), ..self }
    }

    fn place(&mut self) -> Vec3 {
        let street =
            self.random.random_range(0..5) as f32 * 16.0 + self.random.random_range(1.0..9.0);
        let along = self.random.random_range(1.0..SIDE as f32 - 1.0);
        if self.random.random() { at(street, along) } else { at(along, street) }
    }

    /// Plays on, and returns a hash of all advice and events.
    pub fn play(
        &mut self,
        world: &mut World,
        frames: u32,
        mut update: impl FnMut(&mut World) -> Result<()>,
    ) -> u32 {
        let mut hash = crc32fast::Hasher::new();
        for _ in 0..frames {
            self.report(world);
            update(world).unwrap();
            let advice: Vec<_> = self.bodies.iter().map(|body| world.advice(body.id)).collect();
            hash.update(&postcard::to_allocvec(&(advice, world.events(), world.stats())).unwrap());
            self.bodies.iter_mut().for_each(|body| body.obey(world, DT));
            self.tick += 1;
        }
        hash.finalize()
    }

    fn report(&mut self, world: &mut World) {
        let time = self.tick as f32 * DT;
        self.bodies.iter().for_each(|body| body.observe(world));
        world.observe(self.player, Motion::at(at(5.0, 40.0 - 35.0 * (time / 9.0).cos()))).unwrap();
        for (lane, &truck) in self.trucks.iter().enumerate() {
            world.observe(truck, truck_at(lane, time)).unwrap();
        }
        if let Some(barrier) = self.barrier.filter(|_| self.tick % 70 == 69) {
            world.observe(barrier, Motion::at(self.place())).unwrap();
        }
        for event in world.events().to_vec() {
            match event.kind {
                EventKind::Arrived => world.go_to(event.agent, self.place()).unwrap(),
                EventKind::GaveUp(player) => world.chase(event.agent, player).unwrap(),
                _ => {}
            }
        }
        if self.tick.is_multiple_of(12) {
            let mut thrown = grenade(self.place(), self.random.random_range(1.2..3.5));
            thrown.position.y += 1.5;
            thrown.velocity =
                Vec3::from_array([(); 3].map(|()| self.random.random_range(-3.0..3.0)));
            world.add_threat(thrown).unwrap();
        }
        if self.gates && self.tick % 30 == 15 {
            let street = self.random.random_range(0..4) as f32 * 16.0;
            let gate =
                Level::from_boxes([(at(street + 12.0, 32.0), vec3(street + 12.3, 3.0, 42.0))]);
            self.gate = world.edit_terrain(|terrain| match self.gate {
                Some(id) => terrain.remove_part(id).map(|()| None).unwrap(),
                None => terrain.add_obstacle(gate.unwrap()).map(Some).unwrap(),
            });
        }
    }
}

/// It weaves down a street, again and again.
fn truck_at(lane: usize, time: f32) -> Motion {
    let x = 2.0 + (time * 8.0 + 30.0 * lane as f32) % 76.0;
    let drift = time.cos();
    let position = at(x, 21.0 + 32.0 * lane as f32 + time.sin());
    Motion::new(position, at(8.0, drift)).with_heading(8.0f32.atan2(drift))
}

pub fn update(world: &mut World) -> Result<()> {
    world.update(DT)
}
