//! Prints the hashes of the battles whose seeds are its arguments, as `wasm.mjs` does.

fn main() {
    for seed in std::env::args().skip(1).map(|seed| seed.parse().expect("a seed")) {
        println!("{seed} {:016x} {:016x}", battle::play(seed), battle::last_save());
    }
}
