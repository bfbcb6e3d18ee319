//! A terrain as few triangles.

mod holes;
mod limits;
mod queue;
mod scan;
mod seams;
mod solid;
mod triangulation;

pub use holes::Holes;
pub use limits::limits;
pub use seams::Seams;
pub use solid::close;
use triangulation::Triangulation;

use crate::field::{filled, reserved};
use crate::operations::prelude::*;
use crate::steps::{Progress, Work};

const MOST_TRIANGLES: u32 = 1 << 24;
/// With no limit given, a mesh follows the ground to this share of its height range, within this many triangles.
const USUAL_ERROR: f32 = 1e-3;
pub const USUAL_BUDGET: usize = 2_000_000;
/// More triangles than it takes to mend the seams after one insertion.
const MENDING: usize = 64;

parameters! {
    /// How closely a mesh follows the ground. It stops at whichever limit it meets first.
    pub struct Detail {
        /// The farthest that any sample may lie above or below the mesh.
        max_error: Option<f32> = Detail::error(),
        /// The most triangles that the mesh may have.
        max_triangles: Option<usize> = Detail::budget(),
    }
}

impl Detail {
    pub fn error() -> Parameter {
        let slider = [Fixed(0.0), Extent(0.002)];
        Parameter::number(0.0, 0.0, 1e8).measured_in("m", slider).automatic("a thousandth of the height range")
    }

    pub fn budget() -> Parameter {
        Parameter::count(2, 2, MOST_TRIANGLES).slider(1000.0, 2e6).automatic("2,000,000, unless maxError is given")
    }
}

pub struct Mesh {
    /// Metres east, up and south of the north-west corner.
    pub positions: Vec<[f32; 3]>,
    /// Counter-clockwise, seen from above.
    pub triangles: Vec<[u32; 3]>,
    /// The farthest that a sample lies above or below the mesh.
    pub max_error: f32,
    /// The map's south-east corner, which may lie in a hole.
    pub far_corner: [f32; 2],
}

/// What a mesh must follow besides the heights.
#[derive(Default)]
pub struct Guides<'a> {
    pub holes: Option<&'a Holes>,
    /// The metres by which it may miss each sample, where that is less than its detail allows.
    pub limits: Option<Grid>,
    pub seams: Option<&'a Seams>,
}

/// A mesh that can still say how high it is anywhere.
pub struct Mesher<'a> {
    terrain: &'a Terrain,
    triangulation: Triangulation<'a>,
    max_error: f32,
}

pub fn mesh<'a>(
    terrain: &'a Terrain,
    guides: Guides<'a>,
    detail: &'a Detail,
    progress: Progress,
) -> Work<'a, Result<Mesh>> {
    Box::pin(async move { Mesher::run(terrain, guides, detail, progress).await?.mesh() })
}

impl<'a> Mesher<'a> {
    /// By greedy Delaunay insertion (Garland and Heckbert 1995): the sample farthest from the mesh is always added next.
    pub async fn run(terrain: &'a Terrain, guides: Guides<'a>, detail: &Detail, progress: Progress) -> Result<Self> {
        let Guides { holes, limits: mut stress, seams } = guides;
        let heights = &terrain.heights;
        let [low, high] = heights.range();
        let usual_error = (high - low) * USUAL_ERROR;
        let (max_error, budget) = match (detail.max_error, detail.max_triangles) {
            (None, None) => (usual_error, USUAL_BUDGET),
            (error, budget) => (error.unwrap_or(0.0), budget.unwrap_or(MOST_TRIANGLES as usize)),
        };
        if let Some(stress) = &mut stress {
            // One who asks for a coarse mesh gets it coarser everywhere.
            let unit = if max_error > 0.0 { max_error.min(usual_error) } else { usual_error };
            stress.map(|limit| lanes::max(unit / limit, f32x4::ONE));
            if detail.max_triangles.is_some() {
                // Or a few roads and shores would take a small budget whole.
                stress.map(f32x4::sqrt);
            }
        }
        let mut triangulation = Triangulation::new(heights, max_error, stress, seams);
        if let Some(holes) = holes {
            triangulation.cut(holes, &progress).await?;
        }
        triangulation.mend()?;
        let edges = match (holes, seams) {
            (_, None) => "holes",
            (None, _) => "chunks",
            _ => "chunks and the holes",
        };
        check_cut(triangulation.len(), detail, edges)?;
        // An insertion adds at most two triangles.
        let step = if seams.is_some() { MENDING } else { 2 };
        while triangulation.len() + step <= budget && triangulation.refine()? {
            if triangulation.has_earned_pause() {
                let share = (triangulation.len() as f32 / budget as f32).max(max_error / triangulation.next_error());
                progress.reach((share * 1000.0) as usize, 1000).await;
            }
        }
        check_cut(triangulation.len(), detail, edges)?;
        let reached = triangulation.max_error();
        if reached > max_error && detail.max_error.is_some() && detail.max_triangles.is_none() {
            let allowed = format!("at least {reached} m, or the mesh would need more than {MOST_TRIANGLES} triangles");
            return Err(Error::invalid("maxError", allowed, max_error));
        }
        Ok(Self { terrain, triangulation, max_error: reached })
    }

    pub fn mesh(&self) -> Result<Mesh> {
        let (positions, triangles) = index(&self.triangulation, self.terrain)?;
        let far_corner = self.terrain.frame().far_corner().map(|metres| metres as f32);
        Ok(Mesh { positions, triangles, max_error: self.max_error, far_corner })
    }

    /// At metres east and south. There is none in a hole. It is quick for a place near the last one.
    pub fn height_at(&mut self, x: f32, y: f32) -> Option<f32> {
        self.triangulation.height_at([x, y].map(|metres| f64::from(metres) / self.terrain.cell_size))
    }
}

/// For a mesh that has only the `triangles` that it needs to follow some `edges`.
fn check_cut(triangles: usize, detail: &Detail, edges: &str) -> Result<()> {
    match detail.max_triangles {
        _ if triangles == 0 => Err(Error::Refused("the holes leave no ground to make a mesh of".into())),
        _ if triangles > MOST_TRIANGLES as usize => Err(Error::Refused(format!(
            "the edges of the {edges} need more than {MOST_TRIANGLES} triangles: choose a smaller size"
        ))),
        Some(most) if triangles > most => {
            let allowed = format!("at least {triangles} at this size, to follow the edges of the {edges}");
            Err(Error::invalid("maxTriangles", allowed, most))
        }
        _ => Ok(()),
    }
}

type Indexed = (Vec<[f32; 3]>, Vec<[u32; 3]>);

/// Numbers the vertices row by row, from a bit for each sample and a count of the bits before each word.
fn index(triangulation: &Triangulation, terrain: &Terrain) -> Result<Indexed> {
    let heights = &terrain.heights;
    let cell = |point: scan::Vertex| point.row() as usize * heights.width + point.column() as usize;
    let mut used = filled(heights.values.len().div_ceil(64), 0_u64)?;
    triangulation.corners().flatten().for_each(|point| used[cell(point) / 64] |= 1 << (cell(point) % 64));
    let mut positions = reserved(used.iter().map(|word| word.count_ones() as usize).sum())?;
    let mut before = reserved(used.len())?;
    for (word, &bits) in used.iter().enumerate() {
        before.push(positions.len() as u32);
        let mut left = bits;
        while left != 0 {
            let cell = word * 64 + left.trailing_zeros() as usize;
            left &= left - 1;
            let [x, z] =
                [cell % heights.width, cell / heights.width].map(|place| (place as f64 * terrain.cell_size) as f32);
            positions.push([x, heights.values[cell], z]);
        }
    }
    let number = |point| {
        let word = cell(point) / 64;
        let lower_bits = (1 << (cell(point) % 64)) - 1;
        before[word] + (used[word] & lower_bits).count_ones()
    };
    let mut triangles = reserved(triangulation.len())?;
    triangles.extend(triangulation.corners().map(|[a, b, c]| [number(a), number(b), number(c)]));
    Ok((positions, triangles))
}

/// Square to a triangle, and as long as twice its area.
#[inline(always)]
pub fn face(positions: &[[f32; 3]], [a, b, c]: [u32; 3]) -> [f64; 3] {
    let from = positions[a as usize];
    let edge = |to: u32| std::array::from_fn(|axis| f64::from(positions[to as usize][axis]) - f64::from(from[axis]));
    let [ax, ay, az]: [f64; 3] = edge(b);
    let [bx, by, bz]: [f64; 3] = edge(c);
    [ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx]
}

/// For each vertex, the mean of its faces by area.
pub fn vertex_normals(positions: &[[f32; 3]], triangles: &[[u32; 3]]) -> Result<Vec<[f32; 3]>> {
    let mut normals = filled(positions.len(), [0.0_f32; 3])?;
    for &triangle in triangles {
        let face = face(positions, triangle);
        for corner in triangle {
            normals[corner as usize].iter_mut().zip(face).for_each(|(sum, part)| *sum += part as f32);
        }
    }
    normals.iter_mut().for_each(|normal| *normal = unit(normal.map(f64::from)));
    Ok(normals)
}

impl Mesh {
    /// Those of its faces. The ground's own normal at a vertex would speckle large triangles.
    pub fn normals(&self) -> Result<Vec<[f32; 3]>> {
        vertex_normals(&self.positions, &self.triangles)
    }

    /// From 0 at the north-west corner to 1 at the south-east, as glTF has them.
    pub fn uvs(&self) -> Result<Vec<[f32; 2]>> {
        let [east, south] = self.far_corner;
        let mut uvs = reserved(self.positions.len())?;
        uvs.extend(self.positions.iter().map(|[x, _, z]| [x / east, z / south]));
        Ok(uvs)
    }
}

#[inline(always)]
pub fn unit([x, y, z]: [f64; 3]) -> [f32; 3] {
    let scale = 1.0 / (x * x + y * y + z * z).sqrt();
    [(x * scale) as f32, (y * scale) as f32, (z * scale) as f32]
}
