//! Runs the jobs of one phase, on one thread or on many. A job's result depends on nothing that
//! another job of the phase writes, nor on which worker takes it.

use crate::behavior::Scratch;
use crate::danger::Stamper;

/// The scratch memory of one thread.
pub(super) struct Worker {
    pub scratch: Scratch,
    pub stamper: Stamper,
}

impl Worker {
    fn new() -> Self {
        Self { scratch: Scratch::roomy(), stamper: Stamper::roomy() }
    }
}

pub(super) struct Crew {
    pub first: Worker,
    #[cfg(feature = "parallel")]
    others: Vec<Worker>,
    /// How many threads this update may use.
    #[cfg(feature = "parallel")]
    pub threads: usize,
}

impl Crew {
    pub fn new() -> Self {
        Self {
            first: Worker::new(),
            #[cfg(feature = "parallel")]
            others: Vec::new(),
            #[cfg(feature = "parallel")]
            threads: 1,
        }
    }

    pub fn run<I>(&mut self, jobs: I, work: impl Fn(&mut Worker, I::Item) + Sync)
    where
        I: ExactSizeIterator + Send,
    {
        #[cfg(feature = "parallel")]
        if let helpers @ 1.. = self.threads.min(jobs.len()).saturating_sub(1) {
            if self.others.len() < helpers {
                self.others.resize_with(helpers, Worker::new);
            }
            let jobs = std::sync::Mutex::new(jobs);
            let drain = |worker: &mut Worker| {
                while let Some(job) = jobs.lock().ok().and_then(|mut jobs| jobs.next()) {
                    work(worker, job);
                }
            };
            return rayon::in_place_scope(|scope| {
                for worker in &mut self.others[..helpers] {
                    scope.spawn(|_| drain(worker));
                }
                drain(&mut self.first);
            });
        }
        jobs.for_each(|job| work(&mut self.first, job));
    }
}
