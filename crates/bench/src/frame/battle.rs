//! The game's side of the battle: bodies, orders, threats and damage.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rand::SeedableRng;
use rand_pcg::Pcg64;
use sidestep::Profile;
use sidestep::glam::Vec3;
use sidestep::nav::{Router, Walker};
use sidestep_cli::scenes::physics::{Bodies, Body, Build, Contacts, DT, FULL_DAMAGE, RATE, Stance};
use sidestep_cli::scenes::state::Runner;

use super::city::City;
use super::population::Population;
use super::threats::{Grenade, Truck};

/// A traveler this near its goal is given another, in meters.
const ARRIVED: f32 = 1.0;
/// An agent is endangered by what strikes the place where it was this many ticks before.
const WARNING: usize = 2 * RATE as usize;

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
    /// How often a threat hurt an agent, and how often it did or would have where that stood before.
    pub hurt: usize,
    pub endangered: usize,
    /// The first and the last tick of each grenade that endangered somebody.
    pub throws: Vec<(u32, u32)>,
    /// Travel orders that were carried out.
    pub arrivals: usize,
}

impl Score {
    pub fn damage(&self) -> f32 {
        self.blast_damage + self.vehicle_damage
    }

    /// In percent of the endangered.
    pub fn share_hurt(&self) -> f64 {
        100.0 * self.hurt as f64 / self.endangered as f64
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
    Door,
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
    pub population: Population,
    /// Where each agent was on the last ticks, oldest first.
    past: VecDeque<Vec<Vec3>>,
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
            past: VecDeque::new(),
            districts,
            seed,
            trips: vec![0; count],
            router: Router::default(),
            contacts: Contacts::new(Bodies::Sliding, &city.stage.solids, &[]),
            score: Score::default(),
        };
        let profile = Profile::shipped(population.profile)?;
        let body = profile.body();
        let build = Build::new(body.radius, body.speed, body.acceleration);
        for agent in 0..count {
            let district = agent / population.agents;
            let number = agent % population.agents;
            let random = &mut battle.dice(Draw::Start, agent, 0);
            let place = |_| Body::place(&city.stage.solids, build, city.place(district, random));
            battle.agents.push((0..10).find_map(place).context("no room")?);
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

    /// On a tick on which a door closes or opens: where it is.
    pub fn door(&self) -> Option<Vec3> {
        let swings = self.population.doors && self.tick % RATE == RATE / 2;
        swings.then(|| self.city.place(0, &mut self.dice(Draw::Door, 0, self.tick)))
    }

    fn next_trip(&self, agent: usize) -> Order {
        let mut random = self.dice(Draw::Goal, agent, self.trips[agent]);
        Order::GoTo(self.city.place(agent / self.population.agents, &mut random))
    }

    fn throw(&self, slot: usize) -> Result<Grenade> {
        let marks = &self.agents[slot / self.population.grenades * self.population.agents..];
        let mut random = self.dice(Draw::Grenade, slot, self.tick);
        let mut grenade = Grenade::throw(self.city, &marks[..self.population.agents], &mut random)?;
        if let Some(radius) = self.population.bomb.filter(|_| slot == 0) {
            grenade.seen.blast_radius = radius;
        }
        Ok(grenade)
    }

    fn spawn(&self, slot: usize) -> Result<Truck> {
        let random = self.dice(Draw::Vehicle, slot, self.tick);
        Truck::spawn(self.city, slot / self.population.vehicles, &self.agents, random)
    }

    fn move_agents(&mut self, intents: &[Intent]) {
        self.ordered.clear();
        self.past.push_back(self.agents.iter().map(|body| body.position).collect());
        if self.past.len() > WARNING {
            self.past.pop_front();
        }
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
                let before = self.score.endangered;
                for ((body, intent), &was_at) in self.agents.iter().zip(intents).zip(&self.past[0])
                {
                    let damage = grenade.damage_to(body, intent.stance, solids);
                    let spared =
                        || grenade.damage_to(&moved(body, was_at), Stance::Upright, solids);
                    self.score.blast_damage += damage.unwrap_or(0.0);
                    self.score.hurt += usize::from(damage.is_some());
                    self.score.endangered += usize::from(damage.or_else(spared).is_some());
                }
                if self.score.endangered > before {
                    self.score.throws.push((self.tick - self.grenades[slot].age, self.tick));
                }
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
            let Truck { car, struck, endangered, age, armed_at, .. } = truck;
            let near = (car.reach() + self.agents[0].build.radius).powi(2);
            let touches = |body: &Body, at: Vec3| {
                *age >= *armed_at
                    && at.distance_squared(car.position) <= near
                    && car.touches(&moved(body, at))
            };
            for (agent, (body, &was_at)) in self.agents.iter().zip(&self.past[0]).enumerate() {
                let is_hit = touches(body, body.position);
                if is_hit && !struck.contains(&agent) {
                    struck.push(agent);
                    self.score.vehicle_damage += FULL_DAMAGE;
                    self.score.hurt += 1;
                }
                if (is_hit || touches(body, was_at)) && !endangered.contains(&agent) {
                    endangered.push(agent);
                    self.score.endangered += 1;
                }
            }
            if !car.is_moving() {
                self.trucks[slot] = self.spawn(slot)?;
            }
        }
        Ok(())
    }
}

fn moved(body: &Body, to: Vec3) -> Body {
    let mut moved = *body;
    moved.position = to;
    moved
}
