//! Prints the public items in a file of rustdoc's JSON, one a line.

use std::error::Error;

/// Of the traits that the compiler implements by itself, only `Send` and `Sync` are promised.
const UNPROMISED: [&str; 5] =
    ["::Freeze for", "::Unpin for", "::UnsafeUnpin for", "UnwindSafe for", "StructuralPartialEq"];

fn main() -> Result<(), Box<dyn Error>> {
    let json = std::env::args().nth(1).ok_or("name a file of rustdoc's JSON")?;
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    for item in api.items().map(ToString::to_string) {
        if !UNPROMISED.iter().any(|name| item.contains(name)) {
            println!("{item}");
        }
    }
    Ok(())
}
