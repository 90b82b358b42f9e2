//! The peer `landmass`, with the options that it derives from a radius.

use std::sync::Arc;

use anyhow::Result;
use landmass::{
    Agent, AgentId, Archipelago, ArchipelagoOptions, FromAgentRadius, HeightNavigationMesh,
    HeightPolygon, Island, NavigationMesh, Transform, XYZ,
};
use sidestep::glam::Vec3;
use sidestep_cli::scenes::physics::DT;
use sidestep_cli::scenes::policy::Policy;
use sidestep_cli::scenes::scenario::Scene;
use sidestep_cli::scenes::state::State;

use super::PACE;
use crate::recast::{Navmesh, RADIUS};

/// How far from the navmesh a body is still found, in meters. With its default of a fifth of the
/// radius, one that is pushed toward a wall stands for good.
const SAMPLE_DISTANCE: f32 = 1.0;

pub struct Landmass {
    archipelago: Archipelago<XYZ>,
    agents: Vec<AgentId>,
}

/// It has Z up.
fn theirs(it: Vec3) -> landmass::Vec3 {
    landmass::Vec3::new(it.x, -it.z, it.y)
}

impl Landmass {
    pub fn new(scene: &Scene, navmesh: &Navmesh) -> Result<Self> {
        let mut options = ArchipelagoOptions::<XYZ>::from_agent_radius(RADIUS);
        options.point_sample_distance.horizontal_distance = SAMPLE_DISTANCE;
        options.point_sample_distance.distance_above = SAMPLE_DISTANCE;
        options.point_sample_distance.distance_below = SAMPLE_DISTANCE;
        let mut archipelago = Archipelago::new(options);
        let mesh = Arc::new(mesh_of(navmesh).validate()?);
        archipelago.add_island(Island::new(Transform::default(), mesh));
        let mut agents = Vec::new();
        for (actor, written) in scene.agents().iter().zip(&scene.script().agents) {
            let speed = actor.body.build.speed;
            let at = theirs(actor.body.position);
            let mut agent = Agent::create(at, theirs(Vec3::ZERO), RADIUS, PACE * speed, speed);
            agent.current_target = written.go_to.map(theirs);
            agents.push(archipelago.add_agent(agent));
        }
        Ok(Self { archipelago, agents })
    }
}

fn mesh_of(Navmesh { polygons, detail }: &Navmesh) -> NavigationMesh<XYZ> {
    let cell = Vec3::new(polygons.cell_size, polygons.cell_height, polygons.cell_size);
    let corners = polygons.vertices.iter().map(|it| polygons.aabb.min + it.as_vec3() * cell);
    let part = |it: &rerecast::SubMesh| HeightPolygon {
        base_vertex_index: it.base_vertex_index,
        vertex_count: it.vertex_count,
        base_triangle_index: it.base_triangle_index,
        triangle_count: it.triangle_count,
    };
    NavigationMesh {
        vertices: corners.map(theirs).collect(),
        polygons: polygons.polygons().map(|it| it.map(usize::from).collect()).collect(),
        polygon_type_indices: vec![0; polygons.polygon_count()],
        height_mesh: Some(HeightNavigationMesh {
            polygons: detail.meshes.iter().map(part).collect(),
            vertices: detail.vertices.iter().copied().map(theirs).collect(),
            triangles: detail.triangles.clone(),
        }),
    }
}

impl Policy for Landmass {
    fn decide(&mut self, state: &State, wanted: &mut [Vec3]) -> Result<()> {
        for (&id, body) in self.agents.iter().zip(&state.agents) {
            let Some(agent) = self.archipelago.get_agent_mut(id) else { continue };
            agent.position = theirs(body.position);
            agent.velocity = theirs(body.velocity);
        }
        self.archipelago.update(DT);
        for (&id, wanted) in self.agents.iter().zip(wanted) {
            let Some(agent) = self.archipelago.get_agent(id) else { continue };
            let velocity = agent.get_desired_velocity();
            *wanted = Vec3::new(velocity.x, 0.0, -velocity.y);
        }
        Ok(())
    }
}
