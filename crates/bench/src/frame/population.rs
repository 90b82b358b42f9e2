//! Who takes part in a battle, and what happens in it.

use super::grounds::Ground;

/// Of each district.
#[derive(Clone, Copy)]
pub struct Population {
    /// That of every agent.
    pub profile: &'static str,
    pub agents: usize,
    pub travelers: usize,
    pub hunters: usize,
    pub players: usize,
    pub grenades: usize,
    pub vehicles: usize,
    /// The tick on which the first grenades are thrown, all at once.
    pub first_throw: u32,
    /// The radius of the first grenade's blast and of each that follows it, in meters.
    pub bomb: Option<f32>,
    /// Whether a door closes or opens every second.
    pub doors: bool,
}

impl Population {
    pub const IDLE: Self = Self {
        profile: "soldier",
        agents: 1000,
        travelers: 0,
        hunters: 0,
        players: 0,
        grenades: 0,
        vehicles: 0,
        first_throw: 0,
        bomb: None,
        doors: false,
    };
    pub const BATTLE: Self =
        Self { travelers: 300, hunters: 30, players: 4, grenades: 48, vehicles: 16, ..Self::IDLE };
    /// A volley comes once the battle has been under way for two seconds.
    pub const VOLLEY_AT: u32 = 120;
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Scene {
    Battle,
    Volley,
    Idle,
    Bomb,
    Doors,
    Dense,
    DenseSoldiers,
    Dodge,
    Rollback,
}

impl Scene {
    pub fn population(self, ground: Ground) -> Population {
        let idle = Population::IDLE;
        // No truck fits indoors.
        let indoors =
            Population { agents: 200, travelers: 60, hunters: 6, players: 2, grenades: 20, ..idle };
        let is_indoors = matches!(ground, Ground::Dungeon | Ground::Zdm2);
        let battle = if is_indoors { indoors } else { Population::BATTLE };
        let dense = Population { grenades: 100, vehicles: 16, ..idle };
        match self {
            Self::Battle => battle,
            Self::Volley => Population { first_throw: Population::VOLLEY_AT, ..battle },
            Self::Idle => idle,
            Self::Bomb => Population { bomb: Some(150.0), ..battle },
            Self::Doors => Population { doors: true, ..battle },
            Self::Dense => Population { profile: "reference", ..dense },
            Self::DenseSoldiers => dense,
            Self::Dodge => Population { agents: 1, grenades: 1, ..idle },
            Self::Rollback => {
                let vehicles = if is_indoors { 0 } else { 2 };
                Population {
                    agents: 64,
                    travelers: 20,
                    grenades: 8 - vehicles,
                    vehicles,
                    ..indoors
                }
            }
        }
    }
}
