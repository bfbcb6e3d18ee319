//! A 3D print: the land as a closed solid in millimetres, standing on z = 0.

use serde_json::json;

use crate::Result;
use crate::codecs::mesh::{self, Mesh, USUAL_BUDGET};
use crate::formats::Detail;
use crate::formats::export::file_writer::{FileContent, MeshFormat};
use crate::formats::export::ground;
use crate::formats::export::plan::{ExportPlan, ExportRequest, number, vector};

/// In millimetres. A printer's finest layers are thicker than this.
const USUAL_ERROR: f64 = 0.02;

pub struct Print {
    /// Millimetres for each metre.
    across: f64,
    up: f64,
    lowest: f64,
    base: f64,
}

impl Print {
    pub fn of(request: &ExportRequest) -> Self {
        let across = request.options.width / request.layout.frame.far_corner()[0];
        Self { across, up: across * request.options.exaggeration, lowest: request.range[0], base: request.options.base }
    }

    fn height(&self, metres: f64) -> f64 {
        self.base + (metres - self.lowest) * self.up
    }

    pub fn usual_detail(&self) -> Detail {
        Detail { max_error: Some((USUAL_ERROR / self.up) as f32), max_triangles: Some(USUAL_BUDGET) }
    }

    pub fn make_solid(&self, mesh: &mut Mesh) -> Result<()> {
        for [x, y, z] in &mut mesh.positions {
            *x = (f64::from(*x) * self.across) as f32;
            *y = self.height(f64::from(*y)) as f32;
            *z = (f64::from(*z) * self.across) as f32;
        }
        mesh.far_corner = mesh.far_corner.map(|metres| (f64::from(metres) * self.across) as f32);
        mesh::close(mesh, 0.0)
    }
}

pub fn print(request: &ExportRequest, plan: &mut ExportPlan) {
    let print = Print::of(request);
    let [east, south] = request.layout.frame.far_corner();
    let size = [east * print.across, south * print.across, print.height(request.range[1])];
    plan.add_once("terrain.stl", FileContent::Mesh(MeshFormat::Solid));
    plan.set_all(json!({
        "size": vector(size), "base": print.base, "millimetersPerMeter": number(print.across),
        "exaggeration": request.options.exaggeration, "waterZ": number(print.height(request.sea())),
    }));
    ground::note_lost_holes(request, plan, "A print is one closed solid.");
    let rounded = |millimetres: f64| (millimetres * 100.0).round() / 100.0;
    plan.step("Open terrain.stl in your slicer. It is in millimetres, stands flat and needs no supports.")
        .vector("Size", size.map(rounded))
        .choice("Scale", &format!("1:{:.0}", 1000.0 / print.across));
    plan.step("For a sea of another color, change the filament at this height. It is 0 if the land is all dry.")
        .number("Water Z", if request.sea() > print.lowest { rounded(print.height(request.sea())) } else { 0.0 });
}
