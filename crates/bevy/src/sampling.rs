//! Finds the moment that each entity's place describes.
//!
//! A game moves some things in fixed steps and others once a frame. Read in a fixed step, the latter
//! seem to stall and leap, unless each place is given the time of the frame that set it.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, Virtual};
use sidestep::glam::{Affine3A, Vec3};
use sidestep::{Motion, Thing, World};

use crate::body::Bodies;

/// A move faster than this, in m/s, is a teleport.
const FASTEST_WALK: f32 = 30.0;
/// A frame may be long, but the library takes no observation that is older, in seconds.
const OLDEST: f32 = 10.0;

#[derive(Resource, Default)]
pub(crate) struct Sampler {
    entities: EntityHashMap<Track>,
    /// In a fixed step: when the last frame ended, and how long before this step's end that was.
    last_frame: Option<(f64, f32)>,
}

struct Track {
    /// Where it was when it was last read, and when the last fixed step ended.
    read: Affine3A,
    after_step: Affine3A,
    /// Whether it last moved outside the fixed steps. `None` until it has moved.
    by_frame: Option<bool>,
    /// The last frame whose place was read, the feet then, and the velocity up to it.
    frame: Option<(f64, Vec3)>,
    velocity: Option<Vec3>,
    is_in_use: bool,
}

pub(crate) struct Sample {
    pub motion: Motion,
    /// False if an earlier step has read the same frame, or its time is not known.
    pub is_new: bool,
    /// Between the last two frames, for a thing that moves once a frame.
    pub frame_velocity: Option<Vec3>,
}

impl Sample {
    /// Has the world observe it if it is new. An old one is only checked.
    pub fn report(&self, world: &mut World, thing: impl Into<Thing>) -> sidestep::Result<()> {
        if self.is_new {
            world.observe(thing, self.motion)
        } else {
            self.motion.checked().map(drop)
        }
    }
}

impl Sampler {
    pub fn read(&mut self, bodies: &Bodies, entity: Entity) -> Sample {
        let mut sample =
            Sample { motion: bodies.motion(entity), is_new: true, frame_velocity: None };
        let Some((frame, age)) = self.last_frame else { return sample };
        let place = bodies.place(entity);
        let track = self.entities.entry(entity).or_insert(Track {
            read: place,
            after_step: place,
            by_frame: None,
            frame: None,
            velocity: None,
            is_in_use: true,
        });
        if place != track.read {
            // A body that walks in fixed steps may be turned by the mouse once a frame.
            let has_walked = place.translation != track.read.translation;
            let is_later = place.translation != track.after_step.translation;
            track.by_frame = Some(if has_walked { is_later } else { place != track.after_step });
        }
        (track.read, track.is_in_use) = (place, true);
        let feet = sample.motion.position;
        sample.is_new = track.frame.is_none_or(|(last, _)| last != frame);
        let is_first = track.frame.is_none();
        if sample.is_new {
            let last = track.frame.replace((frame, feet));
            let velocity = last.map(|(time, from)| (feet - from) / (frame - time) as f32);
            track.velocity = velocity.filter(|it| it.length() < FASTEST_WALK);
        }
        match track.by_frame {
            Some(true) => (sample.motion.age, sample.frame_velocity) = (age, track.velocity),
            Some(false) => sample.is_new = true,
            // A first place of unknown time would spoil the velocity that is estimated from it.
            None => sample.is_new = sample.is_new && !is_first || sample.motion.velocity.is_some(),
        }
        sample
    }
}

pub(crate) fn begin_step(
    mut sampler: ResMut<Sampler>,
    fixed: Res<Time<Fixed>>,
    frames: Res<Time<Virtual>>,
) {
    let frame = frames.elapsed().saturating_sub(frames.delta());
    let age = fixed.elapsed().saturating_sub(frame).as_secs_f32();
    sampler.last_frame = Some((frame.as_secs_f64(), age.min(OLDEST)));
}

pub(crate) fn end_step(mut sampler: ResMut<Sampler>, bodies: Bodies) {
    sampler.last_frame = None;
    sampler.entities.retain(|&entity, track| {
        track.after_step = bodies.place(entity);
        std::mem::take(&mut track.is_in_use)
    });
}
