//! A tiny game whose bodies do as they are advised.

use sidestep::glam::{Vec3, vec3};
use sidestep::level::{Level, TileMap};
use sidestep::predict::{Handling, Projectile, Vehicle};
use sidestep::{
    Action, Advice, AgentId, EventKind, Motion, PlayerId, Profile, Settings, ThreatId, World,
};

pub const DT: f32 = 1.0 / 60.0;

pub fn at(x: f32, z: f32) -> Vec3 {
    vec3(x, 0.0, z)
}

pub fn grenade(x: f32, z: f32, fuse: f32) -> Projectile {
    Projectile::grenade(vec3(x, 0.05, z), Vec3::ZERO, fuse, 5.0)
}

/// 2 m wide and 4 m long, driving along +X.
pub fn truck(position: Vec3, speed: f32) -> Vehicle {
    let mut truck = Vehicle::new(position, std::f32::consts::FRAC_PI_2, speed, vec3(2.0, 1.6, 4.0));
    truck.handling = Handling::steady();
    truck
}

pub struct Npc {
    pub id: AgentId,
    pub start: Vec3,
    pub position: Vec3,
    pub velocity: Vec3,
    pub obeys: bool,
    pub is_reported: bool,
    /// When it first moved.
    pub left_at: Option<f32>,
    pub events: Vec<EventKind>,
    pub actions: Vec<Action>,
}

pub struct Game {
    pub world: World,
    pub npcs: Vec<Npc>,
    pub players: Vec<(PlayerId, Vec3, Vec3)>,
}

impl Game {
    pub fn on(level: Level) -> Self {
        Self {
            world: World::new(level, Settings::default()).unwrap(),
            npcs: Vec::new(),
            players: Vec::new(),
        }
    }

    pub fn tiles(rows: &[impl AsRef<str>]) -> Self {
        Self::on(Level::from_tiles(TileMap::from_rows(1.0, rows).unwrap()).unwrap())
    }

    /// 60 m by 40 m of open ground.
    pub fn field() -> Self {
        Self::tiles(&vec![".".repeat(60); 40])
    }

    /// Adds an agent whose profile is the reference with these settings.
    pub fn add(&mut self, settings: &str, position: Vec3) -> AgentId {
        self.add_with(Profile::parse(&format!("({settings})")).unwrap(), position)
    }

    pub fn add_with(&mut self, profile: Profile, position: Vec3) -> AgentId {
        let profile = self.world.add_profile(profile);
        let id = self.world.add_agent(profile, position).unwrap();
        let velocity = Vec3::ZERO;
        let events = Vec::new();
        let actions = Vec::new();
        self.npcs.push(Npc {
            id,
            start: position,
            position,
            velocity,
            obeys: true,
            is_reported: true,
            left_at: None,
            events,
            actions,
        });
        id
    }

    pub fn add_player(&mut self, position: Vec3, velocity: Vec3) -> PlayerId {
        self.players.push((self.world.add_player(position).unwrap(), position, velocity));
        self.players.last().unwrap().0
    }

    pub fn throw(&mut self, x: f32, z: f32, fuse: f32) -> ThreatId {
        self.world.add_threat(grenade(x, z, fuse)).unwrap()
    }

    pub fn npc(&self) -> &Npc {
        &self.npcs[0]
    }

    pub fn advice(&self) -> Option<Advice> {
        self.world.advice(self.npc().id).copied()
    }

    pub fn run(&mut self, seconds: f32) -> &mut Self {
        self.watch(seconds, |_| {})
    }

    pub fn watch(&mut self, seconds: f32, mut each_frame: impl FnMut(&mut Self)) -> &mut Self {
        for _ in 0..(seconds / DT).round() as u32 {
            self.step(DT);
            each_frame(self);
        }
        self
    }

    pub fn step(&mut self, dt: f32) {
        let world = &mut self.world;
        for npc in self.npcs.iter().filter(|npc| npc.is_reported) {
            world.observe(npc.id, Motion::new(npc.position, npc.velocity)).unwrap();
        }
        for (id, position, velocity) in &mut self.players {
            world.observe(*id, Motion::new(*position, *velocity)).unwrap();
            *position += *velocity * dt;
        }
        world.update(dt).unwrap();
        for npc in &mut self.npcs {
            npc.events.extend(
                world.events().iter().filter(|event| event.agent == npc.id).map(|event| event.kind),
            );
            let advice = world.advice(npc.id).filter(|_| npc.obeys);
            let wanted = advice.map_or(Vec3::ZERO, |it| it.velocity);
            let action = advice.map(|it| it.action);
            npc.actions.extend(action.filter(|action| npc.actions.last() != Some(action)));
            let acceleration = world.profile_of(npc.id).unwrap().body().acceleration;
            npc.velocity = match action {
                Some(Action::Move(_) | Action::Link(_)) => wanted,
                _ => npc.velocity.with_y(0.0).move_towards(wanted, acceleration * dt),
            };
            npc.position += npc.velocity * dt;
            if npc.velocity != Vec3::ZERO {
                npc.left_at.get_or_insert(world.time() as f32 - DT);
            }
        }
    }
}

impl Npc {
    pub fn moved(&self) -> f32 {
        self.position.distance(self.start)
    }

    /// Whether a blast of [`grenade`] at this place would miss it.
    pub fn is_clear_of(&self, x: f32, z: f32) -> bool {
        self.position.distance(at(x, z)) > 5.3
    }
}

#[track_caller]
pub fn assert_near(found: f32, expected: f32, within: f32) {
    assert!((found - expected).abs() <= within, "{found} is not within {within} of {expected}");
}
