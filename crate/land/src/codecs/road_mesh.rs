//! Roads at their true width, with their bridges and tunnels, as triangles.

use crate::field::{Region, Terrain};
use crate::operations::roads::portals::{self, Portal};
use crate::operations::roads::{Line, Place, Route, Run, Span, moved};

/// In metres: how far a road lies above the ground, so that the two do not flicker, and how far its edges reach down.
const LIFT: f64 = 0.06;
const SKIRT: f64 = 0.5;
/// These are shares of a road's width, or of [`SMALLEST`] metres if that is more.
const SMALLEST: f64 = 6.0;
const GIRDER: f64 = 0.16;
const PARAPET: [f64; 2] = [0.05, 0.14];
const PIER: [f64; 2] = [0.2, 0.55];
const PIER_SPACING: f64 = 4.0;
/// In cells: how far a portal's walls reach beyond its hole, whose edge a grid can only come near.
const PORTAL_MARGIN: f64 = 0.9;
/// It comes after each [`Finish`].
const RIBBON: f64 = 3.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Finish {
    Paving,
    Concrete,
    /// The inside of a tunnel.
    Lining,
}

/// Triangles run anticlockwise, seen from the front.
#[derive(Default)]
pub struct Faces {
    /// Metres east, up and south.
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    /// Across a road from 0 to 1, and along it in widths.
    pub uvs: Vec<[f32; 2]>,
    pub triangles: Vec<[u32; 3]>,
}

/// By [`Finish`].
#[derive(Default)]
pub struct RoadMesh(pub [Faces; 3]);

/// A place on a road's center line.
#[derive(Clone, Copy)]
struct Section {
    place: Place,
    right: Place,
    level: f64,
    half: f64,
    along: f64,
}

/// A corner of a cross-section, as metres to the right of the center line and above the deck.
type Outline<'a> = &'a dyn Fn(&Section) -> Vec<[f64; 2]>;

struct Builder<'a> {
    mesh: &'a mut RoadMesh,
    terrain: &'a Terrain,
    route: &'a Route,
    line: Line,
    heights: Vec<f32>,
}

impl RoadMesh {
    /// With `has_ground`, the stretches on the ground too. What lies off the map is left out.
    pub fn new(roads: &[Route], terrain: &Terrain, has_ground: bool) -> Self {
        let mut mesh = Self::default();
        for route in roads {
            let mut kinds = Vec::from_iter(route.kinds().into_iter().map(Some));
            // In the spans of an older road it is only paving.
            let shared = route.deck.iter().flat_map(|deck| &deck.shared);
            shared.clone().for_each(|run| kinds[run.from..run.to].fill(None));
            let runs =
                Vec::from_iter(Run::all_of(&kinds).into_iter().filter(|run| has_ground || run.kind != Span::Ground));
            if runs.is_empty() && shared.clone().next().is_none() {
                continue;
            }
            let mut builder =
                Builder { mesh: &mut mesh, terrain, route, line: route.line(0.0), heights: route.heights(terrain) };
            runs.into_iter().for_each(|run| builder.add_run(run));
            shared.for_each(|&run| builder.add_run(Run { kind: Span::Ground, ..run }));
            portals::portals(route, &builder.line, terrain).iter().for_each(|portal| builder.add_portal(portal));
        }
        mesh
    }

    /// For a view, which has the ground. Eight for each corner of each triangle: its position, its finish, its normal,
    /// and its place across its road. Stretches on the ground come last, as `add_ribbon` has them.
    pub fn numbers(roads: &[Route], terrain: &Terrain) -> Vec<f32> {
        let mut numbers = Vec::new();
        for (finish, faces) in Self::new(roads, terrain, false).0.iter().enumerate() {
            for index in faces.triangles.as_flattened().iter().map(|&index| index as usize) {
                numbers.extend(faces.positions[index].into_iter().chain([finish as f32]));
                numbers.extend(faces.normals[index].into_iter().chain([faces.uvs[index][0]]));
            }
        }
        roads.iter().filter(|route| route.grade.is_some()).for_each(|route| add_ribbon(route, &mut numbers));
        numbers
    }
}

/// Each corner lies on the center line, and has in place of a normal the metres from there to its edge. So a view can
/// lay it on its own ground, and widen it from afar.
fn add_ribbon(route: &Route, numbers: &mut Vec<f32>) {
    let line = route.line(0.0);
    let corner = |(station, side): (usize, f64)| {
        let ([x, y], [east, south]) = (line.places[station], line.heading(station));
        let out = (2.0 * side - 1.0) * line.halves[station];
        [x, 0.0, y, RIBBON, -south * out, 0.0, east * out, side].map(|number| number as f32)
    };
    for (from, _) in route.kinds().into_iter().enumerate().filter(|&(_, kind)| kind == Span::Ground) {
        let corners = [(from, 0.0), (from, 1.0), (from + 1, 1.0), (from, 0.0), (from + 1, 1.0), (from + 1, 0.0)];
        numbers.extend(corners.map(corner).as_flattened());
    }
}

impl Section {
    fn corner(&self, [right, up]: [f64; 2]) -> [f32; 3] {
        let [x, y] = moved(self.place, self.right, right);
        [x as f32, (self.level + up) as f32, y as f32]
    }

    /// What the parts of a span are sized by.
    fn size(&self) -> f64 {
        (2.0 * self.half).max(SMALLEST)
    }
}

impl Faces {
    /// Its corners run anticlockwise.
    fn add_quad(&mut self, corners: [[f32; 3]; 4], uvs: [[f32; 2]; 4]) {
        let [a, b] =
            [[0, 2], [1, 3]].map(|[from, to]| [0, 1, 2].map(|axis| f64::from(corners[to][axis] - corners[from][axis])));
        let normal = [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
        let length = normal.iter().map(|part| part * part).sum::<f64>().sqrt();
        if length > 0.0 {
            let first = self.positions.len() as u32;
            self.positions.extend(corners);
            self.normals.extend([normal.map(|part| (part / length) as f32); 4]);
            self.uvs.extend(uvs);
            self.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
        }
    }
}

impl Builder<'_> {
    fn section(&self, along: f64) -> Section {
        let foot = self.line.foot_at(along);
        let [east, south] = self.line.heading(foot.station());
        let half = foot.value(&self.line.halves);
        Section {
            place: self.line.place_of(foot),
            right: [-south, east],
            level: foot.value(&self.heights),
            half,
            along,
        }
    }

    fn is_on_map(&self, section: &Section) -> bool {
        let map = Region::of(self.terrain.frame()).grown(1e-3 * self.terrain.cell_size);
        map.nearest(section.place) == section.place
    }

    fn ground(&self, [x, y]: Place) -> f64 {
        self.terrain.height_at(x, y).into()
    }

    /// Each side of the outline faces to its left, so one that runs from left to right faces up.
    fn sweep(&mut self, finish: Finish, sections: &[Section], outline: Outline) {
        for pair in sections.windows(2) {
            if !pair.iter().all(|section| self.is_on_map(section)) {
                continue;
            }
            let [near, far] = [outline(&pair[0]), outline(&pair[1])];
            for side in 0..near.len() - 1 {
                let corners = [(0, near[side]), (0, near[side + 1]), (1, far[side + 1]), (1, far[side])];
                let uv = |(end, [right, _]): (usize, [f64; 2])| {
                    [(0.5 + right / (2.0 * pair[end].half)) as f32, (pair[end].along / self.route.width) as f32]
                };
                self.mesh.0[finish as usize]
                    .add_quad(corners.map(|(end, corner)| pair[end].corner(corner)), corners.map(uv));
            }
        }
    }

    /// An upright rectangle across the road, which faces both ways.
    fn add_wall(&mut self, section: &Section, [left, right]: [f64; 2], [bottom, top]: [f64; 2]) {
        let mut corners =
            [[left, bottom], [right, bottom], [right, top], [left, top]].map(|corner| section.corner(corner));
        if self.is_on_map(section) {
            let faces = &mut self.mesh.0[Finish::Concrete as usize];
            faces.add_quad(corners, [[0.5, 0.0]; 4]);
            corners.reverse();
            faces.add_quad(corners, [[0.5, 0.0]; 4]);
        }
    }

    fn add_run(&mut self, Run { kind, from, to }: Run) {
        let sections = Vec::from_iter((from..=to).map(|station| self.section(self.line.along[station])));
        self.sweep(Finish::Paving, &sections, &|&Section { half, .. }| match kind {
            Span::Ground => vec![[-half, -SKIRT], [-half, LIFT], [half, LIFT], [half, -SKIRT]],
            _ => vec![[-half, LIFT], [half, LIFT]],
        });
        match kind {
            Span::Ground => {}
            Span::Bridge => self.add_bridge(&sections),
            Span::Tunnel => self.sweep(Finish::Lining, &sections, &|&Section { half, .. }| {
                let roof = portals::height(2.0 * half);
                vec![[half, 0.0], [half, roof], [-half, roof], [-half, 0.0]]
            }),
        }
    }

    fn add_bridge(&mut self, sections: &[Section]) {
        self.sweep(Finish::Concrete, sections, &|section| {
            let Section { half, .. } = *section;
            let [thickness, top] = PARAPET.map(|share| share * section.size());
            let girder = GIRDER * section.size();
            let right = [
                [half, 0.0],
                [half, top],
                [half + thickness, top],
                [half + thickness, -0.3 * girder],
                [0.6 * half, -girder],
            ];
            right.into_iter().chain(right.into_iter().rev().map(|[right, up]| [-right, up])).collect()
        });
        let [first, last] = [sections[0], sections[sections.len() - 1]];
        let bays = ((last.along - first.along) / (PIER_SPACING * first.size())).round().max(1.0);
        for pier in 0..=bays as usize {
            let middle = self.section(first.along + (last.along - first.along) * pier as f64 / bays);
            let [thickness, breadth] = [PIER[0] * middle.size(), PIER[1] * middle.half];
            let feet =
                [-middle.half, 0.0, middle.half].map(|right| self.ground(moved(middle.place, middle.right, right)));
            let foot = feet.into_iter().fold(middle.level, f64::min) - middle.level - thickness;
            let ahead = [middle.right[1], -middle.right[0]];
            let faces =
                [-0.5, 0.5].map(|share| Section { place: moved(middle.place, ahead, share * thickness), ..middle });
            let top = -0.5 * GIRDER * middle.size();
            self.sweep(Finish::Concrete, &faces, &|_| {
                vec![[-breadth, foot], [-breadth, top], [breadth, top], [breadth, foot]]
            });
            faces.iter().for_each(|face| self.add_wall(face, [-breadth, breadth], [foot, top]));
        }
    }

    /// A block around the tunnel, which hides the edges of its hole.
    fn add_portal(&mut self, &Portal { from, to, half_width }: &Portal) {
        let margin = PORTAL_MARGIN * self.terrain.cell_size;
        let out = half_width + margin;
        let [from, to] = [(from - margin).max(0.0), (to + margin).min(self.line.length())];
        let count = ((to - from) / (2.0 * out)).ceil().max(1.0);
        let sections =
            Vec::from_iter((0..=count as usize).map(|step| self.section(from + (to - from) * step as f64 / count)));
        let rises = |section: &Section| {
            [-out, 0.0, out].map(|right| self.ground(moved(section.place, section.right, right)) - section.level)
        };
        let [lowest, highest] =
            sections.iter().flat_map(rises).fold([0.0_f64; 2], |[low, high], rise| [low.min(rise), high.max(rise)]);
        let half = sections[0].half;
        let roof = portals::height(2.0 * half);
        let [bottom, top] = [lowest - SKIRT, highest.max(1.25 * roof)];
        self.sweep(Finish::Concrete, &sections, &|_| vec![[-out, bottom], [-out, top], [out, top], [out, bottom]]);
        self.sweep(Finish::Paving, &sections, &|_| vec![[-out, LIFT / 2.0], [out, LIFT / 2.0]]);
        self.sweep(Finish::Lining, &sections, &|_| {
            vec![[1.01 * half, 0.0], [1.01 * half, 1.01 * roof], [-1.01 * half, 1.01 * roof], [-1.01 * half, 0.0]]
        });
        for face in [sections[0], sections[sections.len() - 1]] {
            self.add_wall(&face, [-out, -half], [bottom, top]);
            self.add_wall(&face, [half, out], [bottom, top]);
            self.add_wall(&face, [-half, half], [roof, top]);
        }
    }
}
