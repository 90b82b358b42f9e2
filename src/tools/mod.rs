//! What lets designers work on a running game: recording it, and reloading its files.

pub mod record;
#[cfg(feature = "watch")]
pub mod reload;
