use sidestep::danger::Subject;
use sidestep::{Budget, Result, World};

use crate::fight::{Fight, at, settings, town, update};

/// The budgets: the usual one, and one that defers and suspends all the time.
fn hashes(vectors: bool, seed: u64, update: impl Fn(&mut World) -> Result<()>) -> [u32; 2] {
    [Budget::default(), Budget::new(500)].map(|budget| {
        let mut settings = settings(budget);
        settings.vectors = vectors;
        let world = &mut town(settings);
        Fight::begin(world, 300, seed).play(world, 200, &update)
    })
}

#[test]
fn the_vector_and_scalar_paths_give_the_same_hash() {
    let vector = hashes(true, 1, update);
    assert_eq!(vector, hashes(false, 1, update));
    assert_ne!(vector[0], vector[1], "the hash shows what the agents do");
}

#[cfg(feature = "parallel")]
#[test]
fn one_two_and_five_threads_give_the_same_hash() {
    let alone = hashes(true, 2, update);
    for threads in [2, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let shared = |world: &mut World| pool.install(|| world.update_parallel(crate::fight::DT));
        assert_eq!(hashes(true, 2, shared), alone, "{threads} threads");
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
