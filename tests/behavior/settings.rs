//! No setting is dead: another value of each changes what some agent does.

use std::sync::{Arc, LazyLock};

use sidestep::behavior::{Context, Proposal};
use sidestep::danger::LineOfFire;
use sidestep::glam::{Vec3, vec3};
use sidestep::internal::SettingInfo;
use sidestep::level::Level;
use sidestep::nav::{GridSettings, Terrain};
use sidestep::position::{Points, PositionQuery};
use sidestep::predict::{Handling, Projectile};
use sidestep::{Action, AgentId, Motion, Profile, Settings, Threat, World};

use crate::game::{Game, at, grenade, truck};

/// Some settings matter only beside others.
const TEMPERS: [&str; 3] = [
    "()",
    r#"(
        senses: (perception: Senses, sight_cone_deg: 90, hearing_range: 5, shout_range: 20),
        character: (freeze_chance: 0.5),
        intercept_player: (search: (enabled: true), ambush: (enabled: true)),
    )"#,
    r#"(
        dodge: (distance: 1, choice: (curves: [(input: Fact("calm"), points: [(0, 1), (1, 0.1)])])),
        flee_vehicle: (distance: 1, choice: (curves: [(input: Fact("calm"), points: [(0, 1), (1, 0.1)])])),
        take_position: (review: 3),
        custom: {"rally": (choice: (priority: 2.5, when: [Above(Fact("called"), 0)]))},
    )"#,
];

/// 40 m by 30 m, with a drop all around, a wall, a low one, a dock and a tower.
static YARD: LazyLock<Arc<Terrain>> = LazyLock::new(|| {
    let boxes = [
        (vec3(0.0, -1.0, 0.0), at(40.0, 30.0)),
        (at(14.0, 8.0), vec3(15.0, 3.0, 18.0)),
        (at(26.0, 20.0), vec3(26.3, 0.6, 28.0)),
        (at(34.0, 23.0), vec3(37.0, 2.5, 26.0)),
        (at(34.0, 14.0), vec3(37.0, 0.8, 17.0)),
    ];
    Arc::new(Terrain::new(Level::from_boxes(boxes).unwrap(), &GridSettings::default()).unwrap())
});

type Trace = Vec<(Vec3, Option<Action>)>;

struct Scene {
    game: Game,
    profile: Profile,
    trace: Trace,
}

impl Scene {
    fn play(script: fn(&mut Self), profile: &Profile) -> Trace {
        let mut world = World::with_terrain(Arc::clone(&YARD), Settings::default()).unwrap();
        let rally = |context: &Context| {
            Some(Proposal::go_to(at(context.setting("x").unwrap_or(30.0), 3.0)))
        };
        world.add_behavior("rally", rally).unwrap();
        let game = Game { world, npcs: Vec::new(), players: Vec::new() };
        let mut scene = Self { game, profile: profile.clone(), trace: Vec::new() };
        script(&mut scene);
        scene.trace
    }

    fn add(&mut self, x: f32, z: f32) -> AgentId {
        self.game.add_with(self.profile.clone(), at(x, z))
    }

    fn threaten(&mut self, threat: impl Into<Threat>) -> sidestep::ThreatId {
        self.game.world.add_threat(threat.into().with_team(0).with_tag("ours")).unwrap()
    }

    fn run(&mut self, seconds: f32) {
        self.game.watch(seconds, |game| {
            let action = |id| game.world.advice(id).map(|advice| advice.action);
            self.trace.extend(game.npcs.iter().map(|npc| (npc.position, action(npc.id))));
        });
    }

    /// Sets a fact for a while.
    fn spell(&mut self, fact: &str, seconds: f32) {
        for value in [1.0, 0.0] {
            for npc in &self.game.npcs {
                self.game.world.set_fact(npc.id, fact, value).unwrap();
            }
            self.run(seconds);
        }
    }
}

fn grenades(scene: &mut Scene) {
    for (x, z) in [(12.5, 9.0), (12.0, 9.4), (11.5, 9.0), (15.6, 12.0), (26.9, 24.0), (3.0, 2.5)] {
        scene.add(x, z);
    }
    let walker = scene.add(2.0, 12.0);
    scene.game.world.go_to(walker, at(20.0, 5.0)).unwrap();
    let mut thrown = grenade(9.0, 12.0, 2.5);
    thrown.position.y = 1.5;
    thrown.velocity = vec3(2.0, 1.0, -0.5);
    let kicked = scene.threaten(thrown);
    scene.threaten(grenade(23.5, 24.0, 2.0));
    scene.threaten(grenade(4.0, 5.5, 2.0));
    scene.run(0.8);
    scene.game.world.observe(kicked, Motion::new(vec3(11.0, 0.3, 11.0), Vec3::X)).unwrap();
    scene.spell("calm", 0.6);
    scene.threaten(grenade(12.0, 4.0, 3.0));
    scene.run(3.5);
}

/// One stands just out of a blast's reach, one near cover, one behind a wall and one on the dock.
fn near_things(scene: &mut Scene) {
    for (x, z) in [(35.5, 5.0), (15.6, 18.6), (13.3, 9.3), (15.6, 14.0)] {
        scene.add(x, z);
    }
    scene.threaten(grenade(30.0, 5.0, 2.5));
    scene.threaten(grenade(13.5, 15.5, 2.5));
    scene.threaten(grenade(12.5, 6.0, 2.5));
    scene.game.add_with(scene.profile.clone(), vec3(35.0, 0.8, 15.5));
    scene.threaten(Projectile::grenade(vec3(36.0, 0.85, 15.5), Vec3::ZERO, 2.5, 4.0));
    let player = scene.game.add_player(at(13.0, 14.0), vec3(0.0, 0.0, -2.0));
    scene.game.world.chase(scene.game.npcs[3].id, player).unwrap();
    scene.run(2.5);
}

fn vehicles(scene: &mut Scene) {
    for (x, z) in [(13.0, 6.0), (20.0, 5.5), (22.0, 3.4), (30.0, 2.0), (30.0, 6.8)] {
        scene.add(x, z);
    }
    let walker = scene.add(25.0, 12.0);
    scene.game.world.go_to(walker, at(24.0, 1.0)).unwrap();
    let mut wavering = truck(at(3.0, 5.0), 8.0);
    wavering.handling = Handling::default();
    scene.threaten(wavering);
    scene.threaten(truck(at(16.0, 2.2), 5.0));
    scene.run(0.5);
    scene.spell("calm", 0.6);
    scene.run(2.0);
    scene.threaten(truck(at(3.0, 4.0), 12.0));
    scene.threaten(truck(at(17.0, 8.0), 8.0));
    scene.run(3.0);
}

fn orders(scene: &mut Scene) {
    let ahead = scene.game.add_player(at(10.0, 22.0), vec3(3.5, 0.0, -1.5));
    let gone = scene.game.add_player(at(8.0, 3.0), vec3(6.0, 0.0, 0.0));
    for (x, z, player) in [(24.0, 8.0, ahead), (22.0, 26.0, ahead), (3.0, 3.0, gone)] {
        let hunter = scene.add(x, z);
        scene.game.world.chase(hunter, player).unwrap();
    }
    let walker = scene.add(3.0, 14.0);
    scene.game.world.go_to(walker, at(18.0, 14.0)).unwrap();
    scene.run(1.0);
    scene.game.npcs[3].position.z += 2.0;
    scene.run(0.5);
    scene.spell("called", 1.0);
    scene.run(3.0);
}

fn ledges(scene: &mut Scene) {
    let dock = vec3(35.0, 0.8, 15.5);
    for (from, to) in [(dock, at(30.0, 15.5)), (at(30.0, 15.5), dock)] {
        let walker = scene.game.add_with(scene.profile.clone(), from);
        scene.game.world.go_to(walker, to).unwrap();
    }
    scene.game.add_with(scene.profile.clone(), vec3(35.0, 2.5, 24.5));
    scene.threaten(Projectile::grenade(vec3(36.0, 2.55, 24.5), Vec3::ZERO, 2.5, 4.0));
    scene.run(2.0);
}

/// One is sent to where another stands, twice, and one is held back by something unseen.
fn bodies(scene: &mut Scene) {
    let [walker, _, held] = [(3.0, 3.0), (6.0, 3.0), (3.0, 25.0)].map(|(x, z)| scene.add(x, z));
    scene.game.world.go_to(held, at(9.0, 25.0)).unwrap();
    scene.game.npcs[2].obeys = false;
    for goal in [6.0, 2.0, 6.0, 2.0] {
        scene.game.world.go_to(walker, at(goal, 3.0)).unwrap();
        scene.run(0.8);
        scene.game.npcs[2].obeys = true;
        scene.spell("called", 0.9);
    }
}

/// One hides from an enemy who moves, and one is sent across a line of fire.
fn fire(scene: &mut Scene) {
    let [hider, walker] = [(18.0, 19.0), (3.0, 25.0)].map(|(x, z)| scene.add(x, z));
    scene.threaten(LineOfFire::new(vec3(-5.0, 1.4, 22.0), Vec3::X, 0.03, 60.0, 20.0));
    scene.game.world.go_to(walker, at(3.0, 19.0)).unwrap();
    let cover = PositionQuery::shipped("cover").unwrap();
    for enemy in [vec3(5.0, 90.0, 13.0), vec3(5.0, 1.6, 13.0), vec3(25.0, 1.6, 13.0)] {
        scene.game.world.take_position(hider, &cover, &Points::new(&[enemy], &[])).unwrap();
        scene.run(0.7);
        scene.spell("called", 0.7);
    }
    scene.run(1.0);
    for (x, z) in [(0.3, -1.0), (-0.5, 0.5), (0.0, -0.6), (-0.8, -0.4)] {
        let place = scene.game.npc().position + vec3(x, 0.05, z);
        scene.threaten(Projectile::grenade(place, Vec3::ZERO, 1.5, 2.5));
        scene.run(2.5);
    }
}

/// Two throw again and again at one player behind the wall. At first a friend is in the way. Others throw once.
fn throws(scene: &mut Scene) {
    let throwers = [(4.0, 12.0), (5.0, 15.0)].map(|(x, z)| scene.add(x, z));
    let player = scene.game.add_player(at(17.0, 16.5), Vec3::ZERO);
    scene.add(17.0, 17.2);
    let frag = Projectile::grenade(Vec3::ZERO, Vec3::ZERO, 4.0, 4.0);
    let others = [
        (4.0, 3.0, 13.0, 9.0),
        (22.0, 25.0, 28.0, 24.0),
        (24.0, 10.0, 33.0, 15.0),
        (20.0, 3.0, 29.0, 8.0),
    ];
    let others = others.map(|(x, z, to_x, to_z)| {
        let (id, target) = (scene.add(x, z), scene.game.add_player(at(to_x, to_z), Vec3::ZERO));
        scene
            .game
            .world
            .throw_at(id, target, &Projectile::grenade(Vec3::ZERO, Vec3::ZERO, 2.5, 4.0), 11.0)
            .unwrap();
        id
    });
    for round in 0..12 {
        if round == 1 {
            scene.game.npcs[2].position = at(3.0, 28.0);
        }
        for id in throwers {
            scene.game.world.throw_at(id, player, &frag, 15.0).unwrap();
        }
        for id in throwers.into_iter().chain(others) {
            let throw = scene.game.world.throw_of(id).and_then(Result::ok);
            scene.trace.push((throw.map_or(Vec3::ZERO, |it| it.velocity), None));
        }
        scene.spell("called", 0.25);
    }
}

/// One is ahead of a player who makes for the wall's end, vanishes, and then runs one route twice.
fn hunts(scene: &mut Scene) {
    let player = scene.game.add_player(at(2.0, 6.8), Vec3::X * 4.0);
    scene.game.world.set_player_goals(player, &[at(30.0, 6.8), at(2.0, 28.0)]).unwrap();
    let hunter = scene.add(17.0, 14.0);
    scene.game.world.chase(hunter, player).unwrap();
    scene.run(1.0);
    scene.game.players[0] = (player, vec3(35.0, -0.9, 24.0), Vec3::ZERO);
    scene.run(7.0);
    for _ in 0..2 {
        scene.game.npcs[0].position = at(30.0, 10.0);
        scene.game.players[0] = (player, at(18.0, 3.0), Vec3::Z * 6.0);
        scene.run(1.5);
        scene.game.players[0].2 = Vec3::X * 6.0;
        scene.run(1.0);
    }
}

/// Values to try in place of a setting's own.
fn others(setting: &SettingInfo) -> Vec<String> {
    let written = match setting.path.rsplit('.').next().unwrap() {
        "tags" => r#"{"ours": 0}"#,
        "when" => r#"[Above(Fact("never"), 0)]"#,
        "curves" => "[(input: Distance, points: [(0, 0)])]",
        "moves" => {
            r#"[(tag: "dive", direction_deg: 0, distance: 4, duration: 0.4, preference: 9)]"#
        }
        "custom" => r#"{"rally": (choice: (priority: 9))}"#,
        _ => "",
    };
    let numbers = setting.range.iter().flat_map(|range| [*range.end(), *range.start()]);
    let words = setting.choices.iter().chain([&written]).filter(|word| !word.is_empty());
    numbers.map(|number| number.to_string()).chain(words.map(|&word| word.to_owned())).collect()
}

#[test]
fn every_setting_changes_what_some_agent_does() {
    let mut usual = Vec::new();
    for profile in TEMPERS.map(|ron| Profile::parse(ron).unwrap()) {
        for script in [grenades, near_things, vehicles, orders, ledges, bodies, fire, throws, hunts]
        {
            let trace = Scene::play(script, &profile);
            assert!(trace == Scene::play(script, &profile), "a scene must repeat to be compared");
            usual.push((profile.clone(), script, trace));
        }
    }
    let matters = |setting: &SettingInfo| {
        let values = others(setting);
        usual.iter().any(|(profile, script, trace)| {
            let mut changed =
                values.iter().map(|value| profile.with(&setting.path, value).unwrap());
            changed.any(|other| other != *profile && Scene::play(*script, &other) != *trace)
        })
    };
    let all = usual[0].0.settings();
    let dead: Vec<_> = all.iter().filter(|it| !matters(it)).map(|it| &it.path).collect();
    assert!(
        all.len() > 80 && dead.is_empty(),
        "of {}, these change nothing in any of TEMPERS: {dead:?}",
        all.len()
    );
}
