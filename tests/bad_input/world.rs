use sidestep::behavior::{Context, CustomBehavior, Proposal};
use sidestep::danger::{Bursts, LineOfFire};
use sidestep::glam::Vec3;
use sidestep::position::{Points, PositionQuery};
use sidestep::predict::Projectile;
use sidestep::{
    AgentId, Behavior, Budget, Motion, PlayerId, Profile, ProfileId, Settings, Thing, Threat,
    ThreatId, World,
};

use crate::dice::{Dice, each_seed};
use crate::{danger, nav, predict};

const EXTREME: &str =
    "(body: (speed: 0, acceleration: 0.1, turn_deg_per_s: 0.001), planning: (reconsider: 0))";
const CUSTOM: &str = r#"(custom: {"stray": (choice: (priority: 2))})"#;

/// A game's own behavior, which may propose nonsense.
struct Stray(Vec3, f32);

impl CustomBehavior for Stray {
    fn propose(&self, _: &Context) -> Option<Proposal> {
        let mut proposal = Proposal::go_to(self.0);
        proposal.pace = self.1;
        Some(proposal)
    }
}

/// A world and every id that it has given out, after one of each from another world.
struct Game {
    world: World,
    profiles: Vec<ProfileId>,
    agents: Vec<AgentId>,
    players: Vec<PlayerId>,
    threats: Vec<ThreatId>,
    terrain: nav::Ids,
}

fn motion(dice: &mut Dice) -> Motion {
    let motion = Motion::at(dice.place());
    match dice.below(6) {
        0 => motion.with_rotation(dice.rotation()).with_spin(dice.vector(9.0)),
        1 => motion.with_heading(dice.number(-4.0..4.0)).with_turn_rate(dice.number(-2.0..2.0)),
        2 => motion.with_fuse(dice.number(0.0..3.0)),
        3 => motion,
        _ => Motion::new(motion.position, dice.vector(6.0)),
    }
}

fn query(dice: &mut Dice) -> PositionQuery {
    PositionQuery::shipped(dice.pick(&["cover", "flank", "retreat"])).unwrap()
}

fn points(dice: &mut Dice) -> Points {
    Points::new(&dice.list(2, Dice::place), &dice.list(2, Dice::place))
}

fn line(dice: &mut Dice) -> LineOfFire {
    let (cone, range) = (dice.number(0.0..3.0), dice.number(1.0..30.0));
    let line = LineOfFire::new(dice.place(), dice.vector(1.0), cone, range, dice.number(0.0..99.0));
    match dice.below(4) {
        0 => line.sweeping(dice.number(-2.0..2.0), dice.number(0.0..3.0)),
        1 => line.in_bursts(Bursts::new(dice.number(0.0..2.0), dice.number(0.0..2.0))),
        2 => line.turning(dice.number(-2.0..2.0)),
        _ => line.during(dice.number(0.0..1.0), dice.number(1.0..9.0)),
    }
}

fn threat(dice: &mut Dice) -> Threat {
    let threat = match dice.below(7) {
        4 => Threat::new(line(dice)),
        5 => {
            let area = dice.area().moving(dice.vector(3.0)).turning(dice.number(-2.0..2.0));
            Threat::new(area.growing(dice.number(-1.0..3.0)).for_seconds(dice.number(0.0..9.0)))
        }
        6 => {
            let (radius, damage) = (dice.number(0.0..1.0), dice.number(0.0..99.0));
            Threat::new(Projectile::shot(dice.place(), dice.vector(20.0), radius, damage))
        }
        0 => Threat::new(predict::projectile(dice)),
        1 => Threat::new(predict::vehicle(dice)),
        2 => Threat::new(sidestep::Prop::new(dice.place(), dice.number(-4.0..4.0), dice.size())),
        _ => Threat::new(danger::hazard(dice)),
    };
    threat.with_team(dice.pick(&[0, 1, u32::MAX])).with_tag(dice.pick(&["", "gas"]))
}

impl Game {
    fn new(dice: &mut Dice, profiles: &[Profile]) -> Self {
        let mut world = World::with_terrain(dice.terrain(), Settings::default()).unwrap();
        world.add_behavior("stray", Stray(dice.place(), dice.number(0.0..1.0))).unwrap();
        let mut other = dice.excuse(World::new(dice.clone().level(), Settings::default()).unwrap());
        let stranger = other.add_profile(profiles[0].clone());
        let ours = profiles.iter().map(|profile| world.add_profile(profile.clone()));
        Self {
            profiles: ours.chain([stranger]).collect(),
            agents: vec![other.add_agent(stranger, Vec3::ONE).unwrap()],
            players: vec![other.add_player(Vec3::ONE).unwrap()],
            threats: vec![other.add_threat(sidestep::danger::Hazard::default()).unwrap()],
            terrain: nav::Ids::default(),
            world,
        }
    }

    /// Makes one call, and returns whether it was accepted.
    fn call(&mut self, dice: &mut Dice, profiles: &[Profile]) -> bool {
        let Self { world, agents, players, threats, .. } = self;
        let agent = dice.pick(agents);
        let player = dice.pick(players);
        let id = dice.pick(threats);
        let thing = dice.pick(&[Thing::from(agent), agent.into(), player.into(), id.into()]);
        let profile = dice.pick(&self.profiles);
        let behavior = dice.pick(&[Behavior::Dodge, Behavior::FleeVehicle, Behavior::Travel]);
        let result = match dice.below(50) {
            0 | 1 => world.add_agent(profile, dice.place()).map(|id| agents.push(id)),
            2 => world.add_player(dice.place()).map(|id| players.push(id)),
            3..6 => world.add_threat(threat(dice)).map(|id| threats.push(id)),
            6 => world.replace_threat(id, threat(dice)),
            7 => world.go_to(agent, dice.place()),
            8 => world.follow(agent, &dice.list(4, Dice::place), dice.number(0.1..5.0)),
            9 => world.chase(agent, player),
            10 => world.cancel_order(agent),
            11 => world.decline(agent),
            12 => world.limit_speed(agent, dice.coin().then(|| dice.number(0.0..5.0))),
            13 => world.set_busy(agent, dice.number(0.0..0.5)),
            14 => world.set_enabled(agent, behavior, dice.coin()),
            15 => world.set_profile(agent, profile),
            16 => world.replace_profile(profile, dice.pick(profiles)),
            17 => world.set_team(agent, dice.pick(&[0, 1, u32::MAX])),
            18 => world.set_fact(agent, dice.pick(&["", "health"]), dice.number(0.0..99.0)),
            19 => world.notice(agent, id),
            20 => world.forget(agent, id),
            21 => world.set_player_seen(agent, dice.coin()),
            22 => world.set_player_goals(player, &dice.list(3, Dice::place)),
            23 => world.remove(thing),
            24 => return world.edit_terrain(|it| nav::edit(dice, it, &mut self.terrain)),
            31 => {
                world.set_budget(dice.pick(&[0, 1, 500, 100_000, u32::MAX].map(Budget::new)));
                Ok(())
            }
            32 => world.take_position(agent, &query(dice), &points(dice)),
            33 => world.ask_positions(agent, &query(dice), &points(dice)),
            34 => world.friend_in_line(agent, &line(dice), dice.number(0.0..3.0)).map(drop),
            35 => {
                let grenade = Projectile::grenade(
                    Vec3::ZERO,
                    dice.place(),
                    dice.number(0.0..4.0),
                    dice.number(1.0..6.0),
                );
                world.throw_at(agent, player, &grenade, dice.number(1.0..20.0))
            }
            36 => world.report_noise(player, dice.pick(&[0, 1]), dice.place()),
            37 => world.add_player_route(player, &dice.list(4, Dice::place)),
            25..31 => world.observe(thing, motion(dice)),
            _ => world.update(dice.number(0.0..0.1)),
        };
        dice.judge(result).is_some()
    }

    fn ask(&self, dice: &mut Dice) {
        let agent = dice.pick(&self.agents);
        let threat = dice.pick(&self.threats);
        let world = &self.world;
        assert!(!world.explain(agent, threat).to_string().contains("NaN"));
        assert!(world.considered(agent).iter().all(|it| !it.score.is_nan()));
        assert!(world.waypoints(agent).all(|it| it.position.is_finite()));
        assert!(world.projectile_forecast(threat).is_none_or(|it| it.1.is_finite()));
        assert!(world.vehicle_forecast(threat).is_none_or(|it| it.1.is_finite()));
        assert!(world.profile_of(self.agents[0]).is_err());
        let view = if dice.coin() { world.danger_for(agent) } else { world.danger(dice.subject()) };
        if let Some(view) = dice.judge(view) {
            danger::ask(dice, &view);
        }
        if dice.below(40) == 0 {
            world.debug_shapes(|_, shape| {
                assert!(!format!("{shape:?}").contains("NaN"), "{shape:?}")
            });
        }
    }

    fn advice(&self) -> Vec<Option<(Vec3, Vec3)>> {
        let each = self.agents.iter().map(|&agent| {
            let it = self.world.advice(agent)?;
            let sum = it.velocity + it.destination + it.heading + it.urgency + it.leave_in;
            assert!(sum.is_finite(), "{it:?}");
            Some((it.velocity, it.destination))
        });
        each.collect()
    }
}

#[test]
fn a_world_advises_as_its_twin_that_never_got_the_refused_calls() {
    let all =
        Profile::shipped_names().map(Profile::shipped).chain([EXTREME, CUSTOM].map(Profile::parse));
    let profiles: Vec<_> = all.map(Result::unwrap).collect();
    let advised = std::cell::Cell::new(0);
    each_seed(16, |dice| {
        let mut twin = Game::new(&mut dice.clone(), &profiles);
        let mut game = Game::new(dice, &profiles);
        for step in 0..400 {
            let mut again = dice.clone();
            if game.call(dice, &profiles) {
                assert!(twin.call(&mut again, &profiles), "step {step}");
            }
            game.ask(dice);
            assert_eq!(game.advice(), twin.advice(), "step {step}");
            advised.set(advised.get() + game.advice().iter().flatten().count());
        }
        let save = game.world.save().unwrap();
        assert!(game.world.restore(&save[..dice.below(save.len())]).is_err());
        game.world.restore(&save).unwrap();
        game.world.update(0.1).and(twin.world.update(0.1)).unwrap();
        assert_eq!(game.advice(), twin.advice());
        // With other settings, only the durable part of the save is used.
        for &id in &game.profiles[..profiles.len()] {
            game.world
                .replace_profile(id, Profile::parse("(body: (speed: 4.4))").unwrap())
                .unwrap();
        }
        game.world.restore(&save).and_then(|()| game.world.update(0.1)).unwrap();
        game.ask(dice);
    });
    assert!(advised.get() > 1000, "{advised:?}");
}

#[test]
fn settings_are_checked() {
    each_seed(100, |dice| {
        let mut settings = Settings::default();
        settings.grid.height = dice.number(1.0..2.0);
        settings.coverage.largest = dice.subject();
        settings.coverage.shortest = dice.number(0.1..1.0);
        let world = World::new(dice.level(), settings);
        dice.judge(world).into_iter().for_each(|mut world| world.update(0.1).unwrap());
    });
}
