use allocation_counter::measure;
use sidestep::{Budget, Profile, Snapshot};

use crate::fight::{DT, Fight, at, grenade, settings, town, update};

#[test]
fn a_world_that_rolls_back_or_forward_goes_on_bit_for_bit() {
    for budget in [Budget::default(), Budget::new(700)] {
        let world = &mut town(settings(budget));
        let mut fight = Fight::begin(world, 100, 6).with_barrier(world);
        fight.gates = true;
        let [earlier, later] = &mut [Snapshot::default(), Snapshot::default()];
        let mut baking = 0;
        for frames in [0, 31, 21, 47, 14] {
            fight.play(world, frames, update);
            baking += u32::from(world.terrain().is_baking());
            world.snapshot(earlier);
            let (mut copy, save) = (fight.clone(), world.save().unwrap());
            let hash = fight.play(world, 40, update);
            world.snapshot(later);
            let end = world.save().unwrap();

            world.roll_back(earlier).unwrap();
            assert!(world.save().unwrap() == save);
            assert_eq!(copy.play(world, 40, update), hash, "{budget:?} {frames}");
            world.roll_back(earlier).and_then(|()| world.roll_back(later)).unwrap();
            assert!(world.save().unwrap() == end);
        }
        assert!(
            baking > 0 || budget == Budget::default(),
            "no snapshot held a door that was being baked"
        );
    }
}

#[test]
fn a_warm_snapshot_and_a_rollback_allocate_nothing() {
    let world = &mut town(settings(Budget::default()));
    let mut snapshot = Snapshot::default();
    let mut fight = Fight::begin(world, 64, 3);
    let mut both = |world: &mut sidestep::World| {
        world.snapshot(&mut snapshot);
        world.update(DT).unwrap();
        world.roll_back(&snapshot).unwrap();
    };
    fight.play(world, 200, update);
    both(world);
    assert_eq!(measure(|| both(world)).count_total, 0);
}

#[test]
fn what_came_after_a_snapshot_is_gone_and_a_new_profile_stays() {
    let world = &mut town(settings(Budget::default()));
    let threat = world.add_threat(grenade(at(5.0, 37.0), 3.0)).unwrap();
    world.update(DT).unwrap();
    let mut snapshot = Snapshot::default();
    world.snapshot(&mut snapshot);
    let wary =
        world.add_profile(Profile::parse("(dodge: (margin: 3), senses: (reaction: 0))").unwrap());
    world.add_agent(wary, at(1.0, 1.0)).and_then(|_| world.remove(threat)).unwrap();
    world.roll_back(&snapshot).unwrap();
    assert_eq!((world.agents().count(), world.threats().next()), (0, Some(threat)));
    // Only its wide margin reaches this far.
    let agent = world.add_agent(wary, at(11.8, 37.0)).unwrap();
    world.update(DT).unwrap();
    assert_eq!(world.advice(agent).unwrap().threat, Some(threat));
}

#[test]
fn an_empty_snapshot_and_that_of_another_world_are_refused() {
    let [world, other] = &mut [(); 2].map(|()| town(settings(Budget::default())));
    let mut snapshot = Snapshot::default();
    assert!(world.roll_back(&snapshot).unwrap_err().to_string().contains("is empty"));
    other.snapshot(&mut snapshot);
    assert!(world.roll_back(&snapshot).unwrap_err().to_string().contains("another world"));
}
