//! Sidestep's side of the battle.

use std::sync::Arc;

use anyhow::Result;
use sidestep::glam::{Vec3, vec3};
use sidestep::level::Level;
use sidestep::nav::PartId;
use sidestep::{
    Action, AgentId, EventKind, Motion, PlayerId, Profile, Settings, Stats, ThreatId, World,
};
use sidestep_cli::scenes::physics::{DT, Stance};
use sidestep_cli::scenes::policy;

use super::battle::{Ai, Battle, Intent, Order};

/// Half the size of a door, in meters.
const DOOR: Vec3 = vec3(0.5, 2.2, 0.1);

/// A world, and the ids of what the battle has in each list.
pub struct Library {
    pub world: World,
    /// Whether it updates on the pool that it is called in.
    pub parallel: bool,
    /// Of each frame so far.
    pub stats: Vec<Stats>,
    agents: Vec<AgentId>,
    players: Vec<PlayerId>,
    grenades: Vec<ThreatId>,
    trucks: Vec<ThreatId>,
    /// The one that is closed.
    door: Option<PartId>,
}

impl Library {
    /// Does what a game does while it loads.
    pub fn new(battle: &Battle<'_>, settings: Settings) -> Result<Self> {
        let mut world = World::with_terrain(Arc::clone(&battle.city.stage.terrain), settings)?;
        let profile = world.add_profile(Profile::shipped(battle.population.profile)?);
        let agents = battle.agents.iter().map(|body| world.add_agent(profile, body.position));
        let agents = agents.collect::<sidestep::Result<_>>()?;
        let players = battle.players.iter().map(|it| world.add_player(it.runner.position));
        let players = players.collect::<sidestep::Result<_>>()?;
        if battle.population.doors {
            // The first edit copies the terrain that it shares with the simulator.
            world.edit_terrain(|_| ());
        }
        Ok(Self {
            world,
            parallel: false,
            stats: Vec::new(),
            agents,
            players,
            grenades: Vec::new(),
            trucks: Vec::new(),
            door: None,
        })
    }
}

impl Ai for Library {
    fn frame(&mut self, battle: &Battle<'_>, intents: &mut [Intent]) -> Result<()> {
        library_frame(self, battle, intents)?;
        self.stats.push(*self.world.stats());
        Ok(())
    }
}

/// All the library's calls of one frame. Callgrind counts this function by its name.
#[inline(never)]
fn library_frame(
    Library { world, parallel, agents, players, grenades, trucks, door, .. }: &mut Library,
    battle: &Battle<'_>,
    intents: &mut [Intent],
) -> sidestep::Result<()> {
    for (&id, body) in agents.iter().zip(&battle.agents) {
        world.observe(id, Motion::new(body.position, body.velocity))?;
    }
    for (&id, player) in players.iter().zip(&battle.players) {
        world.observe(id, Motion::new(player.runner.position, player.runner.velocity))?;
    }
    for (slot, grenade) in battle.grenades.iter().enumerate() {
        let it = &grenade.seen;
        if grenade.age == 0 {
            let id = world.add_threat(policy::projectile(it))?;
            replace(world, grenades, slot, id)?;
        } else {
            let motion = Motion::new(it.position, it.velocity).with_spin(it.spin);
            world.observe(grenades[slot], motion.with_fuse(it.fuse))?;
        }
    }
    for (slot, truck) in battle.trucks.iter().enumerate() {
        let it = &truck.car;
        if truck.age == 0 {
            let id = world.add_threat(policy::vehicle(it))?;
            replace(world, trucks, slot, id)?;
        } else {
            let motion = Motion::new(it.position, it.velocity()).with_heading(it.heading);
            world.observe(trucks[slot], motion.with_turn_rate(it.turn_rate))?;
        }
    }
    if let Some(place) = battle.door() {
        swing_door(world, door, place)?;
    }
    for &agent in &battle.ordered {
        match battle.orders[agent] {
            Order::Stand => {}
            Order::GoTo(goal) => world.go_to(agents[agent], goal)?,
            Order::Chase(player) => world.chase(agents[agent], players[player])?,
        }
    }
    // A hunter that has lost its player is told again where they are, so that all keep hunting.
    for index in 0..world.events().len() {
        let event = world.events()[index];
        if let EventKind::GaveUp(player) = event.kind {
            world.chase(event.agent, player)?;
        }
    }
    let dt = if battle.tick == 0 { 0.0 } else { DT };
    if *parallel {
        world.update_parallel(dt)?
    } else {
        world.update(dt)?
    }
    for (&id, intent) in agents.iter().zip(intents) {
        *intent = world.advice(id).map_or(Intent::STAND, |advice| Intent {
            velocity: advice.velocity,
            stance: match advice.action {
                Action::Crouch => Stance::Crouched,
                Action::Move(_) => Stance::Animated,
                _ => Stance::Upright,
            },
        });
    }
    Ok(())
}

/// Opens the door that is closed, or closes one at a place. Callgrind counts it by its name.
#[inline(never)]
fn swing_door(world: &mut World, door: &mut Option<PartId>, place: Vec3) -> sidestep::Result<()> {
    if let Some(closed) = door.take() {
        return world.edit_terrain(|terrain| terrain.remove_part(closed));
    }
    let leaf = Level::from_boxes([(place - DOOR.with_y(0.0), place + DOOR)])?;
    *door = Some(world.edit_terrain(|terrain| terrain.add_obstacle(leaf))?);
    Ok(())
}

/// Gives a new threat its place in a list, and removes the one that had it.
fn replace(
    world: &mut World,
    ids: &mut Vec<ThreatId>,
    slot: usize,
    id: ThreatId,
) -> sidestep::Result<()> {
    match ids.get_mut(slot) {
        Some(old) => world.remove(std::mem::replace(old, id))?,
        None => ids.push(id),
    }
    Ok(())
}
