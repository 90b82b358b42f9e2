use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use sidestep::behavior::{Context, CustomBehavior, Proposal};
use sidestep::glam::vec3;
use sidestep::level::Level;
use sidestep::nav::Link;
use sidestep::parry3d::bounding_volume::Aabb;
use sidestep::{Budget, Profile, World};

use crate::fight::{DT, Fight, at, grenade, settings, town, update};

const TIGHT: Budget = Budget::new(700);

/// A world as a game has it after loading the level.
fn loaded(budget: Budget) -> World {
    let mut world = town(settings(budget));
    world.add_profile(Profile::shipped("soldier").unwrap());
    world
}

#[test]
fn a_restored_world_goes_on_bit_for_bit() {
    for (budget, gates) in [(Budget::default(), false), (TIGHT, false), (TIGHT, true)] {
        let world = &mut town(settings(budget));
        let mut fight = Fight::begin(world, 150, 6).with_barrier(world);
        let mut suspended = 0;
        fight.gates = gates;
        for frames in [0, 50, 37, 41, 29] {
            fight.play(world, frames, update);
            // A suspended search is the hardest state to keep, so the save waits for one.
            for _ in 0..if budget == TIGHT && frames > 0 { 120 } else { 0 } {
                if world.stats().suspended_searches == 0 {
                    fight.play(world, 1, update);
                }
            }
            suspended += world.stats().suspended_searches;
            let mut copy = fight.clone();
            let other = &mut loaded(budget);
            other.restore(&world.save().unwrap()).unwrap();
            assert!(other.save().unwrap() == world.save().unwrap());
            let hash = fight.play(world, 45, update);
            assert_eq!(copy.play(other, 45, update), hash, "{budget:?} {gates} {frames}");
        }
        assert!(budget != TIGHT || suspended > 0, "no save held a search");
    }
}

#[test]
fn a_world_restored_on_every_frame_plays_as_one_that_is_left_alone() {
    let [world, other] = &mut [(); 2].map(|()| town(settings(Budget::default())));
    let [mut fight, mut copy] =
        [&mut *world, &mut *other].map(|it| Fight::begin(it, 80, 11).with_barrier(it));
    fight.gates = true;
    copy.gates = true;
    let afresh = |world: &mut World| world.restore(&world.save()?).and_then(|()| update(world));
    for second in 0..5 {
        assert_eq!(copy.play(other, 60, afresh), fight.play(world, 60, update), "{second}");
    }
}

#[test]
fn a_world_goes_back_to_its_own_save_with_doors_links_costs_and_origin() {
    let world = &mut loaded(Budget::default());
    let wall = |x: f32| Level::from_boxes([(at(x, 0.0), vec3(x + 0.3, 3.0, 9.0))]).unwrap();
    let (door, link, mud) = world.edit_terrain(|terrain| {
        let link = terrain.add_link(Link::one_way(at(3.0, 5.0), at(7.0, 5.0), 1.0)).unwrap();
        let mud = terrain.add_cost(Aabb::new(vec3(20.0, -1.0, 0.0), vec3(24.0, 1.0, 4.0)), 3.0);
        (terrain.add_obstacle(wall(5.0)).unwrap(), link, mud.unwrap())
    });
    let save = world.save().unwrap();
    world.edit_terrain(|terrain| {
        terrain.remove_part(door).and(terrain.remove_cost(mud)).unwrap();
        terrain.remove_link(link).unwrap();
        terrain.add_obstacle(wall(9.0)).unwrap();
        terrain.shift_origin(at(100.0, 0.0)).unwrap();
    });
    world.restore(&save).unwrap();
    let sees = |world: &World, x: f32| {
        world.terrain().collision().sight(vec3(x - 1.0, 1.0, 5.0), vec3(x + 1.0, 1.0, 5.0))
    };
    assert!(!sees(world, 5.0) && sees(world, 9.0));
    assert_eq!(world.terrain().link(link).unwrap().start, at(3.0, 5.0));
    assert_eq!(world.terrain().grid().cells().filter(|cell| cell.cost == 3.0).count(), 64);
    world.edit_terrain(|terrain| terrain.remove_part(door).and(terrain.remove_cost(mud))).unwrap();
    assert!(sees(world, 5.0));
}

#[test]
fn a_streamed_world_goes_on_bit_for_bit_whatever_order_its_parts_came_in() {
    let [mut first, mut second] = [(); 2].map(|()| loaded(Budget::default()));
    let yard = |x: f32| {
        let post = |z: f32| (at(x + 9.0, z), vec3(x + 11.0, 3.0, z + 2.0));
        Level::from_boxes([(vec3(x, -1.0, 0.0), at(x + 32.0, 80.0)), post(15.0), post(47.0)])
            .unwrap()
    };
    first.edit_terrain(|terrain| {
        let parts = [144.0, 176.0, 112.0, 80.0]
            .map(|x| terrain.add_part(terrain.baker().bake(yard(x)).unwrap()));
        terrain.remove_part(*parts[1].as_ref().unwrap()).unwrap();
    });
    let mut fight = Fight::begin(&mut first, 60, 9);
    second.add_profile(Profile::shipped("soldier").unwrap());
    second.restore(&first.save().unwrap()).unwrap();
    assert!(second.save().unwrap() == first.save().unwrap());
    let play = |fight: &mut Fight, world: &mut World| {
        for (index, body) in (0u8..).zip(&fight.bodies) {
            world.go_to(body.id, at(170.0, 10.0 + f32::from(index))).unwrap();
        }
        fight.play(world, 60, update)
    };
    assert_eq!(play(&mut fight.clone(), &mut second), play(&mut fight, &mut first));
}

/// Sends an agent a meter further each time that it is asked.
#[derive(Default)]
struct Onward(AtomicU8);

impl CustomBehavior for Onward {
    fn propose(&self, _: &Context) -> Option<Proposal> {
        Some(Proposal::go_to(at(2.0 + f32::from(self.0.fetch_add(1, Relaxed)), 5.0)))
    }

    fn save(&self) -> Vec<u8> {
        vec![self.0.load(Relaxed)]
    }

    fn restore(&mut self, data: &[u8]) -> Result<(), String> {
        let &[count] = data else { return Err("it takes one byte".to_owned()) };
        self.0.store(count, Relaxed);
        Ok(())
    }
}

#[test]
fn a_custom_behavior_gets_its_data_back() {
    let [mut first, mut second] = [(); 2].map(|()| {
        let mut world = town(settings(Budget::default()));
        world.add_behavior("onward", Onward::default()).unwrap();
        (
            world.add_profile(
                Profile::parse(r#"(custom: {"onward": (choice: (priority: 1))})"#).unwrap(),
            ),
            world,
        )
    });
    let agent = first.1.add_agent(first.0, at(1.0, 5.0)).unwrap();
    let goal = |world: &mut World| {
        (0..120).for_each(|_| world.update(DT).unwrap());
        world.advice(agent).unwrap().destination
    };
    let before = goal(&mut first.1);
    second.1.restore(&first.1.save().unwrap()).unwrap();
    let after = goal(&mut first.1);
    assert!(after.x > before.x + 2.0);
    assert_eq!(goal(&mut second.1), after);

    let mut lacking = town(settings(Budget::default()));
    lacking.add_profile(first.1.profile_of(agent).unwrap().clone());
    let error = lacking.restore(&first.1.save().unwrap()).unwrap_err().to_string();
    assert!(error.contains(r#"needs "onward""#), "{error}");
    lacking.add_behavior("onward", |_: &Context| None).unwrap();
    let error = second.1.restore(&lacking.save().unwrap()).unwrap_err().to_string();
    assert!(error.contains("it takes one byte"), "{error}");
}

#[test]
fn a_bad_save_is_named_and_changes_nothing() {
    let world = &mut town(settings(Budget::default()));
    Fight::begin(world, 20, 7).play(world, 60, update);
    let save = world.save().unwrap();
    let changed = |index: usize| {
        let mut bytes = save.clone();
        bytes[index] ^= 1;
        bytes
    };
    for (bytes, cause) in [
        (Vec::new(), "not a Sidestep save"),
        (changed(14), "has version 261"),
        (changed(save.len() / 2), "damaged"),
        (save[..save.len() - 1].to_vec(), "cut short"),
    ] {
        let error = world.restore(&bytes).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert!(world.save().unwrap() == save);
    }
    let error = town(settings(Budget::default())).restore(&save).unwrap_err().to_string();
    assert!(error.contains("add profiles first"), "{error}");
}

#[test]
fn advice_and_events_are_small_on_the_wire_and_come_back_whole() {
    let world = &mut town(settings(Budget::default()));
    let mut sent = [0; 2];
    let mut fight = Fight::begin(world, 100, 10);
    for _ in 0..30 {
        fight.play(world, 5, update);
        for advice in fight.bodies.iter().filter_map(|body| world.advice(body.id)) {
            let bytes = postcard::to_allocvec(advice).unwrap();
            assert!(bytes.len() <= 60 && postcard::from_bytes(&bytes) == Ok(*advice));
            sent[0] += 1;
        }
        for event in world.events() {
            let bytes = postcard::to_allocvec(event).unwrap();
            assert!(bytes.len() <= 5 && postcard::from_bytes(&bytes) == Ok(*event));
            sent[1] += 1;
        }
    }
    assert!(sent.iter().all(|&count| count > 20), "{sent:?}");
}

/// Later versions must open this file too.
#[test]
fn a_save_of_version_1_opens() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/frame/version_1.save");
    let world = &mut loaded(Budget::default());
    world.restore(&std::fs::read(path).unwrap()).unwrap();
    assert!((world.time() - 130.0 / 60.0).abs() < 1e-4);
    world.update(DT).unwrap();
    let mut advice = world.agents().take(5).filter_map(|agent| world.advice(agent));
    assert!(advice.any(|it| it.velocity.length() > 3.0), "the travelers walk on");
}

#[test]
fn a_restored_world_lists_what_it_holds_and_takes_the_old_ids() {
    let world = &mut town(settings(TIGHT));
    let profile = world.add_profile(Profile::shipped("soldier").unwrap());
    let agent = world.add_agent(profile, at(3.0, 3.0)).unwrap();
    let player = world.add_player(at(5.0, 3.0)).unwrap();
    let [gone, threat] = [(); 2].map(|()| world.add_threat(grenade(at(4.0, 4.0), 2.0)).unwrap());
    world.remove(gone).unwrap();
    let other = &mut loaded(TIGHT);
    other.restore(&world.save().unwrap()).unwrap();
    assert!(
        other.agents().eq([agent]) && other.players().eq([player]) && other.threats().eq([threat])
    );
    assert_eq!(other.set_profile(agent, profile), Ok(()));
}
