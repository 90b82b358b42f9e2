//! Scenarios, and their first ticks.
#![no_main]

use sidestep::internal::text::{self, Outline};
use sidestep_cli::scenes::policy::PolicyName;
use sidestep_cli::scenes::scenario::Scene;
use sidestep_cli::scenes::sim;
use sidestep_fuzz::{file, leaves_folder};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| read(bytes));

fn read(bytes: &[u8]) {
    let Ok(ron) = text::decode(bytes) else { return };
    if leaves_folder(&ron) || is_slow_to_bake(&ron) {
        return;
    }
    let Ok(scene) = Scene::load(&file("self.ron", bytes)).map_err(|it| format!("{it:#}")) else {
        return;
    };
    scene.warnings();
    if let Ok(mut policy) = PolicyName::Sidestep.start(&scene, 0) {
        sim::run_until(&scene, policy.as_mut(), |state, _, _| Ok(state.tick == 4)).ok();
    }
}

/// A level of kilometers is allowed, and would take all the fuzzer's time.
fn is_slow_to_bake(ron: &str) -> bool {
    let level = Outline::new(ron).get("level").unwrap_or_default().replace('_', "");
    let least = if level.contains("Tiles") { 4.0 } else { 50.0 };
    let words = level.split(|it: char| !it.is_alphanumeric() && !matches!(it, '.' | '+'));
    words.filter_map(|it| it.parse::<f32>().ok()).any(|it| (least..2e5).contains(&it))
}
