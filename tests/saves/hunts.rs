//! A save with a search, a habit, and a grenade that is being cooked.

use sidestep::behavior::Role;
use sidestep::glam::Vec3;
use sidestep::predict::Projectile;
use sidestep::{AgentId, EventKind, Motion, Profile, World};

use crate::scene::{DT, at, loaded};

const ROUTE: [Vec3; 2] = [Vec3::new(20.0, 0.0, 40.0), Vec3::new(50.0, 0.0, 40.0)];

fn empty() -> sidestep::Result<(World, [sidestep::ProfileId; 2])> {
    let (mut world, _) = loaded(0)?;
    let profiles = ["hunter", "veteran"]
        .map(|name| Profile::shipped(name).map(|it| world.add_profile(it)).unwrap());
    Ok((world, profiles))
}

/// One second in. The fixture holds it, so it must not change.
fn scene() -> sidestep::Result<World> {
    let (mut world, [hunter, veteran]) = empty()?;
    let (hunter, thrower) =
        (world.add_agent(hunter, at(20.0, 45.0))?, world.add_agent(veteran, at(60.0, 50.0))?);
    let (lost, target) = (world.add_player(at(20.0, 24.0))?, world.add_player(at(60.0, 62.0))?);
    world.add_player_route(lost, &ROUTE)?;
    world.chase(hunter, lost)?;
    world.throw_at(
        thrower,
        target,
        &Projectile::grenade(Vec3::ZERO, Vec3::ZERO, 3.0, 4.0),
        18.0,
    )?;
    world.update(0.0)?;
    world.observe(lost, Motion::new(at(20.0, 19.0), Vec3::ZERO))?;
    world.observe(hunter, Motion::at(at(20.0, 45.0)))?;
    (0..66).try_for_each(|_| world.update(DT))?;
    Ok(world)
}

fn restored(bytes: &[u8]) -> World {
    let (mut world, _) = empty().unwrap();
    world.restore(bytes).unwrap();
    world
}

#[test]
fn it_goes_on_bit_for_bit() {
    let mut world = scene().unwrap();
    let mut twin = restored(&world.save().unwrap());
    let lost = world.players().next().unwrap();
    for _ in 0..90 {
        world.update(DT).and(twin.update(DT)).unwrap();
        assert!(world.agents().all(|it| world.advice(it) == twin.advice(it)));
        assert_eq!(world.whereabouts(lost, 0), twin.whereabouts(lost, 0));
    }
}

#[test]
fn its_fixture_opens_whole() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/hunts_5.save");
    let mut world = restored(&std::fs::read(path).unwrap());
    let (agents, players): (Vec<AgentId>, Vec<_>) =
        (world.agents().collect(), world.players().collect());
    assert_eq!(world.player_routes(players[0]).unwrap(), [ROUTE]);
    let mut throws = 0;
    for _ in 0..60 {
        world.update(DT).unwrap();
        throws +=
            world.events().iter().filter(|it| it.kind == EventKind::Threw(players[1])).count();
    }
    assert_eq!((throws, world.role_of(agents[0])), (1, Some(Role::Searching)));
    assert_eq!(world.throw_of(agents[1]).unwrap().unwrap().cook, 1.5);
}
