//! Saved files reach a running world.

use std::fs;
use std::time::Duration;

use sidestep::World;
use sidestep::glam::Vec3;
use sidestep::predict::ThreatKind;
use sidestep::reload::{Report, Watcher};

use crate::{MIDDLE, folder, square};

/// Plays frames until there is something to report.
fn next(watcher: &mut Watcher, world: &mut World) -> Vec<Report> {
    let frames = (0..6000).map(|_| {
        std::thread::sleep(Duration::from_millis(10));
        watcher.apply(world)
    });
    frames.into_iter().find(|reports| !reports.is_empty()).expect("the save was never noticed")
}

#[test]
fn the_last_good_profile_stays_in_force_and_reloading_goes_on() {
    let child = r#"(extends: "parent.ron")"#;
    let root = folder(&[("parent.ron", "(body: (speed: 1))"), ("a.ron", child), ("b.ron", child)]);
    let mut world = square();
    let mut watcher = Watcher::new().unwrap();
    let profile = watcher.add_profile(&mut world, root.path().join("a.ron")).unwrap();
    watcher.add_profile(&mut world, root.path().join("b.ron")).unwrap();
    let agent = world.add_agent(profile, MIDDLE).unwrap();
    world.go_to(agent, Vec3::ONE.with_y(0.0)).unwrap();
    for (text, speed, good) in [
        ("(body: (spe", 1.0, false),
        ("(body: (speed: 2))", 2.0, true),
        ("", 2.0, false),
        ("(body: (speed: 3))", 3.0, true),
    ] {
        // As many editors save: a new file takes the old one's name.
        fs::write(root.path().join("new"), text).unwrap();
        fs::rename(root.path().join("new"), root.path().join("parent.ron")).unwrap();
        let reports = next(&mut watcher, &mut world);
        match &reports[..] {
            [Report::Reloaded(_), Report::Reloaded(_)] => assert!(good),
            [Report::Broken(error)] => assert!(!good && error.to_string().contains("parent.ron")),
            other => panic!("{other:?}"),
        }
        // Long enough for a broken file to be tried again, which must not be reported again.
        std::thread::sleep(Duration::from_millis(if good { 0 } else { 600 }));
        assert_eq!(watcher.apply(&mut world), []);
        world.update(0.1).unwrap();
        assert!((world.advice(agent).unwrap().velocity.length() - speed).abs() < 0.01, "{text}");
    }
}

#[test]
fn a_wider_blast_sets_a_standing_agent_running() {
    let kind = |radius| {
        format!(
            "(version: 1, projectile: (fuse: Timed(3), blast: (radius: {radius}, damage: 100)))"
        )
    };
    let root = folder(&[("frag.ron", &kind(1))]);
    let path = root.path().join("frag.ron");
    let mut world = square();
    let mut watcher = Watcher::new().unwrap();
    let profile = world.add_profile(sidestep::Profile::shipped("reference").unwrap());
    let agent = world.add_agent(profile, MIDDLE + 4.0 * Vec3::X).unwrap();
    let frag = watcher.kind(&path).unwrap().projectile(MIDDLE.with_y(0.1), Vec3::ZERO).unwrap();
    let frag = world.add_threat(frag).unwrap();
    watcher.follow(frag, &path).unwrap();
    let runs = |world: &mut World| {
        (0..5).for_each(|_| world.update(0.1).unwrap());
        world.advice(agent).is_some()
    };
    assert!(!runs(&mut world));
    fs::write(&path, kind(6)).unwrap();
    // A slow machine may see the file while it is still empty.
    while next(&mut watcher, &mut world) != [Report::Reloaded(path.clone())] {}
    assert!(runs(&mut world));
    assert_eq!(watcher.kind(&path), Ok(&ThreatKind::parse(&kind(6)).unwrap()));
}

#[test]
fn a_folder_that_is_replaced_whole_is_watched_anew() {
    let root = folder(&[]);
    let [live, old, new] = ["live", "old", "new"].map(|name| root.path().join(name));
    for (folder, speed) in [(&live, 1), (&new, 2)] {
        fs::create_dir(folder).unwrap();
        fs::write(folder.join("a.ron"), format!("(body: (speed: {speed}))")).unwrap();
    }
    let mut world = square();
    let mut watcher = Watcher::new().unwrap();
    let profile = watcher.add_profile(&mut world, live.join("a.ron")).unwrap();
    let agent = world.add_agent(profile, MIDDLE).unwrap();
    let mut wait_for = |speed| {
        while world.profile_of(agent).unwrap().body().speed != speed {
            next(&mut watcher, &mut world);
        }
    };
    fs::rename(&live, old).and_then(|()| fs::rename(new, &live)).unwrap();
    wait_for(2.0);
    fs::write(live.join("a.ron"), "(body: (speed: 3))").unwrap();
    wait_for(3.0);
}

#[test]
fn a_change_that_the_system_does_not_report_is_found_by_its_date() {
    let root = folder(&[]);
    let [live, old] = ["live", "old"].map(|name| root.path().join(name));
    let file = live.join("profiles/a.ron");
    let write = |speed| {
        fs::create_dir_all(live.join("profiles")).unwrap();
        fs::write(&file, format!("(body: (speed: {speed}))")).unwrap();
    };
    write(1);
    let mut world = square();
    let mut watcher = Watcher::new().unwrap();
    watcher.add_profile(&mut world, &file).unwrap();
    // The watch leaves with the folder above, and no event says so.
    fs::rename(&live, old).unwrap();
    write(2);
    let file_handle = fs::File::options().write(true).open(&file).unwrap();
    file_handle.set_modified(std::time::UNIX_EPOCH).unwrap();
    assert_eq!(next(&mut watcher, &mut world), [Report::Reloaded(file.clone())]);
}
