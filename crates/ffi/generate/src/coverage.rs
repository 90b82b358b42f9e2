//! Checks that each of a world's and a terrain's methods can be reached from C.

use crate::{ffi, texts};

/// Those that cannot, and why.
const ONLY_IN_RUST: &[(&str, &str)] = &[
    ("update_parallel new_parallel prepare_parallel", "they run on the game's rayon pool"),
    ("prepare prepare_for", "loading a profile prepares its routes"),
    ("load from_navmesh with_progress", "C passes bytes, and bakes parts on a thread of its own"),
    ("learned reachable reachable_by", "learned_kind and find_route answer the same"),
    ("links settings shifted", "they repeat what the game has said"),
    (
        "considered grid ledges navigation_bytes portals portals_near report report_with triangles",
        "they are for tools, such as the command",
    ),
];

#[test]
fn the_c_interface_has_every_call_of_the_library() {
    let source = texts("src", |_| true).concat();
    let items = std::fs::read_to_string(ffi().join("../../tests/interface/sidestep.txt")).unwrap();
    let owners = ["World", "nav::Terrain", "nav::Baker", "record::Recorder"];
    let methods: Vec<_> = (items.lines())
        .flat_map(|line| owners.map(|it| line.strip_prefix(&format!("pub fn sidestep::{it}::"))))
        .filter_map(|rest| rest?.split(['(', '<']).next())
        .filter(|name| !["clone", "fmt", "drop"].contains(name))
        .collect();
    assert!(methods.len() > 100, "the list of public items has changed its form");
    let is_called = |name: &str| {
        [".@(", "::@(", "::@)", "::@,"].iter().any(|it| source.contains(&it.replace('@', name)))
    };
    let is_excused =
        |name: &str| ONLY_IN_RUST.iter().any(|it| it.0.split(' ').any(|it| it == name));
    let missing: Vec<_> = methods.iter().filter(|it| is_called(it) == is_excused(it)).collect();
    assert!(
        missing.is_empty(),
        "each must be called in crates/ffi or excused, not both: {missing:?}"
    );
}
