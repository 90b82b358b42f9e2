//! Runs the jobs of baking and preparing on one thread or on many, with the same result.

use crate::util::pause::pause;
use crate::util::work::Meter;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Threads {
    One,
    /// The rayon pool that the call is made in.
    #[cfg(feature = "parallel")]
    Pool,
}

impl Threads {
    /// The results in the order of their jobs. None may depend on what its scratch memory held.
    pub fn map<'a, J: Sync, S: Default + 'a, R: Send + 'a>(
        self,
        jobs: &'a [J],
        work: impl Fn(&mut S, &J) -> R + Sync + Send + 'a,
    ) -> Box<dyn Iterator<Item = R> + 'a> {
        match self {
            Self::One => {
                let mut scratch = S::default();
                Box::new(jobs.iter().map(move |job| work(&mut scratch, job)))
            }
            #[cfg(feature = "parallel")]
            Self::Pool => {
                use rayon::prelude::*;
                let results: Vec<R> = jobs.par_iter().map_init(S::default, work).collect();
                Box::new(results.into_iter())
            }
        }
    }

    /// The same for jobs that also return their work. One thread pauses after each.
    pub async fn in_steps<J: Sync, S: Default, R: Send>(
        self,
        jobs: &[J],
        meter: &Meter,
        work: impl Fn(&mut S, &J) -> (R, u64) + Sync + Send,
    ) -> Vec<R> {
        if self != Self::One {
            return self.map(jobs, work).map(|it| it.0).collect();
        }
        let (mut scratch, mut results) = (S::default(), Vec::new());
        for job in jobs {
            let (result, spent) = work(&mut scratch, job);
            results.push(result);
            pause(meter, spent).await;
        }
        results
    }
}
