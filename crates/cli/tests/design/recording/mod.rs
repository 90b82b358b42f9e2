//! A game's recording, from the recorder to the page.

mod damage;
mod game;
mod loads;
mod terrain;

use std::path::Path;

use serde_json::Value;
use sidestep::glam::Vec3;
use sidestep::predict::Projectile;
use sidestep::record::{Recorder, Recording};
use sidestep::{Motion, Profile};

use crate::{MIDDLE, folder, sidestep, square};

/// A game in which a slow agent stands by a grenade, and the origin moves meanwhile.
fn play(path: &Path, max_bytes: usize, frames: usize) -> sidestep::Result<()> {
    let mut world = square();
    let mut recorder = Recorder::create(path, max_bytes)?;
    let profile = world.add_profile(Profile::parse("(senses: (reaction: 2))")?);
    let agent = world.add_agent(profile, MIDDLE + Vec3::X)?;
    world.observe(agent, Motion::at(MIDDLE + Vec3::X))?;
    let frag = world.add_threat(Projectile::grenade(MIDDLE.with_y(0.1), Vec3::ZERO, 1.0, 3.0))?;
    recorder.name(agent, "sleeper");
    recorder.name(frag, "frag");
    for frame in 0..frames {
        if frame == 20 {
            world.edit_terrain(|terrain| terrain.shift_origin(Vec3::X * 64.0))?;
        }
        world.update(1.0 / 60.0)?;
        if frame == 60 {
            recorder.hurt(&world, agent, frag, 70.0)?;
        }
        recorder.record(&world)?;
    }
    Ok(())
}

#[test]
fn the_page_says_why_an_agent_did_not_dodge() {
    let root = folder(&[]);
    play(&root.path().join("fight.sidestep"), 1 << 20, 120).unwrap();
    let (status, said) = sidestep(root.path(), "view fight.sidestep");
    assert_eq!(status, 0, "{said}");
    let page = std::fs::read_to_string(root.path().join("fight.sidestep.html")).unwrap();
    let data = page.split("application/json\">").nth(1).unwrap().split("</script>").next().unwrap();
    let [data, _]: [Value; 2] = serde_json::from_str(data).unwrap();
    let events = data["events"].to_string();
    assert!(events.contains("took 70.0 from frag: it was still reacting"), "{events}");
    assert!(events.contains("exploded"), "{events}");
    // Neither the agent nor the danger jumps when the origin does.
    let steps = data["things"][0]["steps"].as_array().unwrap();
    assert!(steps[0] == 1100 && steps[4..].iter().all(|step| step == 0));
    let danger = data["danger"].as_array().unwrap();
    assert!(danger.iter().any(|patch| patch[1].as_u64() > Some(50)));
    assert!(danger.iter().all(|patch| (patch[2][0].as_i64().unwrap() - 1000).abs() < 400));
}

#[test]
fn a_recording_opens_up_to_any_cut() {
    let root = folder(&[]);
    let path = root.path().join("fight.sidestep");
    play(&path, 1 << 20, 20).unwrap();
    let mut bytes = std::fs::read(&path).unwrap();
    let whole = Recording::from_bytes(&bytes).unwrap();
    assert!(!whole.is_cut_short());
    let mut counts = Vec::new();
    for cut in (0..bytes.len()).step_by(23) {
        let frames = Recording::from_bytes(&bytes[..cut]).map_or(vec![], |it| it.frames().to_vec());
        assert!(whole.frames().starts_with(&frames));
        counts.push(frames.len());
    }
    counts.dedup();
    assert_eq!(counts, (0..whole.frames().len()).collect::<Vec<_>>());
    std::fs::write(&path, &bytes[..bytes.len() - 1]).unwrap();
    let (status, said) = sidestep(root.path(), "view fight.sidestep");
    assert!(status == 0 && said.contains("cut short"), "{said}");
    bytes["Sidestep recording\n".len()] = 3;
    assert!(Recording::from_bytes(&bytes).err().unwrap().to_string().contains("version 3"));
}

#[test]
fn a_long_game_keeps_its_last_moments_within_the_limit() {
    let root = folder(&[]);
    play(&root.path().join("fight.sidestep"), 40_000, 12_000).unwrap();
    let sizes = root.path().read_dir().unwrap().map(|it| it.unwrap().metadata().unwrap().len());
    assert_eq!(sizes.map(|size| size <= 40_000).collect::<Vec<_>>(), [true, true]);
    let load = |name| Recording::load(root.path().join(name)).unwrap();
    let before = load("fight.previous.sidestep");
    let last = load("fight.sidestep");
    assert!(last.frames()[0].time - before.frames().last().unwrap().time < 0.1);
    assert!(last.frames().last().unwrap().time > 199.9);
    assert_eq!(last.frames()[0].things[0].name.as_deref(), Some("sleeper"));
}
