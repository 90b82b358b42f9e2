use glam::{Vec3, vec3};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use sidestep::predict::{Estimator, Reckoner};

use crate::{G, close, near, refused, within};

/// A hundred hours, in seconds.
const LATE: f64 = 360_000.0;

#[test]
fn irregular_samples_of_a_throw_give_its_motion_at_any_rate() {
    let mut random = Pcg64::seed_from_u64(1);
    for gap in [0.001, 0.016, 0.1] {
        let mut estimator = Estimator::projectile();
        let mut time = 0.0;
        while time < 1.0 {
            time += gap * random.random_range(0.5..1.5);
            let position = vec3(3.0 * time, 8.0 * time - G * time * time / 2.0, 0.0);
            estimator.push(LATE + f64::from(time), position, None).unwrap();
        }
        near(estimator.estimate().velocity, [3.0, 8.0 - G * time, 0.0], 0.01);
        near(estimator.estimate().acceleration, [0.0, -G, 0.0], 0.01);
    }
}

#[test]
fn the_turn_rate_comes_from_headings_or_from_the_path() {
    for with_headings in [true, false] {
        let mut estimator = Estimator::vehicle();
        for step in 0..=60 {
            // The heading passes a half turn, where it wraps, just before the end.
            let heading = 2.65 + 0.5 * step as f32 / 60.0;
            let position = vec3(-heading.cos(), 0.0, heading.sin()) * 20.0;
            let wrapped = heading.sin().atan2(heading.cos());
            estimator
                .push(f64::from(step) / 60.0, position, with_headings.then_some(wrapped))
                .unwrap();
        }
        close(estimator.estimate().turn_rate, 0.5, 0.02);
        near(estimator.estimate().velocity, vec3(3.15f32.sin(), 0.0, 3.15f32.cos()) * 10.0, 0.1);
    }
}

#[test]
fn repeats_are_late_updates_until_they_last() {
    let mut estimator = Estimator::character();
    for step in 0..=62 {
        estimator.push(f64::from(step) / 60.0, Vec3::X * (step / 3) as f32 * 0.2, None).unwrap();
    }
    near(estimator.estimate().velocity, [4.0, 0.0, 0.0], 1e-3);
    close(estimator.estimate().position.x, 4.0 * 62.0 / 60.0, 1e-3);
    estimator.push(1.2, Vec3::X * 4.0, None).unwrap();
    assert_eq!(estimator.estimate().velocity, Vec3::ZERO);
}

#[test]
fn jitter_is_averaged_out_and_measured() {
    let mut random = Pcg64::seed_from_u64(2);
    let mut estimator = Estimator::vehicle();
    for step in 0..300 {
        let position = Vec3::X * (step as f32 / 6.0) + within(&mut random, 0.01);
        estimator.push(f64::from(step) / 60.0, position, None).unwrap();
        if step > 40 {
            // Two neighboring samples alone would be up to 2 m/s off.
            near(estimator.estimate().velocity, [10.0, 0.0, 0.0], 0.3);
            close(estimator.estimate().jitter, 0.01 * (2.0f32 / 3.0).sqrt(), 0.004);
        }
    }
}

#[test]
fn teleports_old_packets_and_bad_numbers_leave_no_trace() {
    let mut estimator = Estimator::character();
    for step in 0..33 {
        let jump = if step < 30 { 0.0 } else { 40.0 };
        estimator.push(f64::from(step) / 30.0, vec3(step as f32 / 10.0, 0.0, jump), None).unwrap();
        assert!(estimator.estimate().velocity.length() < 3.01);
    }
    let before = estimator.clone();
    estimator.push(0.5, Vec3::ZERO, None).unwrap();
    refused(estimator.push(f64::NAN, Vec3::ZERO, None), "time");
    refused(estimator.push(9.0, Vec3::INFINITY, None), "position");
    assert_eq!(estimator, before);
    near(estimator.estimate().velocity, [3.0, 0.0, 0.0], 1e-3);
    close(estimator.estimate().straightness.unwrap(), 1.0, 1e-5);
}

#[test]
fn dead_reckoning_corrects_without_a_jump_but_snaps_to_a_teleport() {
    let mut reckoner = Reckoner::new(0.2, 5.0).unwrap();
    assert_eq!(reckoner.motion_at(0.0), None);
    reckoner.update(LATE, Vec3::ZERO, Vec3::X * 4.0).unwrap();
    reckoner.update(LATE + 0.5, vec3(1.5, 0.0, 1.0), Vec3::Z * 4.0).unwrap();
    let at = |seconds: f64| reckoner.motion_at(LATE + seconds).unwrap();
    near(at(0.5).0, [2.0, 0.0, 0.0], 1e-5);
    near(at(0.5).1, [4.0, 0.0, 0.0], 1e-5);
    near((at(0.581).0 - at(0.579).0) / 0.002, at(0.58).1, 0.01);
    near(at(0.75).0, [1.5, 0.0, 2.0], 1e-5);
    reckoner.update(LATE + 1.0, Vec3::X * 50.0, Vec3::ZERO).unwrap();
    assert_eq!(reckoner.motion_at(LATE + 1.0), Some((Vec3::X * 50.0, Vec3::ZERO)));
}
