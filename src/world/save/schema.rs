//! The durable part of a save, version 5: all that a later build needs in order to go on.
//!
//! It is written in postcard's format, which stores fields and variants by position. So any change
//! here, but a new last variant, takes a new version and a migration. It names no private type of
//! the library: only ids and public enums, whose variants keep their positions too.
//!
//! Times are on the world's clock, in seconds. Places are in meters, after the origin's shift.

use std::collections::BTreeMap;

use glam::{DVec3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::nav::LinkId;
use crate::{AgentId, Behavior, EventKind, PlayerId, Reason, ThreatId};

#[derive(Serialize, Deserialize)]
pub struct Durable {
    pub seed: u64,
    pub now: f64,
    /// `None` in a save that was migrated from version 1.
    pub level: Option<Level>,
    pub edits: Edits,
    /// In the order in which they were added. Empty in a save that was migrated from version 1.
    pub profiles: Vec<Profile>,
    /// Each custom behavior's name and data.
    pub behaviors: Vec<(String, Vec<u8>)>,
    pub agents: Table<Agent>,
    pub players: Table<Player>,
    pub threats: Table<Threat>,
    pub events: Vec<(AgentId, EventKind)>,
    pub shouts: Vec<Shout>,
}

/// It follows [`Durable`]. Versions 1 and 2 have none.
#[derive(Default, Serialize, Deserialize)]
pub struct Lessons {
    /// The first `Projectile` of each kind and the `Physics` learned, in RON, and the throws seen.
    pub projectiles: Vec<(String, String, u32)>,
    /// The first `Vehicle` of each kind, in RON, and the factor on its spread.
    pub vehicles: Vec<(String, f32)>,
    /// The factor on each player's spread.
    pub players: Vec<(PlayerId, f32)>,
}

/// It follows [`Lessons`]. Versions 1 to 3 have none.
#[derive(Default, Serialize, Deserialize)]
pub struct Tactics {
    /// Each threat that has an owner.
    pub owners: Vec<(ThreatId, AgentId)>,
    /// The last position query that the game asked for each agent.
    pub asked: Vec<(AgentId, Question)>,
}

/// It follows [`Tactics`]. Versions 1 to 4 have none.
#[derive(Default, Serialize, Deserialize)]
pub struct Hunts {
    /// The routes that each player has taken, the oldest first.
    pub routes: Vec<(PlayerId, Vec<Vec3>)>,
    /// For a player and a team: what it last sensed of them, and when it last threw at them.
    pub teams: Vec<(PlayerId, u32, Option<Sighting>, Option<f64>)>,
    /// What each agent with an order to throw last sensed.
    pub throwers: Vec<(AgentId, Sighting)>,
    /// The `Throw`, in RON, of each agent whose fuse burns, and when it lets go.
    pub cooking: Vec<(AgentId, String, f64)>,
}

/// A player's position and velocity, and when that was.
pub type Sighting = (Vec3, Vec3, f64);

/// A position query in RON, with all that it is asked about.
#[derive(Serialize, Deserialize)]
pub struct Question {
    pub query: String,
    pub from: Vec<Vec3>,
    pub sees: Vec<Vec3>,
    pub friends: Vec<Vec3>,
    pub start: Vec3,
}

/// Enough of the level to know it again.
#[derive(Serialize, Deserialize)]
pub struct Level {
    pub fingerprint: u32,
    pub cell_size: f32,
    /// Places on its floor, each with its distance from the nearest wall or ledge.
    pub landmarks: Vec<(Vec3, f32)>,
}

#[derive(Serialize, Deserialize)]
pub struct Edits {
    pub origin_shift: DVec3,
    /// Obstacles and streamed parts: each a level as baked files hold it, and then its origin.
    pub parts: Keyed<Vec<u8>>,
    /// The ends, the duration, whether it leads both ways, the widest body and the tag.
    pub links: Keyed<([Vec3; 2], f32, bool, f32, String)>,
    /// A box's corners, and its cost in eighths above 1.
    pub costs: Keyed<([Vec3; 2], u8)>,
}

/// Edits under the numbers of their ids, and the least number that a new one may get.
pub type Keyed<T> = (BTreeMap<u64, T>, u64);

/// Things under their ids: each slot's generation and content, and the free slots. The last of
/// those is used first.
pub type Table<T> = (Vec<(u32, Option<T>)>, Vec<u32>);

#[derive(Serialize, Deserialize)]
pub struct Profile {
    pub name: Option<String>,
    /// Of its settings. It may differ between builds.
    pub checksum: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Agent {
    /// Its place among the profiles.
    pub profile: usize,
    pub team: u32,
    pub seed: u64,
    pub body: Body,
    pub heading: f32,
    pub order: Order,
    pub speed_limit: Option<f32>,
    pub busy_until: f64,
    pub switched_off: Vec<Behavior>,
    pub facts: Vec<(String, f32)>,
    /// When it first perceived anything.
    pub aware_since: Option<f64>,
    pub knowledge: Vec<Knowledge>,
    pub chase: Chase,
    /// When each behavior that is cooling down, and each of its moves, may begin again.
    pub cooldowns: Vec<(Behavior, f64)>,
    pub moves_ready_at: Vec<f64>,
    pub action_id: u32,
    /// The behavior that it carries out, danger aside.
    pub task: Option<Behavior>,
    /// The behavior that it avoids a threat with, and the threat that `DodgeBegun` named.
    pub evasion: Option<(Behavior, ThreatId)>,
    pub crossing: Option<Crossing>,
}

/// Of an agent or a player.
#[derive(Serialize, Deserialize)]
pub struct Body {
    pub position: Vec3,
    pub velocity: Vec3,
    pub observed_at: Option<f64>,
    pub pending: Option<Observation>,
}

/// What the game has reported since the last update, carried forward to the moment of the next.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Observation {
    pub position: Vec3,
    pub velocity: Option<Vec3>,
    pub rotation: Option<Quat>,
    pub spin: Option<Vec3>,
    pub fuse: Option<f32>,
}

#[derive(Serialize, Deserialize)]
pub enum Order {
    None,
    GoTo(Vec3),
    Follow {
        points: Vec<Vec3>,
        speed: f32,
        next: usize,
    },
    Chase(PlayerId),
    TakePosition(Question),
    /// At whom, the `Projectile` in RON, and the fastest throw.
    Throw(PlayerId, String, f32),
}

/// What an agent knows of one threat.
#[derive(Serialize, Deserialize)]
pub struct Knowledge {
    pub threat: ThreatId,
    pub noticed_at: Option<f64>,
    pub sensed_at: f64,
    pub on_map_at: f64,
    pub announced: bool,
    pub declined: bool,
    pub startled: bool,
    pub reason: Reason,
    pub advised_from: Option<Vec3>,
}

/// What an agent knows of the player that it chases.
#[derive(Serialize, Deserialize)]
pub struct Chase {
    pub last_seen: Option<Sighting>,
    pub hidden: bool,
    pub in_reach: bool,
}

/// A link that an agent is on, which it must finish before it can plan.
#[derive(Serialize, Deserialize)]
pub struct Crossing {
    pub link: LinkId,
    pub ends: [Vec3; 2],
    pub began_at: f64,
    pub duration: f32,
}

#[derive(Serialize, Deserialize)]
pub struct Player {
    pub body: Body,
    pub goals: Vec<Vec3>,
}

#[derive(Serialize, Deserialize)]
pub struct Threat {
    /// The kind's name around the public type that a game hands over, in RON, as in
    /// `Projectile((position: ...))`. RON names its fields, so those types can grow and kinds can be
    /// added. `None` once the game has removed it.
    pub definition: Option<String>,
    /// The moment that the definition describes. `None` stands for the next update.
    pub defined_at: Option<f64>,
    pub team: Option<u32>,
    pub tags: Vec<String>,
    pub born_at: Option<f64>,
    /// When it was last observed or dangerous, or when it was removed.
    pub active_at: f64,
    pub pending: Option<Observation>,
}

/// A warning on its way to a team.
#[derive(Serialize, Deserialize)]
pub struct Shout {
    pub threat: ThreatId,
    pub position: Vec3,
    pub team: u32,
    pub range: f32,
    pub heard_at: f64,
}
