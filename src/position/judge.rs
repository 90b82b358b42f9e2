//! Measures the terms of one place, from the cheapest to the dearest.

use arrayvec::ArrayVec;
use educe::Educe;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::points::{MAX_POINTS, Points};
use super::query::{PositionQuery, Rules};
use super::term::{Ranges, Term};
use crate::Result;
use crate::danger::{Leg, Sightlines, Subject};
use crate::plan::RouteEvaluator;
use crate::util::curve::Condition;
use crate::util::{check, portable, work};

/// The true floor is looked for this far above and below a cell's, in meters.
const FLOOR_ERROR: f32 = 0.45;

/// A query, with all that it is asked about.
#[derive(Educe, Debug, PartialEq, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct Question {
    pub query: PositionQuery,
    pub points: Points,
    /// Where `within` and flank angles count from.
    pub start: Vec3,
}

impl Question {
    pub fn check(&self) -> Result<()> {
        check::position("position", self.start).and(self.points.check())
    }

    /// Meters from the start within which friends matter.
    pub fn friend_range(&self) -> f32 {
        self.query.0.within + Term::FARTHEST_FRIEND
    }

    pub fn shift(&mut self, by: Vec3) {
        self.points.shift(by);
        self.start += by;
    }
}

/// A place, and what is known of it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Place {
    pub feet: Vec3,
    pub crouches: bool,
    pub known: Ranges,
}

/// Points, each with its own rays, since what hid one place from it is likely to hide the next.
type Viewpoints<'a> = ArrayVec<(Vec3, Sightlines<'a>), MAX_POINTS>;

/// A viewpoint that by itself can rule a place out: its term, and its number among that term's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Veto(Term, u8);

pub(crate) struct Judge<'a> {
    pub(super) evaluator: &'a RouteEvaluator<'a>,
    pub(super) question: &'a Question,
    pub(super) rules: &'a Rules,
    /// Beside those of the question.
    friends: &'a [Vec3],
    enemies: Viewpoints<'a>,
    targets: Viewpoints<'a>,
    threats: Viewpoints<'a>,
    /// Whether the query reads each term, and the value that it must be above.
    reads: [Option<f32>; Term::COUNT],
    unknown: Ranges,
    /// Those whose rays are stopped, and so cost least, come first.
    vetoes: ArrayVec<Veto, { 3 * MAX_POINTS }>,
}

impl<'a> Judge<'a> {
    pub fn new(
        evaluator: &'a RouteEvaluator<'a>,
        question: &'a Question,
        friends: &'a [Vec3],
    ) -> Self {
        let (rules, view) = (&*question.query.0, &evaluator.view);
        let (mut reads, mut unknown) = ([None; Term::COUNT], Ranges::default());
        for term in rules.terms() {
            reads[term as usize] = Some(f32::MIN);
            unknown[term] = term.limits();
        }
        for condition in &rules.when {
            if let Condition::Above(term, bound) = *condition {
                reads[term as usize] = reads[term as usize].map(|it| it.max(bound));
            }
        }
        let viewpoints = |term: Term, points: &mut dyn Iterator<Item = Vec3>| -> Viewpoints {
            let count = if reads[term as usize].is_some() { MAX_POINTS } else { 0 };
            points.take(count).map(|point| (point, view.sightlines())).collect()
        };
        let enemies = viewpoints(Term::Cover, &mut question.points.from.iter().copied());
        let targets = viewpoints(Term::Sight, &mut question.points.sees.iter().copied());
        let threats = viewpoints(Term::CoverFromThreats, &mut view.sources());
        let mut vetoes = ArrayVec::new();
        let terms = [Term::Sight, Term::Cover, Term::CoverFromThreats];
        for (term, count) in
            terms.into_iter().zip([&targets, &enemies, &threats].map(|it| it.len() as u8))
        {
            let all_but_one = 1.0 - 1.0 / f32::from(count.max(1));
            if reads[term as usize].is_some_and(|least| all_but_one <= least) {
                vetoes.extend((0..count).map(|index| Veto(term, index)));
            }
        }
        Self {
            evaluator,
            question,
            rules,
            friends,
            enemies,
            targets,
            threats,
            reads,
            unknown,
            vetoes,
        }
    }

    fn reads(&self, term: Term) -> bool {
        self.reads[term as usize].is_some()
    }

    fn height(&self, crouches: bool) -> f32 {
        self.evaluator.view.subject().height * if crouches { Subject::CROUCHED } else { 1.0 }
    }

    /// The points that `EnemyRange` and `TargetRange` are measured to.
    fn ranged(&self) -> impl Iterator<Item = (Term, &[Vec3])> {
        let Points { from, sees, .. } = &self.question.points;
        let or = |own: &'a [Vec3], other| if own.is_empty() { other } else { own };
        let both = [(Term::EnemyRange, or(from, sees)), (Term::TargetRange, or(sees, from))];
        both.into_iter().filter(|it| self.reads(it.0))
    }

    /// What holds for every place within `radius` meters of a point, on any floor.
    pub(super) fn around(&self, center: Vec2, radius: f32) -> Ranges {
        let mut known = self.unknown;
        let range = |distance: f32| ((distance - radius).max(0.0), distance + radius);
        for (term, points) in self.ranged() {
            let nearest = points.iter().map(|it| it.xz().distance(center)).reduce(f32::min);
            known[term] = nearest.map_or((0.0, 0.0), range);
        }
        let focus = self.question.points.focus().filter(|_| self.reads(Term::FlankAngle));
        if let Some(focus) = focus.map(Vec3::xz).filter(|it| it.distance(center) > radius) {
            let angle = self.flank_angle(focus, center);
            let error = portable::asin(radius / focus.distance(center)).to_degrees();
            known[Term::FlankAngle] = ((angle - error).max(0.0), (angle + error).min(180.0));
        }
        self.set_least_walk(
            &mut known,
            range(self.evaluator.body.position.xz().distance(center)).0,
        );
        known
    }

    fn flank_angle(&self, focus: Vec2, place: Vec2) -> f32 {
        let (a, b) = (self.question.start.xz() - focus, place - focus);
        portable::atan2(a.perp_dot(b).abs(), a.dot(b)).to_degrees()
    }

    pub(super) fn set_least_walk(&self, known: &mut Ranges, meters: f32) {
        known[Term::Distance] = (meters, f32::MAX);
        known[Term::TravelTime] = (meters / self.evaluator.body.speed.max(1e-3), f32::MAX);
    }

    /// The share of some viewpoints that pass a test, unless that is too little for the query.
    #[inline]
    fn share(
        &self,
        term: Term,
        all: &Viewpoints,
        test: impl Fn(Vec3, &Sightlines) -> bool,
    ) -> Option<f32> {
        let least = self.reads[term as usize].unwrap_or(f32::MIN);
        let mut passed = all.len() as f32;
        for (point, rays) in all {
            self.evaluator.meter.add(work::PIECE);
            passed -= f32::from(!test(*point, rays));
            if passed / all.len() as f32 <= least {
                return None;
            }
        }
        Some(if all.is_empty() { 1.0 } else { passed / all.len() as f32 })
    }

    fn cover(&self, term: Term, feet: Vec3, crouches: bool) -> Option<f32> {
        self.share(term, self.viewpoints(term), |point, rays| {
            !self.is_seen(point, rays, feet, crouches)
        })
    }

    fn viewpoints(&self, term: Term) -> &Viewpoints<'a> {
        let hidden_from = if term == Term::Cover { &self.enemies } else { &self.threats };
        if term == Term::Sight { &self.targets } else { hidden_from }
    }

    #[inline]
    fn is_seen(&self, point: Vec3, rays: &Sightlines, feet: Vec3, crouches: bool) -> bool {
        let sees = |part: f32| rays.sees(point, feet + Vec3::Y * (part * self.height(crouches)));
        sees(Subject::HEAD) || sees(Subject::CHEST)
    }

    /// A viewpoint that rules a place out. The `likely` one is tried first.
    #[inline]
    pub(super) fn veto(&self, feet: Vec3, likely: Option<Veto>) -> Option<Veto> {
        let holds = |&Veto(term, index): &Veto| {
            let Some((point, rays)) = self.viewpoints(term).get(usize::from(index)) else {
                return false;
            };
            self.evaluator.meter.add(work::PIECE);
            if term == Term::Sight {
                return !rays.sees(*point, feet + Vec3::Y * (Subject::HEAD * self.height(false)));
            }
            let can_crouch = self.evaluator.view.subject().can_crouch;
            self.is_seen(*point, rays, feet, false)
                && (!can_crouch || self.is_seen(*point, rays, feet, true))
        };
        let mut others = self.vetoes.iter().copied().filter(|&it| Some(it) != likely);
        likely.filter(|it| self.vetoes.contains(it) && holds(it)).or_else(|| others.find(holds))
    }

    fn sight(&self, feet: Vec3, crouches: bool) -> Option<f32> {
        let head = feet + Vec3::Y * (Subject::HEAD * self.height(crouches && !self.rules.peek));
        self.share(Term::Sight, &self.targets, |point, rays| rays.sees(point, head))
    }

    /// `Sight`, `Cover` and `CoverFromThreats`, unless one is too little. Rays that are stopped cost
    /// least, so sight comes first.
    #[inline]
    fn shares(&self, feet: Vec3, crouches: bool, sight: Option<f32>) -> Option<[f32; 3]> {
        let sight = sight.or_else(|| self.sight(feet, crouches))?;
        let cover = self.cover(Term::Cover, feet, crouches)?;
        Some([sight, cover, self.cover(Term::CoverFromThreats, feet, crouches)?])
    }

    /// A place with its cover and all that takes no rays, unless the cover or the sight will not do.
    #[inline]
    pub(super) fn look_at(&self, feet: Vec3) -> Option<Place> {
        let sight = self.sight(feet, false)?;
        let upright = self.shares(feet, false, Some(sight));
        let cover = |shares: Option<[f32; 3]>| shares.map_or(-1.0, |it| it[1] + it[2]);
        let may_gain = self.evaluator.view.subject().can_crouch && cover(upright) < 2.0;
        let low =
            may_gain.then(|| self.shares(feet, true, self.rules.peek.then_some(sight))).flatten();
        let crouches = cover(low) > cover(upright);
        let shares = if crouches { low } else { upright }?;
        self.evaluator.meter.add(work::MEETING);
        let mut known = self.around(feet.xz(), 0.0);
        for (term, share) in
            [Term::Sight, Term::Cover, Term::CoverFromThreats].into_iter().zip(shares)
        {
            known.set(term, share);
        }
        let Question { points, start, .. } = self.question;
        let head = Subject::HEAD * self.height(false);
        known.set(Term::Height, feet.y - points.focus().map_or(start.y, |it| it.y - head));
        if known[Term::FlankAngle].1 > known[Term::FlankAngle].0 {
            known.set(Term::FlankAngle, 0.0);
        }
        let mut place = Place { feet, crouches, known };
        self.measure_friends(&mut place);
        Some(place)
    }

    pub(super) fn measure_friends(&self, place: &mut Place) {
        if self.reads(Term::FriendDistance) {
            let all = self.friends.iter().chain(&self.question.points.friends);
            self.evaluator.meter.add(work::GLANCE * all.clone().count() as u64);
            let nearest =
                all.map(|it| it.distance(place.feet)).fold(Term::FARTHEST_FRIEND, f32::min);
            place.known.set(Term::FriendDistance, nearest);
        }
    }

    /// The same place on the level's true floor, with its leeway and about how long it is safe.
    pub(super) fn look_closely(&self, place: &Place) -> Option<Place> {
        let (level, reach) = (self.evaluator.view.terrain().collision(), Vec3::Y * FLOOR_ERROR);
        self.evaluator.meter.add(work::RAY);
        let floor =
            level.sweep(place.feet + reach, place.feet - reach, 0.0).filter(|it| it.fraction > 0.0);
        let feet = floor.map_or(place.feet, |hit| place.feet + reach * (1.0 - 2.0 * hit.fraction));
        let is_same = (feet.y - place.feet.y).abs() < 1e-3;
        let mut place = if is_same { *place } else { self.look_at(feet)? };
        let arrival = place.known[Term::TravelTime].0;
        self.measure_safety(&mut place, arrival);
        if self.reads(Term::Leeway) && self.rules.highest(&place.known) > 0.0 {
            let here =
                [Term::Sight, Term::Cover, Term::CoverFromThreats].map(|it| place.known[it].0);
            let is_as_good = |by: Vec3| {
                let there = self.shares(place.feet + by, place.crouches, None);
                there
                    .is_some_and(|there| there.iter().zip(here).all(|(there, here)| *there >= here))
            };
            let ways = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];
            let widest =
                Term::LEEWAYS.into_iter().find(|&by| ways.iter().all(|&it| is_as_good(it * by)));
            place.known.set(Term::Leeway, widest.unwrap_or(0.0));
        }
        Some(place)
    }

    pub(super) fn measure_safety(&self, place: &mut Place, arrival: f32) {
        if self.reads(Term::SafeFor) {
            let mut seconds = Term::LONGEST_SAFE;
            let stay = Leg::still(place.feet, arrival, arrival + seconds);
            self.evaluator.view.meet_near(place.feet, &stay, |met| {
                seconds = if met.damage > 0.0 { seconds.min(met.time - arrival) } else { seconds };
            });
            place.known.set(Term::SafeFor, seconds.max(0.0));
        }
    }

    /// The score of a place that has been chosen, whatever the way there and whoever has come near,
    /// and whether the body crouches there. It is 0 if the place no longer does.
    pub fn review(&self, feet: Vec3) -> (f32, bool) {
        let Some(mut place) = self.look_at(feet).and_then(|it| self.look_closely(&it)) else {
            return (0.0, false);
        };
        for term in [Term::Distance, Term::TravelTime, Term::FriendDistance] {
            place.known[term] = term.limits();
        }
        (self.rules.highest(&place.known), place.crouches)
    }

    /// The share of the enemies that see a body at `feet`.
    pub fn exposure(&self, feet: Vec3) -> f32 {
        let crouches = self.evaluator.view.subject().can_crouch;
        1.0 - self.cover(Term::Cover, feet, crouches).unwrap_or(0.0)
    }
}
