//! Saves that are restored into a world that differs from the one that wrote them.

use sidestep::glam::{Vec3, vec3};
use sidestep::level::{Level, TileMap};
use sidestep::{AgentId, EventKind, Motion, Profile, Settings, World};

use crate::scene::{DT, at};

/// A walled yard of 40 by 40 m with rows of posts, and whatever else `is_wall` names.
fn yard(is_wall: impl Fn(usize, usize) -> bool, profiles: &[Profile]) -> World {
    let is_post = |x: usize, z: usize| x % 8 == 4 && z % 8 == 7;
    level(|x, z| is_post(x, z) || is_wall(x, z), profiles)
}

fn level(is_wall: impl Fn(usize, usize) -> bool, profiles: &[Profile]) -> World {
    let tile = |x, z| if is_wall(x, z) { '#' } else { '.' };
    let rows: Vec<String> = (0..40).map(|z| (0..40).map(|x| tile(x, z)).collect()).collect();
    let level = Level::from_tiles(TileMap::from_rows(1.0, &rows).unwrap()).unwrap();
    let mut world = World::new(level, Settings::default()).unwrap();
    for profile in profiles {
        world.add_profile(profile.clone());
    }
    world
}

fn shipped<const N: usize>(names: [&str; N]) -> [Profile; N] {
    names.map(|name| Profile::shipped(name).unwrap())
}

/// A save of the yard with one agent of each profile. The first is on its way across.
fn saved(profiles: &[Profile]) -> (Vec<u8>, Vec<AgentId>) {
    let mut world = yard(|_, _| false, &[]);
    let mut agents = Vec::new();
    for profile in profiles {
        let profile = world.add_profile(profile.clone());
        agents.push(world.add_agent(profile, at(5.0, 19.0)).unwrap());
    }
    world.go_to(agents[0], at(35.0, 19.0)).unwrap();
    world.update(DT).unwrap();
    assert_eq!(world.waypoints(agents[0]).count(), 1, "its route is straight");
    (world.save().unwrap(), agents)
}

fn differences(world: &World) -> String {
    world.restore_report().unwrap().differences.join("; ")
}

#[test]
fn the_same_world_goes_on_exactly() {
    let profiles = shipped(["soldier"]);
    let mut world = yard(|_, _| false, &profiles);
    assert_eq!(world.restore_report(), None);
    world.restore(&saved(&profiles).0).unwrap();
    assert!(world.restore_report().unwrap().exact && differences(&world).is_empty());
}

#[test]
fn an_agent_goes_round_a_wall_that_a_patch_has_added() {
    let profiles = shipped(["soldier"]);
    let (save, agents) = saved(&profiles);
    let mut world = yard(|x, z| x == 20 && (12..27).contains(&z), &profiles);
    world.restore(&save).unwrap();
    assert!(!world.restore_report().unwrap().exact);
    assert!(differences(&world).contains("the level has changed"));
    let mut feet = at(5.0, 19.0);
    let arrived = (0..900).any(|_| {
        world.observe(agents[0], Motion::at(feet)).unwrap();
        world.update(DT).unwrap();
        feet += world.advice(agents[0]).map_or(Vec3::ZERO, |advice| advice.velocity) * DT;
        assert!(!(20.0..21.0).contains(&feet.x) || !(12.0..27.0).contains(&feet.z), "{feet}");
        world.events().iter().any(|event| event.kind == EventKind::Arrived)
    });
    assert!(arrived && feet.distance(at(35.0, 19.0)) < 1.0, "{feet}");
}

#[test]
fn an_agent_that_a_patch_has_walled_in_is_reported() {
    let profiles = shipped(["soldier"]);
    let mut world = yard(|x, z| (3..8).contains(&x) && (17..22).contains(&z), &profiles);
    world.restore(&saved(&profiles).0).unwrap();
    assert!(differences(&world).contains("agent 0v0 has no floor"), "{}", differences(&world));
}

#[test]
fn another_level_is_refused_unless_the_game_insists() {
    let profiles = shipped(["soldier"]);
    let (save, agents) = saved(&profiles);
    let maze = |x: usize, z: usize| x % 5 == 2 && z % 9 != 3;
    let diagonals = |x: usize, z: usize| (x + z).is_multiple_of(7) && !x.is_multiple_of(4);
    for is_wall in [maze, diagonals] {
        let mut world = level(is_wall, &profiles);
        let before = world.save().unwrap();
        let error = world.restore(&save).unwrap_err().to_string();
        assert!(error.contains("is of another level"), "{error}");
        assert!(world.save().unwrap() == before);
        world.restore_on_any_level(&save).unwrap();
        assert!(world.agents().eq(agents.iter().copied()));
    }
}

#[test]
fn profiles_are_matched_whatever_their_order() {
    let parsed = [2, 3].map(|speed| Profile::parse(&format!("(body: (speed: {speed}))")).unwrap());
    let mut profiles = [shipped(["soldier", "civilian"]), parsed].concat();
    let (save, agents) = saved(&profiles);
    let expected = profiles.clone();
    profiles.reverse();
    profiles.insert(1, Profile::shipped("veteran").unwrap());
    let mut world = yard(|_, _| false, &profiles);
    world.restore(&save).unwrap();
    assert!(agents.iter().map(|&agent| world.profile_of(agent).unwrap()).eq(&expected));
    assert_eq!(differences(&world), "");
}

#[test]
fn a_retuned_profile_is_found_by_its_name_and_reported() {
    let guard =
        |speed| Profile::parse(&format!("(body: (speed: {speed}))")).unwrap().named("guard");
    let (save, agents) = saved(&[guard(2)]);
    let mut world = yard(|_, _| false, &[Profile::shipped("soldier").unwrap(), guard(3)]);
    world.restore(&save).unwrap();
    assert_eq!(world.profile_of(agents[0]).unwrap().body().speed, 3.0);
    assert_eq!(differences(&world), r#"the profile "guard" has other settings"#);
}

#[test]
fn a_profile_that_is_surely_one_is_not_taken_for_another() {
    let unnamed = |speed: f32| Profile::parse(&format!("(body: (speed: {speed}))")).unwrap();
    let guard = |speed| unnamed(speed).named("guard");
    for (before, after, speeds) in [
        (vec![guard(2.0), guard(6.0)], vec![guard(6.0), guard(2.1)], Some(vec![2.1, 6.0])),
        (vec![unnamed(2.0), unnamed(6.0)], vec![unnamed(6.0), unnamed(2.1)], Some(vec![2.1, 6.0])),
        (vec![unnamed(2.0)], vec![guard(2.0), unnamed(6.0)], Some(vec![2.0])),
        (vec![guard(2.0), guard(2.0)], vec![guard(2.0)], Some(vec![2.0, 2.0])),
        (vec![guard(2.0), guard(6.0)], vec![guard(6.0)], None),
    ] {
        let (save, agents) = saved(&before);
        let mut world = yard(|_, _| false, &after);
        let restored = world.restore(&save).ok();
        let speed = |&agent| world.profile_of(agent).unwrap().body().speed;
        assert_eq!(restored.map(|()| agents.iter().map(speed).collect()), speeds);
    }
}

#[test]
fn a_streamed_part_keeps_the_wall_that_a_patch_gave_it() {
    let floor = (vec3(40.0, -1.0, 0.0), at(80.0, 40.0));
    let wall = (at(60.0, 15.0), vec3(61.0, 3.0, 25.0));
    let add = |world: &mut World, boxes: &[_]| {
        let level = Level::from_boxes(boxes.to_vec()).unwrap();
        world.edit_terrain(|it| it.add_part(it.baker().bake(level)?)).unwrap()
    };
    let has_wall = |world: &World| {
        !world.terrain().collision().sight(vec3(55.0, 1.0, 20.0), vec3(65.0, 1.0, 20.0))
    };
    let [mut old, mut patched] = [(); 2].map(|()| yard(|_, _| false, &[]));
    let part = add(&mut old, &[floor]);
    let save = old.save().unwrap();
    add(&mut patched, &[floor, wall]);
    for _ in 0..2 {
        patched.restore(&save).unwrap();
        assert!(has_wall(&patched) && differences(&patched).contains("the level has changed"));
        patched.edit_terrain(|terrain| terrain.remove_part(part)).unwrap();
    }

    // A part that the game swaps as it plays is no patch.
    old.edit_terrain(|terrain| terrain.remove_part(part)).unwrap();
    add(&mut old, &[floor, wall]);
    old.restore(&save).unwrap();
    assert!(!has_wall(&old) && old.restore_report().unwrap().exact);
}

#[test]
fn a_link_that_came_with_a_patch_is_reported_when_it_is_removed() {
    let profiles = shipped(["soldier"]);
    let mut world = yard(|x, z| x == 20 && z == 20, &profiles);
    let link = sidestep::nav::Link::one_way(at(19.0, 20.5), at(22.0, 20.5), 1.0);
    world.edit_terrain(|terrain| terrain.add_link(link)).unwrap();
    world.restore(&saved(&profiles).0).unwrap();
    assert!(differences(&world).contains("is not in the save"), "{}", differences(&world));
}

#[test]
fn a_missing_profile_is_named() {
    let (save, _) = saved(&shipped(["soldier", "civilian"]));
    let mut world = yard(|_, _| false, &shipped(["soldier", "veteran"]));
    let error = world.restore(&save).unwrap_err().to_string();
    assert!(error.contains(r#"needs the profile "civilian""#), "{error}");
}

#[test]
fn the_id_of_a_third_world_is_refused_after_a_restore() {
    let profiles = shipped(["soldier"]);
    let (save, agents) = saved(&profiles);
    let mut third = yard(|_, _| false, &[]);
    let profile = third.add_profile(profiles[0].clone());
    let stranger = third.add_agent(profile, at(2.0, 2.0)).unwrap();
    assert_eq!(stranger.to_bits(), agents[0].to_bits());

    let mut world = yard(|_, _| false, &profiles);
    world.restore(&save).unwrap();
    assert!(
        world.remove(stranger).is_err() && world.observe(stranger, Motion::at(Vec3::ZERO)).is_err()
    );
    assert!(world.set_profile(agents[0], profile).is_err());
    assert_eq!(world.remove(agents[0]), Ok(()));
}
