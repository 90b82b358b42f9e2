//! The benchmark `route`.

use crate::{Options, Report};

pub fn run(_: &Options, _: &mut Report) -> anyhow::Result<()> {
    anyhow::bail!("the benchmark has no rows")
}
