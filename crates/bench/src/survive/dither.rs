//! Finds the moments at which an agent turns back for no reason.

use anyhow::Result;
use sidestep::glam::Vec3;
use sidestep_cli::scenes::physics::{DT, Stage};
use sidestep_cli::scenes::policy::projectile;

use super::future::{Future, gap};

/// A path is compared with itself this far before and after each point, in meters.
const LEG: f32 = 0.4;
const TURNING_BACK_DEG: f32 = 120.0;
/// A cause may precede a turn by this many ticks, which it takes to brake.
const LAG: usize = 15;
/// A blast's forecast is new when it has moved this far, in meters.
const MOVED: f32 = 0.3;
/// Ticks between two looks at a grenade's forecast.
const LOOK: usize = 3;
/// A vehicle that draws away within this many meters has just passed.
const PASSING: f32 = 2.0;
/// Walls are looked for at this height, in meters.
const WAIST: f32 = 0.9;

/// The time of the first turn that no new forecast or passed window explains. `path` has the
/// agent's place on each tick. Rounding the end of a wall is not turning back.
pub fn first_needless_turn(stage: &Stage, future: &Future, path: &[Vec3]) -> Result<Option<f32>> {
    let mut cause_ticks = None;
    for (tick, &here) in path.iter().enumerate() {
        let away = |other: &usize| path[*other].distance(here) >= LEG;
        let ends = (0..tick).rev().find(away).zip((tick..path.len()).find(away));
        let Some((came, went)) = ends else { continue };
        let angle = (here - path[came]).with_y(0.0).angle_between((path[went] - here).with_y(0.0));
        let [from, to] = [came, went].map(|tick| path[tick] + Vec3::Y * WAIST);
        if angle.to_degrees() > TURNING_BACK_DEG && stage.solids.is_clear(from, to) {
            if cause_ticks.is_none() {
                cause_ticks = Some(causes(stage, future, path)?);
            }
            if !cause_ticks
                .iter()
                .flatten()
                .any(|at| (came.saturating_sub(LAG)..=went).contains(at))
            {
                return Ok(Some(tick as f32 * DT));
            }
        }
    }
    Ok(None)
}

/// The ticks on which a forecast changed or a window passed.
fn causes(stage: &Stage, future: &Future, path: &[Vec3]) -> Result<Vec<usize>> {
    let mut ticks = Vec::new();
    let mut believed: Vec<Option<Vec3>> = vec![None; future.states[0].grenades.len()];
    for (tick, pair) in (1..).zip(future.states.windows(2)) {
        let mut changed = false;
        for (grenade, believed) in pair[1].grenades.iter().zip(&mut believed) {
            let Some(grenade) = grenade else { continue };
            changed |= grenade.is_exploding();
            if tick % LOOK == 1 {
                let forecast = projectile(grenade).forecast(stage.terrain.collision())?;
                let Some(blast) = forecast.explosion() else { continue };
                if believed.is_none_or(|old| old.distance(blast.position) > MOVED) {
                    *believed = Some(blast.position);
                    changed = true;
                }
            }
        }
        for pair in pair[0].vehicles.iter().zip(&pair[1].vehicles) {
            let (Some(before), Some(now)) = pair else { continue };
            let [was, is] = [before, now].map(|car| gap(car, path[tick]));
            changed |= was < is && is < PASSING;
            changed |= (before.speed, before.turn_rate) != (now.speed, now.turn_rate);
        }
        ticks.extend(changed.then_some(tick));
    }
    Ok(ticks)
}
