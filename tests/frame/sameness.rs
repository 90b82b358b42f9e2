use sidestep::Budget;
use sidestep::danger::Subject;

use crate::fight::{Fight, at, settings, town, update};

/// The budgets: the usual one, and one that defers and suspends all the time.
#[cfg(feature = "parallel")]
fn hashes(seed: u64, update: impl Fn(&mut sidestep::World) -> sidestep::Result<()>) -> [u32; 2] {
    [Budget::default(), Budget::new(500)].map(|budget| {
        let world = &mut town(settings(budget));
        Fight::begin(world, 300, seed).with_barrier(world).play(world, 200, &update)
    })
}

#[cfg(feature = "parallel")]
#[test]
fn one_two_and_five_threads_give_the_same_hash() {
    let alone = hashes(2, update);
    assert_ne!(alone[0], alone[1], "the hash shows what the agents do");
    for threads in [2, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let shared =
            |world: &mut sidestep::World| pool.install(|| world.update_parallel(crate::fight::DT));
        assert_eq!(hashes(2, shared), alone, "{threads} threads");
    }
}

#[test]
fn queries_run_from_many_threads() {
    let world = &mut town(settings(Budget::default()));
    Fight::begin(world, 20, 3).play(world, 90, update);
    let world = &*world;
    let ask = || {
        let view = world.danger(Subject::new(0.3)).unwrap();
        let places = (0..1600u16).map(|it| at(f32::from(it % 40), f32::from(it / 40)) * 2.0);
        places.map(|place| view.seconds_until_unsafe(place).unwrap()).collect::<Vec<_>>()
    };
    let expected = ask();
    assert!(expected.iter().any(Option::is_some));
    std::thread::scope(|scope| {
        for thread in [(); 4].map(|()| scope.spawn(ask)) {
            assert_eq!(thread.join().unwrap(), expected);
        }
    });
}
