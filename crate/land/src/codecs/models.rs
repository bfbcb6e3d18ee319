//! Small models of trees, bushes, rocks and stand-ins, for engines that have none of their own yet.

use std::f32::consts::TAU;

use super::mesh::{face, vertex_normals};
use crate::field::random;
use crate::materials::ObjectKind;
use crate::operations::Color;
use crate::operations::prelude::*;

choices! { pub enum ModelDetail { Near, Far } }

/// Linear.
const BARK: [f32; 3] = [0.1, 0.075, 0.055];
/// Turns by this never line up.
const GOLDEN_ANGLE: f32 = 2.399_963;
/// How far leaves' normals lean to the sky, as light passes between them.
const SKYWARD: f32 = 0.45;
/// Light that passes through leaves adds this much to what they give back, which a plain material cannot show.
const GLOW: f32 = 1.4;

/// In metres at a scale of 1, with y up, its foot at the origin and its front toward −z. It goes on below the ground.
#[derive(Default)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ObjectModel {
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Float32Array"))]
    pub positions: Vec<[f32; 3]>,
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Float32Array"))]
    pub normals: Vec<[f32; 3]>,
    /// Linear red, green and blue for each vertex.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Float32Array"))]
    pub colors: Vec<[f32; 3]>,
    /// Three for each triangle, counter-clockwise seen from outside.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Uint32Array"))]
    pub indices: Vec<[u32; 3]>,
}

/// A radius, a height and a share of the color. One with no radius is a single point.
type Ring = [f32; 3];

const CLUMP: &[Ring] = &[[0.0, -0.9, 0.45], [0.8, -0.55, 0.6], [1.0, 0.1, 0.95], [0.66, 0.7, 1.15], [0.0, 1.0, 1.25]];
const CROWN: &[Ring] = &[[0.0, -1.0, 0.45], [1.05, -0.45, 0.65], [0.95, 0.5, 1.1], [0.0, 1.0, 1.2]];
const SPIRE: &[Ring] = &[[0.0, 0.14, 0.35], [1.1, 0.08, 0.7], [0.55, 0.5, 0.95], [0.0, 1.0, 1.2]];
const WHORL: &[Ring] = &[[0.0, 0.2, 0.3], [1.0, 0.0, 1.15], [0.0, 1.0, 0.7]];
const BOULDER: &[Ring] = &[[0.0, -0.8, 0.6], [0.85, -0.4, 0.7], [1.0, 0.15, 0.95], [0.65, 0.8, 1.05], [0.0, 1.0, 1.1]];
const PEBBLE: &[Ring] = &[[0.0, -0.8, 0.6], [1.05, -0.2, 0.8], [0.8, 0.7, 1.05], [0.0, 1.0, 1.1]];
const TRUNK: &[Ring] = &[[1.0, -0.1, 1.0], [0.0, 1.0, 1.0]];

/// Rings turned about an upright axis. Lengths are shares of the model's height.
#[derive(Clone, Copy)]
struct Lathe {
    rings: &'static [Ring],
    sides: usize,
    center: [f32; 3],
    /// What multiplies its rings along each axis.
    size: [f32; 3],
    /// How far a point may stray, as a share of its ring's radius.
    raggedness: f32,
    color: [f32; 3],
    is_faceted: bool,
}

struct Modeler {
    model: ObjectModel,
    seed: u32,
    throws: usize,
}

impl ObjectModel {
    /// `color` is that of its leaves or its stone. Each `seed` gives another shape.
    pub fn new(kind: ObjectKind, color: Color, detail: ModelDetail, seed: u32) -> Result<Self> {
        let mut modeler = Modeler { model: Self::default(), seed, throws: 0 };
        let is_near = detail == ModelDetail::Near;
        let plain = Lathe {
            rings: CROWN,
            sides: if is_near { 6 } else { 5 },
            center: [0.0; 3],
            size: [1.0; 3],
            raggedness: 0.16,
            color: shaded(
                color.linear(),
                if matches!(kind, ObjectKind::Rock | ObjectKind::StandIn) { 1.0 } else { GLOW },
            ),
            is_faceted: false,
        };
        let trunk = Lathe { rings: TRUNK, sides: 3, size: [0.028, 0.85, 0.028], raggedness: 0.0, color: BARK, ..plain };
        match kind {
            ObjectKind::Tree | ObjectKind::Conifer => {
                modeler.add(trunk)?;
                modeler.add_boughs(Lathe { rings: SPIRE, size: [0.21, 1.0, 0.21], ..plain }, is_near)?;
            }
            ObjectKind::Broadleaf => {
                modeler.add(trunk)?;
                modeler.add_crown(Lathe { center: [0.0, 0.58, 0.0], size: [0.38, 0.42, 0.38], ..plain }, is_near)?;
            }
            ObjectKind::Bush => {
                modeler.add_crown(Lathe { center: [0.0, 0.34, 0.0], size: [0.75, 0.66, 0.75], ..plain }, is_near)?;
            }
            ObjectKind::Rock => {
                let rings = if is_near { BOULDER } else { PEBBLE };
                let size = [0.66, 0.78, 0.85];
                modeler.add(Lathe { rings, center: [0.0, 0.17, 0.0], size, is_faceted: true, ..plain })?;
            }
            ObjectKind::StandIn => modeler.add_box(plain.color),
        }
        let mut model = modeler.model;
        model.positions.as_flattened_mut().iter_mut().for_each(|share| *share *= kind.height());
        Ok(model)
    }
}

impl Modeler {
    /// From −1 to 1.
    fn throw(&mut self) -> f32 {
        self.throws += 1;
        random::at(self.throws, 0, self.seed)
    }

    /// From near, a crown is clumps around a smaller core.
    fn add_crown(&mut self, crown: Lathe, is_near: bool) -> Result<()> {
        const CLUMPS: usize = 9;
        if !is_near {
            return self.add(crown);
        }
        self.add(Lathe { size: crown.size.map(|half| 0.75 * half), color: shaded(crown.color, 0.6), ..crown })?;
        for index in 0..CLUMPS {
            let rise = 1.0 - 1.75 * index as f32 / (CLUMPS - 1) as f32;
            let girth = (1.0 - rise * rise).sqrt();
            let (sine, cosine) = libm::sincosf(GOLDEN_ANGLE * index as f32 + 0.4 * self.throw());
            let share = 0.46 + 0.07 * self.throw();
            let outward = [girth * cosine, rise, girth * sine];
            let center = [0, 1, 2].map(|axis| crown.center[axis] + outward[axis] * crown.size[axis] * (1.0 - share));
            let size = [1.2, 1.0, 1.2].map(|stretch| stretch * share * crown.size[0].min(crown.size[1]));
            let color = shaded(crown.color, 0.92 + 0.15 * rise + 0.14 * self.throw());
            self.add(Lathe { rings: CLUMP, center, size, color, ..crown })?;
        }
        Ok(())
    }

    /// From near, a conifer is drooping whorls, each narrower than the one below.
    fn add_boughs(&mut self, spire: Lathe, is_near: bool) -> Result<()> {
        const WHORLS: usize = 8;
        if !is_near {
            return self.add(spire);
        }
        for index in 0..WHORLS {
            let share = index as f32 / (WHORLS - 1) as f32;
            let foot = 0.1 + 0.72 * share;
            let radius = spire.size[0] * (1.05 - 0.82 * share);
            self.add(Lathe {
                rings: WHORL,
                sides: 9,
                center: [0.0, foot, 0.0],
                size: [radius, 0.3 - 0.12 * share, radius],
                raggedness: 0.24,
                color: shaded(spire.color, 0.75 + 0.35 * share),
                ..spire
            })?;
        }
        Ok(())
    }

    /// Its front is darker.
    fn add_box(&mut self, color: [f32; 3]) {
        const HALVES: [f32; 3] = [0.3, 0.7, 0.5];
        for (axis, side) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
            let corner = |[along, across]: [f32; 2]| {
                let mut corner = [side, along * side, across];
                corner.rotate_right(axis);
                [corner[0] * HALVES[0], (corner[1] - 1.0) * HALVES[1] + 1.0, corner[2] * HALVES[2]]
            };
            let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(corner);
            let color = if (axis, side) == (2, -1.0) { shaded(color, 0.25) } else { color };
            self.add_facets(&corners, &[color; 4], &[[0, 1, 2], [0, 2, 3]]);
        }
    }

    fn add(&mut self, lathe: Lathe) -> Result<()> {
        let mut positions = Vec::new();
        let mut colors = Vec::new();
        let mut triangles = Vec::new();
        let start = TAU * self.throw();
        let mut below = 0..0;
        for (index, &[radius, height, shade]) in lathe.rings.iter().enumerate() {
            let first = positions.len();
            for side in 0..if radius == 0.0 { 1 } else { lathe.sides } {
                let (sine, cosine) =
                    libm::sincosf(start + TAU * (side as f32 + 0.5 * index as f32) / lathe.sides as f32);
                let out = radius * (1.0 + lathe.raggedness * self.throw());
                let point = [out * cosine, height + 0.5 * radius * lathe.raggedness * self.throw(), out * sine];
                positions.push([0, 1, 2].map(|axis| lathe.center[axis] + point[axis] * lathe.size[axis]));
                colors.push(shaded(lathe.color, shade * (1.0 + lathe.raggedness * self.throw())));
            }
            let above = first..positions.len();
            for side in (0..lathe.sides).filter(|_| index > 0) {
                let pair =
                    |ring: &std::ops::Range<usize>| [side, side + 1].map(|at| (ring.start + at % ring.len()) as u32);
                let [low, next_low] = pair(&below);
                let [high, next_high] = pair(&above);
                triangles.extend((low != next_low).then_some([low, high, next_low]));
                triangles.extend((high != next_high).then_some([next_low, high, next_high]));
            }
            below = above;
        }
        if lathe.is_faceted {
            self.add_facets(&positions, &colors, &triangles);
            return Ok(());
        }
        let first = self.model.positions.len() as u32;
        let skyward = |[x, y, z]: [f32; 3]| super::mesh::unit([x, y + SKYWARD, z].map(f64::from));
        self.model.normals.extend(vertex_normals(&positions, &triangles)?.into_iter().map(skyward));
        self.model.positions.extend(positions);
        self.model.colors.extend(colors);
        self.model.indices.extend(triangles.iter().map(|triangle| triangle.map(|index| first + index)));
        Ok(())
    }

    /// Each triangle gets corners of its own, and so is shaded flat.
    fn add_facets(&mut self, positions: &[[f32; 3]], colors: &[[f32; 3]], triangles: &[[u32; 3]]) {
        for &triangle in triangles {
            let first = self.model.positions.len() as u32;
            self.model.positions.extend(triangle.map(|index| positions[index as usize]));
            self.model.colors.extend(triangle.map(|index| colors[index as usize]));
            self.model.normals.extend([super::mesh::unit(face(positions, triangle)); 3]);
            self.model.indices.push([first, first + 1, first + 2]);
        }
    }
}

fn shaded(color: [f32; 3], share: f32) -> [f32; 3] {
    color.map(|channel| (channel * share).min(1.0))
}
