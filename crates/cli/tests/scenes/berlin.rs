//! A crowd under fire on a real street map.

use sidestep::level::TileMap;
use sidestep_cli::scenes::policy::PolicyName;
use sidestep_cli::scenes::sim::Stage;
use sidestep_cli::scenes::skirmish::Skirmish;

use crate::play;

#[test]
fn every_generated_threat_hits_an_agent_that_ignores_it() {
    let stage =
        Stage::from_tiles(TileMap::from_rows(20.0, &["...", ".#.", "..."]).unwrap()).unwrap();
    let skirmish = Skirmish { seconds: 8.0, agents: 10, grenades: 4, vehicles: 2 };
    let outcome = play(&skirmish.generate(&stage, 1).unwrap(), PolicyName::None);
    let hurts = outcome.agents.iter().flat_map(|agent| &agent.hurts);
    let causes: std::collections::BTreeSet<_> = hurts.filter_map(|hurt| hurt.by).collect();
    assert_eq!(causes.len(), 6);
}
