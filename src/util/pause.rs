//! Lets long work pause, so that it can be spread over updates. Such work is an `async fn`, which
//! keeps its place by itself. It needs no runtime: whoever has time for it polls it.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

use super::work::Meter;

/// Ends a step that took so much `work`.
pub(crate) async fn pause(meter: &Meter, work: u64) {
    meter.add(work);
    let mut has_paused = false;
    let once = |_: &mut Context| match std::mem::replace(&mut has_paused, true) {
        true => Poll::Ready(()),
        false => Poll::Pending,
    };
    poll_fn(once).await;
}

/// Gathers small bits of work into steps.
pub(crate) struct Step<'a> {
    meter: &'a Meter,
    work: u64,
}

impl<'a> Step<'a> {
    const WORK: u64 = 400_000;

    pub fn new(meter: &'a Meter) -> Self {
        Self { meter, work: 0 }
    }

    #[inline]
    pub async fn add(&mut self, work: u64) {
        self.work += work;
        if self.work >= Self::WORK {
            pause(self.meter, std::mem::take(&mut self.work)).await;
        }
    }

    pub async fn end(self) {
        pause(self.meter, self.work).await;
    }
}

/// Takes one step, and returns the result if that was the last.
pub(crate) fn step<F: Future + ?Sized>(steps: Pin<&mut F>) -> Option<F::Output> {
    match steps.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => Some(result),
        Poll::Pending => None,
    }
}

/// Takes all steps at once.
pub(crate) fn at_once<T>(steps: impl AsyncFnOnce(&Meter) -> T) -> T {
    let meter = Meter::unlimited();
    let mut steps = pin!(steps(&meter));
    loop {
        if let Some(result) = step(steps.as_mut()) {
            return result;
        }
    }
}
