//! A save with a shot, a gun, a moving area, an owner, an order to take cover and a question.

use sidestep::danger::{Area, AreaShape, Bursts, LineOfFire, Subject};
use sidestep::glam::{Vec3, vec3};
use sidestep::position::{Points, PositionQuery};
use sidestep::predict::Projectile;
use sidestep::{AgentId, Reason, Threat, World};

use crate::scene::{DT, at, loaded};

/// It has the long wall, from z = 20 to 22, between itself and smaller z.
const ENEMY: Vec3 = vec3(20.0, 1.65, 40.0);

/// One second in. The fixture holds it, so it must not change.
fn scene() -> sidestep::Result<World> {
    let (mut world, [profile, ..]) = loaded(0)?;
    let hider = world.add_agent(profile, at(3.0, 26.0))?;
    let shooter = world.add_agent(profile, at(60.0, 10.0))?;
    let gun = LineOfFire::new(vec3(60.0, 1.4, 10.0), Vec3::Z, 0.2, 30.0, 40.0);
    let gun = gun.turning(0.1).in_bursts(Bursts::new(2.0, 1.0));
    world.add_threat(Threat::new(gun).with_owner(shooter))?;
    world.add_threat(Projectile::shot(vec3(10.0, 1.0, 70.0), at(10.0, 0.0), 0.1, 30.0))?;
    let ring = AreaShape::Ring { radius: 1.0, width: 1.0 };
    world.add_threat(Area::lingering(ring, at(80.0, 60.0), 9.0, 20.0).growing(2.0))?;
    let (cover, points) = (PositionQuery::shipped("cover")?, Points::new(&[ENEMY], &[]));
    world.take_position(hider, &cover, &points)?;
    world.update(0.0)?;
    (0..60).try_for_each(|_| world.update(DT))?;
    world.ask_positions(hider, &cover, &points)?;
    Ok(world)
}

fn restored(bytes: &[u8]) -> World {
    let (mut world, _) = loaded(0).unwrap();
    world.restore(bytes).unwrap();
    world
}

#[test]
fn it_goes_on_bit_for_bit() {
    let mut world = scene().unwrap();
    let mut twin = restored(&world.save().unwrap());
    assert!(twin.restore_report().unwrap().exact);
    for _ in 0..60 {
        world.update(DT).and(twin.update(DT)).unwrap();
        assert!(world.agents().all(|it| world.advice(it) == twin.advice(it)));
        assert_eq!(world.events(), twin.events());
    }
}

#[test]
fn its_fixture_opens_whole() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/tactics_4.save");
    let mut world = restored(&std::fs::read(path).unwrap());
    (0..30).for_each(|_| world.update(DT).unwrap());
    let view = world.danger(Subject::new(0.3)).unwrap();
    let hurts = |place, time: f32| view.danger_at(place, time - 1.5).unwrap().is_some();
    let aimed_at = |time: f32| at(60.0, 10.0) + at((time / 10.0).sin(), (time / 10.0).cos()) * 20.0;
    assert!(hurts(aimed_at(4.0), 4.0) && !hurts(aimed_at(2.5), 2.5) && !hurts(aimed_at(0.0), 4.0));
    assert!(hurts(at(40.0, 70.0), 3.0) && !hurts(at(40.0, 70.0), 2.5));
    assert!(hurts(at(87.0, 60.0), 3.0) && !hurts(at(83.0, 60.0), 3.0));

    let agents: Vec<AgentId> = world.agents().collect();
    assert_eq!(world.explain(agents[1], world.threats().next().unwrap()).reason, Reason::Own);
    for position in [world.position_of(agents[0]).unwrap(), &world.positions(agents[0]).unwrap()[0]]
    {
        assert!(!world.terrain().collision().sight(ENEMY, position.place.with_y(1.65)));
    }
}
