//! Looks for the constants that best explain the spans, a little at a time.
//!
//! Each proposal races the best guess so far, span by span, and most drop out after a dozen. The best
//! guess follows any likely gain. It is *adopted* for forecasts only once it is clearly better than
//! what they use, so chance never undoes what a game has stated.
//!
//! Constants that were fitted under the wrong solver make up for it, so that the right solver alone
//! would lose. So whenever the best guess stalls, the search starts afresh on another engine.

use serde::{Deserialize, Serialize};

use super::constants::Constants;
use super::propose::{propose, restart};
use super::span::{Span, Spans};
use crate::predict::{Physics, ProjectileForecast};
use crate::util::random;
use crate::util::work::{self, Meter};

/// A proposal that is behind drops out after this many spans, or twice as many, and so on.
const FIRST_HEAT: u32 = 12;
/// What it takes to become the best guess, and to be adopted: the gain in standard errors, and as a
/// share of the loss.
const LIKELY: [f32; 2] = [1.0, 0.002];
const CLEAR: [f32; 2] = [3.0, 0.01];
/// The best guess is put up for adoption after this many proposals.
const ROUND: u32 = 32;
/// A round that sheds less than this share of the loss has stalled.
const STALLED: f32 = 0.03;
/// The proposals that follow a gain, and a new throw at first and at least.
const AFTER_GAIN: u32 = 96;
const AFTER_THROW: [u32; 2] = [256, 4];
/// Those after a throw are halved by this many throws with nothing adopted.
const HALVING: u32 = 8;
/// A mean loss below this leaves nothing to find.
const EXACT: f32 = 0.05;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Guess {
    constants: Constants,
    /// Spans keep their losses under it. It is never 0.
    number: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Race {
    /// `None` where the best guess races the adopted one.
    proposal: Option<Guess>,
    place: usize,
    spans: u32,
    /// The sums of the holder's losses, of the challenger's gains and of their squares.
    loss: f32,
    gain: f32,
    squares: f32,
}

impl Race {
    fn new(proposal: Option<Guess>) -> Self {
        Self { proposal, place: 0, spans: 0, loss: 0.0, gain: 0.0, squares: 0.0 }
    }

    /// The standard error of the gain.
    fn doubt(&self) -> f32 {
        (self.squares - self.gain * self.gain / self.spans as f32).max(0.0).sqrt()
    }

    fn is_lost(&self) -> bool {
        let heats = self.spans / FIRST_HEAT;
        let leeway = if heats == 1 { self.doubt() / 2.0 } else { 0.0 };
        self.spans.is_multiple_of(FIRST_HEAT)
            && heats.is_power_of_two()
            && (self.gain + leeway < 0.0 || heats > 4 && self.gain == 0.0)
    }

    fn is_won(&self, [errors, share]: [f32; 2]) -> bool {
        self.spans >= FIRST_HEAT && self.gain > (errors * self.doubt()).max(share * self.loss)
    }
}

/// What a replay works in.
pub(super) struct Bench<'a> {
    pub physics: &'a mut Physics,
    pub forecast: &'a mut ProjectileForecast,
    pub meter: &'a Meter,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Search {
    adopted: Guess,
    best: Guess,
    race: Option<Race>,
    /// The last guess's number, and that of the last proposal.
    guesses: u32,
    proposals: u32,
    /// The proposals that are left before it rests, and the throws since it last adopted anything.
    left: u32,
    quiet: u32,
    /// The fresh starts so far, and whether the best guess is one that has yet to catch up.
    restarts: u32,
    is_afresh: bool,
    /// The share of its loss that the best guess has shed in this round.
    progress: f32,
}

impl Search {
    pub fn new(constants: Constants) -> Self {
        let guess = Guess { constants, number: 1 };
        Self {
            adopted: guess,
            best: guess,
            race: None,
            guesses: 1,
            proposals: 0,
            left: 0,
            quiet: 0,
            restarts: 0,
            is_afresh: false,
            progress: 0.0,
        }
    }

    pub fn adopted(&self) -> &Constants {
        &self.adopted.constants
    }

    pub fn guesses(&self) -> impl Iterator<Item = Constants> {
        let proposal = self.race.and_then(|race| race.proposal);
        [self.adopted, self.best].into_iter().chain(proposal).map(|guess| guess.constants)
    }

    pub fn is_resting(&self) -> bool {
        self.left == 0 && self.race.is_none()
    }

    /// Whether it is between two rounds, with its best guess judged.
    pub fn has_judged(&self) -> bool {
        self.race.is_none() && (self.left == 0 || self.proposals.is_multiple_of(ROUND))
    }

    /// Sets it going, for new spans: in earnest only if forecasts `are_off`.
    pub fn wake(&mut self, are_off: bool) {
        self.quiet = self.quiet.saturating_add(are_off.into());
        let proposals =
            AFTER_THROW[0].checked_shr(self.quiet / HALVING).filter(|_| are_off).unwrap_or(0);
        self.left = self.left.max(proposals).max(AFTER_THROW[1]);
    }

    /// Changes its guesses by what is known for sure.
    pub fn amend(&mut self, change: impl Fn(&mut Constants)) {
        let before = *self.adopted();
        let [mut adopted, mut best] = [self.adopted, self.best].map(|it| it.constants);
        change(&mut adopted);
        if adopted != before {
            change(&mut best);
            self.adopted = self.guess(adopted);
            self.best = if best == adopted { self.adopted } else { self.guess(best) };
            self.race = None;
        }
    }

    fn guess(&mut self, constants: Constants) -> Guess {
        self.guesses = self.guesses.wrapping_add(1).max(1);
        Guess { constants, number: self.guesses }
    }

    /// Begins a race, or takes one a span further.
    pub fn step(&mut self, spans: &mut Spans, bench: &mut Bench) {
        bench.meter.add(work::SPAN);
        let Some(mut race) = self.race.take() else { return self.begin(spans, bench.meter) };
        let (holder, challenger) =
            race.proposal.map_or((self.adopted, self.best), |it| (self.best, it));
        let first = random::mix(0, challenger.number.into()) as u16;
        let next = (race.place..Spans::PLACES).find(|&place| spans.at(place, 0).is_some());
        let Some((place, span)) = next.and_then(|it| Some((it, spans.at(it, first.into())?)))
        else {
            return self.end(&race);
        };
        let kept = [self.adopted.number, self.best.number, challenger.number];
        let [old, new] = [holder, challenger].map(|guess| loss(span, &guess, kept, bench));
        race.place = place + 1;
        race.spans += 1;
        race.loss += old;
        race.gain += old - new;
        race.squares += (old - new).powi(2);
        if race.proposal.is_some() && race.is_lost() {
            self.end(&race);
        } else {
            self.race = Some(race);
        }
    }

    fn begin(&mut self, spans: &Spans, meter: &Meter) {
        meter.add(work::SUMMARY);
        if self.proposals.is_multiple_of(ROUND) {
            self.begin_round(spans);
        }
        self.left = self.left.saturating_sub(1);
        self.proposals = self.proposals.wrapping_add(1);
        let constants = propose(&self.best.constants, spans, self.proposals, self.is_afresh);
        if constants == self.best.constants {
            self.after_proposal();
        } else {
            self.race = Some(Race::new(Some(self.guess(constants))));
        }
    }

    fn begin_round(&mut self, spans: &Spans) {
        let has_stalled = std::mem::take(&mut self.progress) < STALLED;
        if has_stalled && self.is_afresh {
            (self.best, self.is_afresh) = (self.adopted, false);
        } else if has_stalled && self.left > ROUND {
            self.restarts = self.restarts.wrapping_add(1);
            self.best = self.guess(restart(self.adopted(), spans, self.restarts));
            self.is_afresh = true;
        }
    }

    fn end(&mut self, race: &Race) {
        let Some(proposal) = race.proposal else {
            if race.is_won(CLEAR) {
                (self.adopted, self.quiet, self.is_afresh) = (self.best, 0, false);
                self.left = self.left.max(AFTER_GAIN);
            } else if race.gain < 0.0 && !self.is_afresh {
                self.best = self.adopted;
            }
            return;
        };
        if race.loss < EXACT * race.spans as f32 {
            self.left = 0;
        } else if race.is_won(LIKELY) {
            self.best = proposal;
            self.progress += race.gain / race.loss;
        }
        self.after_proposal();
    }

    fn after_proposal(&mut self) {
        if self.has_judged() && self.best.number != self.adopted.number {
            self.race = Some(Race::new(None));
        }
    }
}

/// A span's loss under a guess. It is remembered beside those under the guesses that are `kept`.
fn loss(span: &mut Span, guess: &Guess, kept: [u32; 3], bench: &mut Bench) -> f32 {
    if let Some(known) = span.losses.iter().find(|it| it.0 == guess.number) {
        return known.1;
    }
    guess.constants.set_in(bench.physics);
    let loss = span.loss(&span.replay(bench.physics, bench.forecast, bench.meter));
    if let Some(free) = span.losses.iter_mut().find(|it| !kept.contains(&it.0)) {
        *free = (guess.number, loss);
    }
    loss
}
