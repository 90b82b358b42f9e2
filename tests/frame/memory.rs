use allocation_counter::measure;
use sidestep::{Budget, Profile};

use crate::fight::{DT, Fight, at, grenade, settings, town, update};

#[test]
fn a_warm_update_allocates_nothing() {
    let mut plans = 0;
    let mut searches = 0;
    let mut stamps = 0;
    for (seed, budget) in (0..6).zip([Budget::default(), Budget::new(3500)].into_iter().cycle()) {
        let world = &mut town(settings(budget));
        let mut fight = Fight::begin(world, 120, seed).with_barrier(world);
        fight.play(world, 900, update);

        fight.play(world, 600, |world| {
            let allocations = measure(|| world.update(DT).unwrap()).count_total;
            assert_eq!(allocations, 0, "seed {seed} at {:.2} s: {:?}", world.time(), world.stats());
            let stats = world.stats();
            plans += stats.plans;
            searches += stats.searches;
            stamps += stats.stamps;
            Ok(())
        });
    }
    assert!(plans > 1800 && searches > 120 && stamps > 480, "{plans} {searches} {stamps}");
}

#[test]
fn memory_stays_flat_while_100_000_threats_come_and_go() {
    let world = &mut town(settings(Budget::UNLIMITED));
    let profile = world.add_profile(Profile::shipped("soldier").unwrap());
    world.add_agent(profile, at(5.0, 5.0)).unwrap();
    let mut churn = |threats: u32| {
        let growth = measure(|| {
            for index in 0..threats / 2 {
                let [first, second] = [index * 7 % 80, index * 13 % 80].map(|x| {
                    let mut small = grenade(at(x as f32, (index % 5 * 16 + 5) as f32), 0.3);
                    small.blast.radius = 0.5;
                    world.add_threat(small).unwrap()
                });
                world.update(0.25).unwrap();
                // The game removes one, and the other goes by itself.
                assert_ne!(first, second);
                world.remove(first).unwrap();
            }
        });
        growth.bytes_current
    };
    let warming = churn(2000);
    let growth = churn(100_000);
    assert!(growth.abs() < warming / 20, "{growth} bytes more, after {warming}");
}
