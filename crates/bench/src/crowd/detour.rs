//! The peer Detour: its crowd, set up as in Recast's demo, with the best quality of avoidance.

use anyhow::{Result, ensure};
use recastnavigation_rs::detour::{DtNavMesh, DtNavMeshQuery, DtQueryFilter};
use recastnavigation_rs::detour_crowd::{DtCrowd, DtCrowdAgentDebugInfo, DtCrowdAgentParams};
use sidestep::glam::Vec3;
use sidestep_cli::scenes::physics::DT;
use sidestep_cli::scenes::policy::Policy;
use sidestep_cli::scenes::scenario::Scene;
use sidestep_cli::scenes::state::State;

use super::PACE;
use crate::recast::{Navmesh, RADIUS};

/// Anticipating turns, avoiding obstacles, and optimizing visibility and topology.
const FLAGS: u8 = 1 | 2 | 8 | 16;
/// The demo's "high" quality: its number, divisions, rings and depth.
const QUALITY: [u8; 4] = [3, 7, 3, 3];
/// How far from a goal its polygon is looked for, in meters.
const REACH: [f32; 3] = [1.0; 3];

pub struct Detour {
    crowd: DtCrowd,
    /// The crowd points into it, so it is dropped last.
    _mesh: DtNavMesh,
}

impl Detour {
    pub fn new(scene: &Scene, navmesh: &Navmesh) -> Result<Self> {
        let mut mesh = navmesh.for_detour()?;
        let mut crowd = DtCrowd::new();
        ensure!(crowd.init(scene.agents().len() as i32, RADIUS, &mut mesh), "Detour has no memory");
        let mut avoidance = crowd.get_obstacle_avoidance_params(0).clone();
        // The binding has lost each field's first letter.
        avoidance.el_bias = 0.5;
        [_, avoidance.daptive_divs, avoidance.daptive_rings, avoidance.daptive_depth] = QUALITY;
        crowd.set_obstacle_avoidance_params(QUALITY[0].into(), &avoidance);
        let query = DtNavMeshQuery::with_mesh(&mesh, 64)?;
        for (actor, written) in scene.agents().iter().zip(&scene.script().agents) {
            let build = actor.body.build;
            let settings = DtCrowdAgentParams {
                radius: build.radius,
                height: build.height,
                max_acceleration: build.acceleration,
                max_speed: PACE * build.speed,
                collision_query_range: 12.0 * build.radius,
                path_optimization_range: 30.0 * build.radius,
                update_flags: FLAGS,
                obstacle_avoidance_type: QUALITY[0],
                ..DtCrowdAgentParams::default()
            };
            let index = crowd.add_agent(&actor.body.position.into(), &settings);
            if let Some(goal) = written.go_to {
                let filter = DtQueryFilter::default();
                let (polygon, place) = query.find_nearest_poly_1(&goal.into(), &REACH, &filter)?;
                crowd.request_move_target(index, polygon, &place);
            }
        }
        Ok(Self { crowd, _mesh: mesh })
    }
}

impl Policy for Detour {
    fn decide(&mut self, state: &State, wanted: &mut [Vec3]) -> Result<()> {
        // The crowd moves its agents itself, so each is first put where its body is.
        for (index, body) in (0..).zip(&state.agents) {
            let agent = self.crowd.get_agent_mut(index);
            agent.set_npos(&body.position.into());
            agent.set_vel(&body.velocity.with_y(0.0).into());
        }
        #[expect(unsafe_code, reason = "the binding gives no way to make this C struct")]
        // SAFETY: it holds only numbers and a pointer that may be null.
        let mut debug: DtCrowdAgentDebugInfo = unsafe { std::mem::zeroed() };
        debug.idx = -1;
        self.crowd.update(DT, &mut debug);
        for (index, wanted) in (0..).zip(wanted) {
            *wanted = Vec3::from(*self.crowd.get_agent_mut(index).nvel());
        }
        Ok(())
    }
}
