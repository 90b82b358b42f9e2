//! Saves that earlier builds wrote of the scene. They are never written again.

use std::collections::BTreeSet;

use sidestep::danger::Subject;
use sidestep::debug::{Meaning, Shape};
use sidestep::glam::{Vec3, vec3};
use sidestep::predict::Physics;
use sidestep::{
    Action, AgentId, Behavior, EventKind, PathAnswer, PlayerId, Reason, Thing, ThreatId, World,
};

use crate::scene::{DT, SHIFT, Scene, at, loaded};

/// Version and frame. At frame 22 a search is suspended, and at frame 50 an agent is on a link.
const FIXTURES: [(u32, u32); 7] = [(1, 0), (1, 22), (1, 50), (2, 0), (2, 22), (2, 50), (3, 50)];

/// The scene played to the fixture's frame, and the fixture in a world that is only loaded.
fn open((version, frame): (u32, u32)) -> (Scene, World) {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");
    let bytes = std::fs::read(format!("{folder}/everything_{version}_frame_{frame}.save")).unwrap();
    let mut scene = Scene::new().unwrap();
    scene.play_to(frame).unwrap();
    // A game's own save holds the ids as numbers, which belong to no world.
    scene.player = PlayerId::from_bits(scene.player.to_bits());
    scene.bodies.iter_mut().for_each(|body| body.id = AgentId::from_bits(body.id.to_bits()));
    scene.threats.iter_mut().for_each(|(_, id)| *id = ThreatId::from_bits(id.to_bits()));
    let (mut world, _) = loaded(0).unwrap();
    world.restore(&bytes).unwrap();
    (scene, world)
}

/// Plays the scene on in a restored world. A game has its bodies in its own save; these are put
/// where the world's routes begin.
fn take_over(scene: &mut Scene, mut world: World) {
    world.update(0.0).unwrap();
    world.debug_shapes(|thing, shape| {
        let Shape::Line { meaning: Meaning::Route, points } = shape else { return };
        let body = scene.bodies.iter_mut().find(|body| Thing::from(body.id) == thing);
        body.unwrap().position = points[0];
    });
    scene.world = world;
}

#[test]
fn the_ids_and_the_clock_come_back() {
    for fixture in FIXTURES {
        let (scene, mut world) = open(fixture);
        assert!(world.agents().eq(scene.world.agents()), "{fixture:?}");
        assert!(world.players().eq([scene.player]) && world.threats().eq(scene.world.threats()));
        assert_eq!((world.agents().count(), world.threats().count()), (15, 16));
        assert!((world.time() - f64::from(fixture.1) / 60.0).abs() < 1e-5);
        assert!(world.remove(scene.threat("removed")).is_err());
        for body in &scene.bodies {
            assert_eq!(world.profile_of(body.id), scene.world.profile_of(body.id));
        }
        // The slot that was freed before the save is used again, under a new id.
        let mut fresh = scene.world;
        let [restored, fresh] = [&mut world, &mut fresh].map(|world| {
            let profile = world.add_profile(sidestep::Profile::shipped("soldier").unwrap());
            world.add_agent(profile, at(1.0, 1.0)).unwrap()
        });
        assert_eq!(restored, fresh);
    }
}

#[test]
fn every_edit_comes_back() {
    for fixture in FIXTURES {
        let (scene, mut world) = open(fixture);
        let ([door, yard], link, mud) = scene.edits;
        let sees = |world: &World| {
            world.terrain().collision().sight(vec3(39.0, 1.0, 3.0), vec3(41.0, 1.0, 3.0))
        };
        let has_yard = |world: &World| world.terrain().grid().cells().any(|it| it.center.x > 95.0);
        let muddy =
            |world: &World| world.terrain().grid().cells().filter(|it| it.cost == 3.0).count();
        assert_eq!(world.terrain().shifted().as_vec3(), SHIFT, "{fixture:?}");
        assert_eq!(world.terrain().link(link), scene.world.terrain().link(link));
        assert_eq!((sees(&world), has_yard(&world), muddy(&world)), (false, true, 64));
        world.edit_terrain(|terrain| {
            terrain.remove_part(door).and(terrain.remove_part(yard)).unwrap();
            terrain.remove_cost(mud).and(terrain.remove_link(link)).unwrap();
        });
        assert_eq!((sees(&world), has_yard(&world), muddy(&world)), (true, false, 0));
    }
}

/// Agents do not move threats, so a scene that was never saved has the same danger.
#[test]
fn every_threat_is_dangerous_where_and_when_it_was() {
    for fixture in FIXTURES {
        let (mut scene, mut world) = open(fixture);
        let [fresh, restored] = [&mut scene.world, &mut world].map(|world| {
            world.set_budget(sidestep::Budget::UNLIMITED);
            world.update(DT).unwrap();
            let view = world.danger(Subject::new(0.3)).unwrap();
            let places = (0..88 * 76u16).map(|it| at(f32::from(it % 88), f32::from(it / 88)) + 0.2);
            let places = places.map(|place| place.with_y(0.0));
            let threat_and_time = |place| {
                let worst = view.danger_during(place, 0.0, 30.0).unwrap()?;
                Some((worst.threat, view.seconds_until_unsafe(place).unwrap()?))
            };
            places.map(threat_and_time).collect::<Vec<_>>()
        });
        let vehicles = [scene.threat("truck"), scene.threat("tram")];
        let mut threats = BTreeSet::new();
        for (fresh, restored) in fresh.into_iter().zip(restored) {
            threats.extend(fresh.map(|(threat, _)| threat));
            let agree = match (fresh, restored) {
                (Some(a), Some(b)) => a.0 == b.0 && (a.1 - b.1).abs() < 0.05,
                // A vehicle's forecast reaches further if it is made later.
                (None, Some((threat, time))) => vehicles.contains(&threat) && time > 3.0,
                (fresh, None) => fresh.is_none(),
            };
            assert!(agree, "{fixture:?}: {fresh:?} became {restored:?}");
        }
        assert_eq!(threats.len(), 16, "{fixture:?}");
    }
}

#[test]
fn every_agent_knows_what_it_knew() {
    for fixture in FIXTURES {
        let (mut scene, world) = open(fixture);
        take_over(&mut scene, world);
        scene.play_to(90).unwrap();
        for (agent, threat, reason) in [
            ("unafraid", "friendly", Reason::Ignored),
            ("unafraid", "harmless", Reason::Ignored),
            ("decliner", "declined", Reason::Declined),
            ("warned", "told", Reason::Avoiding),
            ("unwarned", "told", Reason::NotNoticed),
            ("reckless", "circle", Reason::SwitchedOff),
            ("trapped", "grenade", Reason::Trapped),
        ] {
            let found = scene.world.explain(scene.agent(agent), scene.threat(threat));
            let found =
                if found.reason == Reason::Avoided { Reason::Avoiding } else { found.reason };
            assert_eq!(found, reason, "{fixture:?} {agent}");
        }
        let noticed = scene.world.explain(scene.agent("warned"), scene.threat("told")).noticed_at;
        assert_eq!(noticed, Some(0.0));
    }
}

#[test]
fn every_order_is_carried_out() {
    for fixture in FIXTURES {
        let (mut scene, world) = open(fixture);
        take_over(&mut scene, world);
        let advice = |scene: &Scene, name| scene.world.advice(scene.agent(name)).copied();
        let place = |scene: &Scene, name| -> Vec3 {
            scene.bodies.iter().find(|body| body.name == name).unwrap().position
        };
        let mut events = Vec::new();
        let mut vaulted = false;
        for frame in fixture.1 + 1..=720 {
            scene.play_to(frame).unwrap();
            events.extend(scene.world.events().iter().map(|event| (event.agent, event.kind)));
            vaulted |= advice(&scene, "traveler")
                .is_some_and(|it| it.action == Action::Link(scene.edits.1));
            assert!(advice(&scene, "limper").is_none_or(|it| it.velocity.length() < 1.001));
            assert!(frame >= 179 || advice(&scene, "busy").is_none());
            if frame == 90 {
                assert_eq!(advice(&scene, "follower").unwrap().path, Some(PathAnswer::Go));
                assert_eq!(advice(&scene, "hunter").unwrap().behavior, Behavior::InterceptPlayer);
            } else if frame == 240 {
                assert!(place(&scene, "dodger").distance(at(10.0, 30.0)) > 5.3, "{fixture:?}");
            }
        }
        assert!(vaulted, "{fixture:?}");
        let raised = |name, kind| events.contains(&(scene.agent(name), kind));
        for (name, goal) in [
            ("traveler", at(20.0, 22.0)),
            ("follower", at(40.0, 20.0)),
            ("crosser", at(7.0, 46.0)),
            ("busy", at(10.0, 70.0)),
            ("limper", at(9.0, 66.0)),
        ] {
            let arrived = raised(name, EventKind::Arrived);
            assert!(arrived && place(&scene, name).distance(goal) < 1.0, "{fixture:?} {name}");
        }
        assert!(raised("hunter", EventKind::PlayerReached(scene.player)), "{fixture:?}");
        // Only the custom behavior's saved data names this place.
        assert!(place(&scene, "restless").distance(at(60.0, 70.0)) < 1.0, "{fixture:?}");
        assert_dodge_ends_once(&events, scene.agent("warned"));
    }
}

/// A dodge that began before the save is not begun again, and still ends.
fn assert_dodge_ends_once(events: &[(AgentId, EventKind)], agent: AgentId) {
    let own = || events.iter().filter(|it| it.0 == agent).map(|it| it.1);
    assert_eq!(own().filter(|it| matches!(it, EventKind::DodgeEnded(_))).count(), 1);
    assert!(own().filter(|it| matches!(it, EventKind::DodgeBegun(_))).count() <= 1);
}

#[test]
fn an_agent_on_a_link_finishes_it() {
    for version in [1, 2, 3] {
        let (scene, mut world) = open((version, 50));
        world.update(DT).unwrap();
        let advice = world.advice(scene.agent("traveler")).unwrap();
        // Six meters in 0.8 s.
        assert_eq!(advice.action, Action::Link(scene.edits.1));
        assert!(advice.velocity.distance(at(0.0, 7.5)) < 0.5, "{}", advice.velocity);
    }
}

#[test]
fn old_projectiles_keep_their_physics_and_new_saves_their_lessons() {
    for (version, physics) in [
        (1, Physics::rapier(60.0, false)),
        (2, Physics::rapier(60.0, false)),
        (3, Physics::default()),
    ] {
        let (scene, world) = open((version, 50));
        let kind = world.learned_of(scene.threat("grenade")).unwrap().kind;
        assert_eq!(kind.projectile(Vec3::Y, Vec3::X).unwrap().physics, physics);
        assert!(world.learned().iter().any(|it| it.kind.is_vehicle()));
    }
}

#[test]
fn another_build_is_reported() {
    let (_, world) = open((1, 22));
    let report = world.restore_report().unwrap();
    assert!(!report.exact);
    assert_eq!(report.differences, ["it was saved by another build of Sidestep"]);
}
