//! The game's side of the battle: bodies, orders, threats and damage.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rand::SeedableRng;
use rand_pcg::Pcg64;
use sidestep::Profile;
use sidestep::glam::Vec3;
use sidestep::nav::{Router, Walker};
use sidestep_cli::scenes::physics::{Bodies, Body, Build, Contacts, DT, FULL_DAMAGE, Stance};
use sidestep_cli::scenes::state::Runner;

use super::city::City;
use super::threats::{Grenade, Truck};

/// The profile of every agent.
pub const PROFILE: &str = "soldier";
/// A traveler this near its goal is given another, in meters.
const ARRIVED: f32 = 1.0;

/// Who takes part in each district.
#[derive(Clone, Copy)]
pub struct Population {
    pub agents: usize,
    pub travelers: usize,
    pub hunters: usize,
    pub players: usize,
    pub grenades: usize,
    pub vehicles: usize,
    /// The tick on which the first grenades are thrown, all at once.
    pub first_throw: u32,
}

impl Population {
    pub const IDLE: Self = Self {
        agents: 1000,
        travelers: 0,
        hunters: 0,
        players: 0,
        grenades: 0,
        vehicles: 0,
        first_throw: 0,
    };
    pub const BATTLE: Self =
        Self { travelers: 300, hunters: 30, players: 4, grenades: 48, vehicles: 16, ..Self::IDLE };
    /// The battle gets under way for two seconds before any grenade is thrown.
    pub const VOLLEY: Self = Self { first_throw: 120, ..Self::BATTLE };
}

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Stand,
    GoTo(Vec3),
    Chase(usize),
}

/// How an agent is to move on one tick.
#[derive(Clone, Copy)]
pub struct Intent {
    pub velocity: Vec3,
    pub stance: Stance,
}

impl Intent {
    pub const STAND: Self = Self { velocity: Vec3::ZERO, stance: Stance::Upright };
}

/// What is measured: the library, or its baseline.
pub trait Ai {
    /// Sees the present, and fills in an intent for each agent.
    fn frame(&mut self, battle: &Battle<'_>, intents: &mut [Intent]) -> Result<()>;
}

/// Moves nobody, which shows how much harm there is to avoid.
pub struct Idle;

impl Ai for Idle {
    fn frame(&mut self, _: &Battle<'_>, _: &mut [Intent]) -> Result<()> {
        Ok(())
    }
}

/// A player that runs from one random place to the next.
pub struct Player {
    pub runner: Runner,
    path: Vec<Vec3>,
    ticks: u32,
}

/// What an AI achieved.
#[derive(Clone, Default)]
pub struct Score {
    /// What each of its frames took.
    pub frames: Vec<Duration>,
    pub blast_damage: f32,
    pub vehicle_damage: f32,
    /// Travel orders that were carried out.
    pub arrivals: usize,
}

impl Score {
    pub fn damage(&self) -> f32 {
        self.blast_damage + self.vehicle_damage
    }

    /// Milliseconds for each frame.
    pub fn times(&self) -> Vec<f64> {
        self.frames.iter().map(|it| it.as_secs_f64() * 1e3).collect()
    }
}

/// The kinds of thing that have dice of their own.
#[derive(Clone, Copy)]
enum Draw {
    Start,
    Goal,
    Player,
    Grenade,
    Vehicle,
}

/// The present moment. A threat of age 0 replaces the one that had its place in the list.
pub struct Battle<'a> {
    pub city: &'a City,
    pub tick: u32,
    pub agents: Vec<Body>,
    pub orders: Vec<Order>,
    /// The agents whose orders are new on this tick.
    pub ordered: Vec<usize>,
    pub players: Vec<Player>,
    pub grenades: Vec<Grenade>,
    pub trucks: Vec<Truck>,
    population: Population,
    districts: usize,
    seed: u64,
    /// How many goals each agent has reached.
    trips: Vec<u32>,
    router: Router,
    contacts: Contacts,
    pub score: Score,
}

impl<'a> Battle<'a> {
    /// Puts the population in each of the city's first `districts`.
    pub fn new(
        city: &'a City,
        population: Population,
        districts: usize,
        seed: u64,
    ) -> Result<Self> {
        let count = population.agents * districts;
        let mut battle = Self {
            city,
            tick: 0,
            agents: Vec::new(),
            orders: Vec::new(),
            ordered: (0..count).collect(),
            players: Vec::new(),
            grenades: Vec::new(),
            trucks: Vec::new(),
            population,
            districts,
            seed,
            trips: vec![0; count],
            router: Router::default(),
            contacts: Contacts::new(Bodies::Sliding, &city.stage.solids, &[]),
            score: Score::default(),
        };
        let profile = Profile::shipped(PROFILE)?;
        let body = profile.body();
        let build = Build::new(body.radius, body.speed, body.acceleration);
        for agent in 0..count {
            let district = agent / population.agents;
            let number = agent % population.agents;
            let at = city.place(district, &mut battle.dice(Draw::Start, agent, 0));
            battle.agents.push(Body::place(&city.stage.solids, build, at).context("no room")?);
            battle.orders.push(if number < population.travelers {
                battle.next_trip(agent)
            } else if number < population.travelers + population.hunters {
                Order::Chase(district * population.players + number % population.players)
            } else {
                Order::Stand
            });
        }
        battle.contacts = Contacts::new(Bodies::Sliding, &city.stage.solids, &battle.agents);
        for player in 0..population.players * districts {
            let at =
                city.place(player / population.players, &mut battle.dice(Draw::Start, player, 1));
            let runner = Runner { position: at, velocity: Vec3::ZERO };
            let path = vec![at];
            battle.players.push(Player { runner, path, ticks: 0 });
        }
        battle.move_players()?;
        battle.trucks = (0..population.vehicles * districts)
            .map(|slot| battle.spawn(slot))
            .collect::<Result<_>>()?;
        Ok(battle)
    }

    /// Plays `ticks` frames, and ends the battle.
    pub fn play(mut self, ai: &mut dyn Ai, ticks: u32) -> Result<Score> {
        self.play_on(ai, ticks).map(|()| self.score)
    }

    /// Plays `ticks` frames more, and times the AI alone.
    pub fn play_on(&mut self, ai: &mut dyn Ai, ticks: u32) -> Result<()> {
        let mut intents = vec![Intent::STAND; self.agents.len()];
        for _ in 0..ticks {
            if self.tick == self.population.first_throw {
                let slots = 0..self.population.grenades * self.districts;
                self.grenades = slots.map(|slot| self.throw(slot)).collect::<Result<_>>()?;
            }
            let start = Instant::now();
            ai.frame(self, &mut intents)?;
            self.score.frames.push(start.elapsed());
            self.tick += 1;
            self.move_agents(&intents);
            self.move_players()?;
            self.move_grenades(&intents)?;
            self.move_trucks()?;
        }
        Ok(())
    }

    /// Dice for one draw alone, so that what one AI does changes as few other draws as it can.
    fn dice(&self, draw: Draw, index: usize, turn: u32) -> Pcg64 {
        let key = (draw as u64) << 56 | (index as u64) << 32 | u64::from(turn);
        Pcg64::seed_from_u64(self.seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ key)
    }

    fn next_trip(&self, agent: usize) -> Order {
        let mut random = self.dice(Draw::Goal, agent, self.trips[agent]);
        Order::GoTo(self.city.place(agent / self.population.agents, &mut random))
    }

    fn throw(&self, slot: usize) -> Result<Grenade> {
        let marks = &self.agents[slot / self.population.grenades * self.population.agents..];
        let mut random = self.dice(Draw::Grenade, slot, self.tick);
        Grenade::throw(self.city, &marks[..self.population.agents], &mut random)
    }

    fn spawn(&self, slot: usize) -> Result<Truck> {
        let random = self.dice(Draw::Vehicle, slot, self.tick);
        Truck::spawn(self.city, slot / self.population.vehicles, &self.agents, random)
    }

    fn move_agents(&mut self, intents: &[Intent]) {
        self.ordered.clear();
        let intent = |agent: usize| (intents[agent].velocity, intents[agent].stance);
        self.contacts.step(&self.city.stage.solids, &mut self.agents, &[], intent);
        for agent in 0..intents.len() {
            if let Order::GoTo(goal) = self.orders[agent]
                && self.agents[agent].position.distance(goal) < ARRIVED
            {
                self.score.arrivals += 1;
                self.trips[agent] += 1;
                self.orders[agent] = self.next_trip(agent);
                self.ordered.push(agent);
            }
        }
    }

    /// Players are as fast as their hunters.
    fn move_players(&mut self) -> Result<()> {
        let Build { radius, speed, .. } = self.agents[0].build;
        for index in 0..self.players.len() {
            let mut random = self.dice(Draw::Player, index, self.tick);
            let Player { runner, path, ticks } = &mut self.players[index];
            if runner.velocity == Vec3::ZERO {
                let goal = self.city.place(index / self.population.players, &mut random);
                let terrain = &self.city.stage.terrain;
                let mut route = Vec::new();
                let walker = Walker::new(radius, speed);
                self.router.find(terrain, runner.position, goal, walker, &mut route)?;
                *path = route.iter().map(|point| point.position).collect();
                path.insert(0, runner.position);
                *ticks = 0;
            }
            *ticks += 1;
            *runner = Runner::along(path, speed, *ticks as f32 * DT);
        }
        Ok(())
    }

    fn move_grenades(&mut self, intents: &[Intent]) -> Result<()> {
        for slot in 0..self.grenades.len() {
            self.grenades[slot].step(self.city);
            let grenade = self.grenades[slot].seen;
            let solids = &self.city.stage.solids;
            if grenade.is_exploding() {
                let bodies = self.agents.iter().zip(intents);
                let hits = bodies.filter_map(|(it, how)| grenade.damage_to(it, how.stance, solids));
                self.score.blast_damage += hits.sum::<f32>();
                self.grenades[slot] = self.throw(slot)?;
            }
        }
        Ok(())
    }

    /// A vehicle that crashes is replaced by one elsewhere.
    fn move_trucks(&mut self) -> Result<()> {
        for slot in 0..self.trucks.len() {
            let truck = &mut self.trucks[slot];
            truck.steer(self.city);
            truck.car.step(&self.city.stage.solids, DT, |_, _| {});
            let Truck { car, struck, .. } = truck;
            let near = (car.reach() + self.agents[0].build.radius).powi(2);
            for (agent, body) in self.agents.iter().enumerate() {
                if body.position.distance_squared(car.position) <= near
                    && car.touches(body)
                    && !struck.contains(&agent)
                {
                    struck.push(agent);
                    self.score.vehicle_damage += FULL_DAMAGE;
                }
            }
            if !car.is_moving() {
                self.trucks[slot] = self.spawn(slot)?;
            }
        }
        Ok(())
    }
}
