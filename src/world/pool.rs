//! Runs the jobs of one step, on one thread or on many. A job's result depends on nothing that
//! another job of the step writes, nor on which worker takes it.

use crate::behavior::Scratch;
use crate::danger::Stamper;

/// The scratch memory of one thread.
pub(super) struct Worker {
    pub scratch: Scratch,
    pub stamper: Stamper,
}

impl Worker {
    fn new() -> Self {
        Self { scratch: Scratch::preallocated(), stamper: Stamper::preallocated() }
    }
}

pub(super) struct WorkerPool {
    pub first: Worker,
    #[cfg(feature = "parallel")]
    others: Vec<Worker>,
    /// How many threads this update may use.
    #[cfg(feature = "parallel")]
    pub threads: usize,
}

impl WorkerPool {
    pub fn new() -> Self {
        Self {
            first: Worker::new(),
            #[cfg(feature = "parallel")]
            others: Vec::new(),
            #[cfg(feature = "parallel")]
            threads: 1,
        }
    }

    /// Jobs are begun in their order.
    pub fn run<I>(&mut self, jobs: I, work: impl Fn(&mut Worker, I::Item) + Sync)
    where
        I: ExactSizeIterator + Send,
    {
        self.distribute(jobs, I::next, work);
    }

    /// The caller's thread takes jobs from the front and the others from the back. So each finds
    /// mostly the same ones in every update, and their memory in its own caches.
    pub fn share<I>(&mut self, jobs: I, work: impl Fn(&mut Worker, I::Item) + Sync)
    where
        I: ExactSizeIterator + DoubleEndedIterator + Send,
    {
        self.distribute(jobs, I::next_back, work);
    }

    fn distribute<I>(
        &mut self,
        jobs: I,
        for_others: fn(&mut I) -> Option<I::Item>,
        work: impl Fn(&mut Worker, I::Item) + Sync,
    ) where
        I: ExactSizeIterator + Send,
    {
        if jobs.len() > 1 {
            return self.spread(jobs, for_others, work);
        }
        jobs.for_each(|job| work(&mut self.first, job));
    }

    #[inline(never)] // A profile shows what threads can share.
    #[cfg_attr(not(feature = "parallel"), expect(unused_variables, reason = "there are no others"))]
    fn spread<I>(
        &mut self,
        jobs: I,
        for_others: fn(&mut I) -> Option<I::Item>,
        work: impl Fn(&mut Worker, I::Item) + Sync,
    ) where
        I: ExactSizeIterator + Send,
    {
        #[cfg(feature = "parallel")]
        if let helpers @ 1.. = self.threads.min(jobs.len()).saturating_sub(1) {
            if self.others.len() < helpers {
                self.others.resize_with(helpers, Worker::new);
            }
            let jobs = std::sync::Mutex::new(jobs);
            let drain = |worker: &mut Worker, take: fn(&mut I) -> Option<I::Item>| {
                while let Some(job) = jobs.lock().ok().and_then(|mut jobs| take(&mut jobs)) {
                    work(worker, job);
                }
            };
            return rayon::in_place_scope(|scope| {
                for worker in &mut self.others[..helpers] {
                    scope.spawn(|_| drain(worker, for_others));
                }
                drain(&mut self.first, I::next);
            });
        }
        jobs.for_each(|job| work(&mut self.first, job));
    }
}
