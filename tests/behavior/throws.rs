//! Throws: where they go off, whom they spare, and when they are made.

use sidestep::glam::{Vec3, vec3};
use sidestep::level::Level;
use sidestep::nav::{GridSettings, Terrain};
use sidestep::plan::Course;
use sidestep::predict::{Physics, Projectile};
use sidestep::throw::{NoThrow, Style, Throw, ThrowPlanner, ThrowRequest};
use sidestep::{Budget, EventKind};

use crate::game::{Game, assert_near, at};

fn frag(hand: Vec3, fuse: f32) -> Projectile {
    let mut grenade = Projectile::grenade(hand, Vec3::ZERO, fuse, 4.0);
    grenade.physics = Physics::exact();
    grenade
}

/// 40 m by 20 m of floor, and some boxes.
fn yard(boxes: &[(Vec3, Vec3)]) -> Terrain {
    let all = [(vec3(0.0, -1.0, 0.0), at(40.0, 20.0))].into_iter().chain(boxes.iter().copied());
    Terrain::new(Level::from_boxes(all).unwrap(), &GridSettings::default()).unwrap()
}

fn request(target: Vec3) -> ThrowRequest {
    ThrowRequest::new(frag(vec3(2.0, 1.6, 10.0), 2.5), 16.0, target)
}

fn plan(terrain: &Terrain, request: &ThrowRequest) -> Result<Throw, NoThrow> {
    ThrowPlanner::default().plan(terrain, request).unwrap()
}

#[test]
fn a_lob_clears_a_wall_and_bursts_where_a_parabola_says() {
    let terrain = yard(&[(at(10.0, 0.0), vec3(11.0, 4.0, 20.0))]);
    let request = request(at(14.0, 10.0));
    let throw = plan(&terrain, &request).unwrap();
    let end = throw.from + throw.velocity * 2.5 + request.grenade.physics.gravity * 2.5 * 2.5 / 2.0;
    assert!(throw.style == Style::Lobbed && end.distance(vec3(14.0, 1.0, 10.0)) < 1.0, "{throw:?}");
}

#[test]
fn under_a_roof_it_banks_round_a_corner() {
    let roof = (vec3(0.0, 3.0, 0.0), vec3(40.0, 4.0, 20.0));
    let corner = (at(0.0, 12.0), vec3(8.0, 3.0, 20.0));
    let terrain = yard(&[roof, corner, (at(11.0, 0.0), vec3(12.0, 3.0, 20.0))]);
    let target = at(8.6, 17.5);
    let throw = plan(&terrain, &request(target)).unwrap();
    assert!(throw.style == Style::Banked && throw.blast_at.distance(target) < 2.5, "{throw:?}");
}

#[test]
fn it_leads_a_runner_by_the_fuse() {
    let mut request = request(Vec3::ZERO);
    request.courses = vec![Course::new([at(14.0, 2.0), at(14.0, 19.0)], 4.0)];
    assert!(plan(&yard(&[]), &request).unwrap().blast_at.distance(vec3(14.0, 1.0, 12.0)) < 1.5);
}

#[test]
fn it_spares_friends_and_says_why_there_is_no_throw() {
    let (open, mut beside) = (yard(&[]), request(at(14.0, 10.0)));
    beside.friends.push(at(14.0, 13.5));
    assert!(plan(&open, &beside).unwrap().blast_at.with_y(0.0).distance(at(14.0, 13.5)) > 4.3);
    beside.friends.push(at(14.0, 10.1));
    assert_eq!(plan(&open, &beside), Err(NoThrow::Friends));

    let mut weak = request(at(38.0, 10.0));
    weak.max_speed = 5.0;
    assert_eq!(plan(&open, &weak), Err(NoThrow::OutOfRange));
    let sealed = yard(&[(at(10.0, -30.0), vec3(11.0, 40.0, 50.0))]);
    assert_eq!(plan(&sealed, &request(at(14.0, 10.0))), Err(NoThrow::Blocked));
}

#[test]
fn bad_requests_name_their_fault() {
    type Spoil = fn(&mut ThrowRequest);
    let faults: [(&str, Spoil); 5] = [
        ("max_speed", |it| it.max_speed = f32::NAN),
        ("courses", |it| it.courses.clear()),
        ("friends", |it| it.friends.push(Vec3::INFINITY)),
        ("grenade.blast", |it| it.grenade.blast.damage = 0.0),
        ("cook", |it| it.cook = -1.0),
    ];
    for (name, spoil) in faults {
        let mut request = request(at(14.0, 10.0));
        spoil(&mut request);
        let error = ThrowPlanner::default().plan(&yard(&[]), &request).unwrap_err();
        assert!(error.to_string().contains(name), "{error}");
    }
}

/// The times of the throws of agents who are ordered to throw all the time.
fn throw_times(agents: usize, settings: &str, seconds: f32) -> Vec<f32> {
    let mut game = Game::field();
    let player = game.add_player(at(25.0, 20.0), Vec3::ZERO);
    (0..agents).for_each(|it| _ = game.add(settings, at(10.0, 18.0 + 2.0 * it as f32)));
    let mut times = Vec::new();
    game.watch(seconds, |Game { world, npcs, .. }| {
        let throws = world.events().iter().filter(|it| it.kind == EventKind::Threw(player));
        times.extend(throws.map(|_| world.time() as f32));
        npcs.iter()
            .for_each(|it| world.throw_at(it.id, player, &frag(Vec3::ZERO, 3.0), 18.0).unwrap());
    });
    times
}

#[test]
fn it_cooks_cools_down_and_takes_turns() {
    let alone = throw_times(1, "throw: (choice: (cooldown: 3))", 5.0);
    assert!(alone.len() == 2 && alone[0] < 0.1, "{alone:?}");
    assert_near(alone[1] - alone[0], 3.1, 0.11);
    let squad = throw_times(3, "throw: (choice: (cooldown: 9), squad_interval: 1)", 5.0);
    assert!(squad.len() == 3 && squad.array_windows().all(|[a, b]| b - a >= 0.99), "{squad:?}");
    assert_near(throw_times(1, "throw: (cook: 1.5)", 2.0)[0], 1.5, 0.1);
}

#[test]
fn a_hopeless_plan_is_sliced_and_told_once() {
    let roofed =
        [(vec3(0.0, -1.0, 0.0), at(40.0, 20.0)), (at(10.0, -30.0), vec3(11.0, 40.0, 50.0))];
    let mut game = Game::on(Level::from_boxes(roofed).unwrap());
    game.world.set_budget(Budget::new(2000));
    let (agent, player) =
        (game.add("", at(2.0, 10.0)), game.add_player(at(14.0, 10.0), Vec3::ZERO));
    game.world.throw_at(agent, player, &frag(Vec3::ZERO, 2.5), 16.0).unwrap();
    game.watch(3.0, |game| assert!(game.world.stats().work() < 3000, "{:?}", game.world.stats()));
    assert_eq!(game.npc().events, [EventKind::NoThrow(player)]);
    assert_eq!(game.world.throw_of(agent), Some(Err(NoThrow::Blocked)));
}
