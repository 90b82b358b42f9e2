use sidestep::glam::{Vec3, vec3};
use sidestep::level::Level;
use sidestep::nav::{Link, Terrain};
use sidestep::{Budget, World};

use crate::fight::{DT, at, settings, town};

/// Four of them shut in the ground around (5, 5).
fn fence() -> Level {
    let sides =
        [(3.0, 3.0, 7.0, 3.2), (3.0, 6.8, 7.0, 7.0), (3.0, 3.0, 3.2, 7.0), (6.8, 3.0, 7.0, 7.0)];
    Level::from_boxes(sides.map(|(x, z, far_x, far_z)| (at(x, z), vec3(far_x, 3.0, far_z))))
        .unwrap()
}

fn running(budget: Budget) -> World {
    let mut world = town(settings(budget));
    world.update(DT).unwrap();
    assert!(leads_in(world.terrain()));
    world
}

fn leads_in(terrain: &Terrain) -> bool {
    terrain.reachable(at(1.0, 1.0), at(5.0, 5.0), 0.3).unwrap()
}

#[test]
fn a_door_stops_sight_at_once_and_walking_when_the_budget_has_baked_it() {
    let [world, unlimited] = &mut [Budget::new(2000), Budget::UNLIMITED].map(running);
    let id = world.edit_terrain(|terrain| terrain.add_obstacle(fence())).unwrap();
    unlimited.edit_terrain(|terrain| terrain.add_obstacle(fence())).unwrap();
    assert!(!world.terrain().collision().sight(at(1.0, 5.0) + Vec3::Y, at(5.0, 5.0) + Vec3::Y));
    assert!(leads_in(world.terrain()) && !leads_in(unlimited.terrain()));
    assert!(world.terrain().to_bytes().unwrap() == unlimited.terrain().to_bytes().unwrap());
    let bake = |world: &mut World| {
        let mut updates = 0;
        while world.terrain().is_baking() {
            world.update(DT).unwrap();
            updates += 1;
            assert!(world.stats().bake_work <= 4000 && updates < 120, "{:?}", world.stats());
        }
        assert!(updates > 2);
    };
    bake(world);
    assert!(!leads_in(world.terrain()));
    assert!(world.terrain().to_bytes().unwrap() == unlimited.terrain().to_bytes().unwrap());
    world.edit_terrain(|terrain| terrain.remove_part(id)).unwrap();
    bake(world);
    assert!(leads_in(world.terrain()));
}

#[test]
fn another_kind_of_edit_finishes_the_baking_first() {
    let world = &mut running(Budget::new(2000));
    world.edit_terrain(|terrain| terrain.add_obstacle(fence())).unwrap();
    world.update(DT).unwrap();
    let ladder = Link::one_way(at(5.0, 5.0), at(1.0, 5.0), 1.0);
    world.edit_terrain(|terrain| terrain.add_link(ladder)).unwrap();
    let terrain = world.terrain();
    assert!(!terrain.is_baking() && !leads_in(terrain));
    assert!(terrain.reachable(at(5.0, 5.0), at(1.0, 1.0), 0.3).unwrap());
}

#[test]
fn a_save_in_the_midst_of_baking_ends_it_in_the_same_update() {
    let world = &mut running(Budget::new(1000));
    let first = world.edit_terrain(|terrain| terrain.add_obstacle(fence())).unwrap();
    world.update(DT).and_then(|()| world.update(DT)).unwrap();
    world.edit_terrain(|terrain| terrain.remove_part(first)).unwrap();
    let other = &mut town(settings(Budget::new(1000)));
    other.restore(&world.save().unwrap()).unwrap();
    let [original, restored] = [world, other].map(|world| {
        let open = (0..200).map(|_| world.update(DT).map(|()| leads_in(world.terrain())).unwrap());
        open.collect::<Vec<_>>()
    });
    assert!(original == restored && original.contains(&false) && original[199]);
}
