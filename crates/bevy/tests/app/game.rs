//! A small game: it moves agents as advised, and keeps its assets in memory.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use bevy_app::prelude::*;
use bevy_asset::io::memory::{Dir, MemoryAssetReader};
use bevy_asset::io::{AssetSourceBuilder, AssetSourceEvent, AssetSourceId, AssetWatcher};
use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use bevy_sidestep::Refused;
use bevy_sidestep::prelude::*;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;
use sidestep::glam::{Vec3, vec3};

/// Bevy's own fixed rate.
pub const HZ: f32 = 64.0;

pub fn at(x: f32, z: f32) -> Vec3 {
    vec3(x, 0.0, z)
}

pub fn standing(x: f32, z: f32) -> Transform {
    Transform::from_xyz(x, 0.0, z)
}

/// A field of 60 by 24 m.
pub fn field() -> Sidestep {
    tiles(4.0, &["..............."; 6])
}

pub fn tiles(size: f32, rows: &[&str]) -> Sidestep {
    Sidestep::new(Level::from_tiles(TileMap::from_rows(size, rows).unwrap()).unwrap()).unwrap()
}

/// The velocity of an agent that heeds its advice.
#[derive(Component, Default)]
pub struct AdvisedVelocity(Vec3);

/// A steady velocity that the plugin is not told.
#[derive(Component)]
pub struct SteadyVelocity(pub Vec3);

/// Every message of a type so far.
#[derive(Resource)]
struct MessageLog<M: Message>(Vec<M>);

type Notify = Box<dyn Fn(AssetSourceEvent) + Send + Sync>;

struct Watcher;

impl AssetWatcher for Watcher {}

pub struct Game {
    pub app: App,
    files: Dir,
    notify: Arc<OnceLock<Notify>>,
}

impl Game {
    pub fn new(level: Sidestep) -> Self {
        Self::with(level, SidestepPlugin::default())
    }

    pub fn with(level: Sidestep, plugin: impl Plugin) -> Self {
        let mut app = App::new();
        let files = Dir::default();
        let notify = Arc::<OnceLock<Notify>>::default();
        let root = files.clone();
        let slot = Arc::clone(&notify);
        let source =
            AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }))
                .with_watcher(move |sender| {
                    slot.set(Box::new(move |event| sender.try_send(event).unwrap())).ok()?;
                    Some(Box::new(Watcher))
                });
        let assets = AssetPlugin { watch_for_changes_override: Some(true), ..Default::default() };
        app.register_asset_source(AssetSourceId::Default, source)
            .add_plugins((TaskPoolPlugin::default(), TimePlugin, assets, plugin))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
            .insert_resource(level)
            .add_systems(FixedUpdate, (walk, cruise).chain().after(SidestepSystems::Advise));
        let mut game = Self { app, files, notify };
        game.listen::<AgentEvent>();
        game.listen::<Refused>();
        // The first frame only starts the clock.
        game.steps(1);
        game
    }

    pub fn listen<M: Message + Clone>(&mut self) {
        let keep = |mut new: MessageReader<M>, mut heard: ResMut<MessageLog<M>>| {
            heard.0.extend(new.read().cloned());
        };
        self.app.insert_resource(MessageLog::<M>(Vec::new())).add_systems(Last, keep);
    }

    pub fn heard<M: Message>(&self) -> &[M] {
        &self.app.world().resource::<MessageLog<M>>().0
    }

    /// Whether an agent has had an event of some kind about an entity.
    pub fn told(&self, agent: Entity, about: Entity, kind: fn(EventKind) -> bool) -> bool {
        let mut events = self.heard::<AgentEvent>().iter();
        events.any(|it| (it.entity, it.about) == (agent, Some(about)) && kind(it.kind))
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    /// An agent with the default profile that heeds its advice.
    pub fn guard(&mut self, x: f32, z: f32) -> Entity {
        self.spawn((Agent::default(), AdvisedVelocity::default(), standing(x, z)))
    }

    pub fn edit(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    pub fn get<C: Component>(&self, entity: Entity) -> Option<&C> {
        self.app.world().get(entity)
    }

    pub fn position(&self, entity: Entity) -> Vec3 {
        self.get::<Transform>(entity).unwrap().translation
    }

    pub fn advice(&self, agent: Entity) -> Advice {
        *self.get(agent).unwrap()
    }

    pub fn sidestep(&self) -> &Sidestep {
        self.app.world().resource()
    }

    pub fn steps(&mut self, count: u32) -> &mut Self {
        (0..count).for_each(|_| self.app.update());
        self
    }

    pub fn run(&mut self, seconds: f32) -> &mut Self {
        self.steps((seconds * HZ).round() as u32)
    }

    pub fn load<A: Asset>(&self, path: &'static str) -> Handle<A> {
        self.app.world().resource::<AssetServer>().load(path)
    }

    /// Writes a file, and tells Bevy as its file watcher would.
    pub fn save(&mut self, path: &str, content: impl AsRef<[u8]>) -> &mut Self {
        let path = Path::new(path);
        let event = match self.files.get_asset(path) {
            Some(_) => AssetSourceEvent::ModifiedAsset(path.into()),
            None => AssetSourceEvent::AddedAsset(path.into()),
        };
        self.files.insert_asset(path, content.as_ref().to_vec());
        self.notify.get().unwrap()(event);
        self
    }

    /// Runs until something holds. Assets load in their own time.
    #[track_caller]
    pub fn until(&mut self, holds: impl Fn(&Self) -> bool) -> &mut Self {
        let held = (0..5000).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(1));
            holds(self.steps(1))
        });
        assert!(held, "it never came to pass");
        self
    }
}

fn walk(time: Res<Time>, mut agents: Query<(&Advice, &mut AdvisedVelocity, &mut Transform)>) {
    for (advice, mut legs, mut transform) in &mut agents {
        let wanted = advice.velocity().unwrap_or_default();
        legs.0 = legs.0.move_towards(wanted, 30.0 * time.delta_secs());
        transform.translation += legs.0 * time.delta_secs();
        transform.rotation = advice.rotation().unwrap_or(transform.rotation);
    }
}

fn cruise(time: Res<Time>, mut bodies: Query<(&SteadyVelocity, &mut Transform)>) {
    for (SteadyVelocity(velocity), mut transform) in &mut bodies {
        transform.translation += velocity * time.delta_secs();
    }
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: Vec3, slack: f32) {
    assert!(found.distance(expected) <= slack, "{found} is not within {slack} of {expected}");
}
