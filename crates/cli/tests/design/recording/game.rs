//! A small game that records itself, and ways to look at the result.

use std::path::PathBuf;

use serde_json::Value;
use sidestep::danger::{Area, AreaShape};
use sidestep::debug::Shape;
use sidestep::glam::{Vec3, vec3};
use sidestep::level::Level;
use sidestep::nav::{GridSettings, PartId, Terrain};
use sidestep::predict::Projectile;
use sidestep::record::{Recorder, Recording};
use sidestep::{AgentId, Profile, ProfileId, Settings, ThreatId, World};
use tempfile::TempDir;

use crate::{folder, sidestep};

pub const DT: f32 = 1.0 / 60.0;

pub fn at(x: f32, z: f32) -> Vec3 {
    vec3(x, 0.0, z)
}

/// Ground of 10 by 10 m, from `x` eastward.
pub fn yard(x: f32) -> Level {
    Level::from_boxes([(vec3(x, -1.0, 0.0), at(x + 10.0, 10.0))]).unwrap()
}

/// A world with no ground yet.
pub fn empty() -> World {
    let terrain = Terrain::empty(&GridSettings::default()).unwrap();
    World::with_terrain(terrain, Settings::default()).unwrap()
}

pub struct Game {
    pub world: World,
    pub recorder: Recorder,
    profile: ProfileId,
    root: TempDir,
}

impl Game {
    pub fn new(world: World) -> Self {
        Self::with_limit(world, 16 << 20)
    }

    pub fn with_limit(mut world: World, max_bytes: usize) -> Self {
        let root = folder(&[]);
        let recorder = Recorder::create(root.path().join("fight.sidestep"), max_bytes).unwrap();
        let profile = world.add_profile(Profile::shipped("reference").unwrap());
        Self { world, recorder, profile, root }
    }

    pub fn switch_to(&mut self, world: World) {
        self.world = world;
        self.profile = self.world.add_profile(Profile::shipped("reference").unwrap());
    }

    pub fn agent(&mut self, name: Option<&str>, position: Vec3) -> AgentId {
        let agent = self.world.add_agent(self.profile, position).unwrap();
        name.into_iter().for_each(|name| self.recorder.name(agent, name));
        agent
    }

    pub fn grenade(&mut self, position: Vec3, fuse: f32) -> ThreatId {
        let grenade = Projectile::grenade(position.with_y(0.05), Vec3::ZERO, fuse, 4.0);
        self.world.add_threat(grenade).unwrap()
    }

    /// It is 1 m in radius and burns for ten minutes, so its forecast never changes.
    pub fn fire(&mut self, position: Vec3) -> ThreatId {
        let fire = Area::lingering(AreaShape::Circle { radius: 1.0 }, position, 600.0, 20.0);
        self.world.add_threat(fire).unwrap()
    }

    pub fn stream(&mut self, level: Level) -> PartId {
        self.world.edit_terrain(|terrain| terrain.add_part(terrain.baker().bake(level)?)).unwrap()
    }

    /// It is 1 m thick, from `x` eastward, and as long as a yard.
    pub fn close_door(&mut self, x: f32) -> PartId {
        let door = Level::from_boxes([(at(x, 0.0), vec3(x + 1.0, 3.0, 10.0))]).unwrap();
        self.world.edit_terrain(|terrain| terrain.add_obstacle(door)).unwrap()
    }

    pub fn remove(&mut self, part: PartId) {
        self.world.edit_terrain(|terrain| terrain.remove_part(part)).unwrap();
    }

    pub fn play(&mut self, updates: usize) {
        for _ in 0..updates {
            self.world.update(DT).unwrap();
            self.recorder.record(&self.world).unwrap();
        }
    }

    pub fn path(&self) -> PathBuf {
        self.root.path().join("fight.sidestep")
    }

    pub fn bytes(&self) -> Vec<u8> {
        std::fs::read(self.path()).unwrap()
    }

    pub fn read(&self) -> Recording {
        Recording::load(self.path()).unwrap()
    }

    /// Drops the recorder, and keeps its files.
    pub fn quit(self) -> TempDir {
        self.root
    }

    /// The page's data, and what the command printed.
    pub fn view(&self) -> (Value, String) {
        let (status, said) = sidestep(self.root.path(), "view fight.sidestep");
        assert_eq!(status, 0, "{said}");
        let page = std::fs::read_to_string(self.path().with_added_extension("html")).unwrap();
        let data = page.split("application/json\">").nth(1).unwrap().split("</script>").next();
        let [mut replay, plan]: [Value; 2] = serde_json::from_str(data.unwrap()).unwrap();
        replay["plan"] = plan;
        (replay, said)
    }
}

/// A second yard is streamed in at 0.5 s, a door closes at 1 s, and a grenade explodes at 1.9 s.
/// Then a save of 0.25 s is loaded, and half a second later one of 1.5 s.
pub fn eventful() -> Game {
    let mut game = Game::new(empty());
    game.stream(yard(0.0));
    let guard = game.agent(Some("guard"), at(9.0, 5.0));
    game.play(15);
    let early = game.world.save().unwrap();
    game.play(15);
    game.stream(yard(10.0));
    let frag = game.grenade(at(11.0, 5.0), 1.4);
    game.recorder.name(frag, "frag");
    game.play(30);
    game.close_door(12.0);
    game.play(30);
    let late = game.world.save().unwrap();
    game.play(24);
    game.recorder.hurt(&game.world, guard, frag, 70.0).unwrap();
    game.world.remove(frag).unwrap();
    game.play(6);
    game.world.restore(&early).unwrap();
    game.play(30);
    game.world.restore(&late).unwrap();
    game.play(25);
    game.world.remove(frag).unwrap();
    game.play(10);
    game
}

/// The index of the first frame from a time on.
pub fn frame_at(game: &Recording, time: f64) -> usize {
    game.frames().iter().position(|frame| frame.time >= time).unwrap()
}

pub fn has_floor(game: &Recording, time: f64, place: Vec3) -> bool {
    let mut found = false;
    game.floors([frame_at(game, time)], |_, size, cells| {
        found = cells.iter().any(|cell| cell.distance(place) < size);
    });
    found
}

/// The seconds until a place is dangerous, if it will be.
pub fn danger(game: &Recording, time: f64, place: Vec3) -> Option<f32> {
    let time = game.frames()[frame_at(game, time)].time;
    let mut found = None;
    game.danger(time..=time, 1, |_, _, shape| match shape {
        Shape::Danger { center, size, from, .. } if center.distance(place) < size => {
            found = Some(from)
        }
        _ => {}
    })
    .unwrap();
    found
}

/// The page's events of a kind.
pub fn events<'a>(page: &'a Value, kind: &str) -> Vec<&'a Value> {
    page["events"].as_array().unwrap().iter().filter(|event| event["kind"] == kind).collect()
}

pub fn names(page: &Value) -> Vec<&str> {
    page["things"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect()
}
