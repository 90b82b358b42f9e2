//! The peer `polyanya`, which runs in a program of its own, in `polyanya/`.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result};
use sidestep::glam::{Vec3, vec3};
use tempfile::NamedTempFile;

use super::race::Contender;
use crate::recast::Navmesh;

const MANIFEST: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/polyanya/Cargo.toml");
const TARGET: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/polyanya");

pub struct Polyanya {
    program: Child,
    answers: Lines<BufReader<ChildStdout>>,
    _task: NamedTempFile,
}

impl Polyanya {
    pub fn new(navmesh: &Navmesh, pairs: &[[Vec3; 2]]) -> Result<Self> {
        let mesh = &navmesh.polygons;
        let scale = vec3(mesh.cell_size, mesh.cell_height, mesh.cell_size);
        let corners: Vec<Vec3> =
            mesh.vertices.iter().map(|it| mesh.aabb.min + it.as_vec3() * scale).collect();
        let used = |list: &[u16]| -> Vec<u32> {
            list.iter().take_while(|&&it| it != u16::MAX).map(|&it| it.into()).collect()
        };
        let lists = mesh.polygons.chunks(mesh.max_vertices_per_polygon.into());
        let polygons: Vec<_> = lists.take(mesh.polygon_count()).map(used).collect();
        let mut task = NamedTempFile::new()?;
        task.write_all(&postcard::to_allocvec(&(corners, polygons, pairs))?)?;
        let mut program = Command::new(env!("CARGO"))
            .args(["run", "--release", "--quiet", "--locked", "--manifest-path", MANIFEST])
            .args(["--target-dir", TARGET, "--"])
            .arg(task.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let answers = BufReader::new(program.stdout.take().context("it has no output")?).lines();
        Ok(Self { program, answers, _task: task })
    }

    fn answer(&mut self) -> Result<String> {
        Ok(self.answers.next().context("the program for `polyanya` has stopped")??)
    }
}

impl Contender for Polyanya {
    fn lengths(&mut self) -> Result<Vec<f64>> {
        self.answer()?.split_whitespace().map(|it| Ok(it.parse()?)).collect()
    }

    fn round(&mut self) -> Result<f64> {
        writeln!(self.program.stdin.as_ref().context("it has no input")?)?;
        Ok(self.answer()?.parse()?)
    }
}

impl Drop for Polyanya {
    fn drop(&mut self) {
        // This closes its input, which ends it.
        self.program.wait().ok();
    }
}
