//! `inlay`: another heightmap, set into the land at its own heights.

use super::stamp::reduced;
use crate::field::Channels;
use crate::operations::blend::Combine;
use crate::operations::prelude::*;

pub const USUAL_FEATHER: f64 = 0.3;
/// The places along each side at which its edge is compared with the land.
const EDGE_PLACES: usize = 32;
/// In cells: how far beyond its edge rounding can leave a sample that lies on it.
const DUST: f64 = 1e-3;

/// Dividing makes the land at most ten times as high.
const LEAST_DIVISOR: f32 = 0.1;

choices! {
    pub enum BlendMode { Replace, Add, Subtract, Multiply, Divide, Min, Max }
}

parameters! {
    /// Sets another heightmap into the land with its own relief. It can be moved, turned, scaled and feathered.
    pub struct Inlay {
        /// The heightmap.
        image: AssetId = Parameter::asset(),
        /// The center, east of the north-west corner.
        x: f64 = Parameter::east(0.5),
        /// The center, south of the north-west corner.
        y: f64 = Parameter::south(0.5),
        /// Half its longer side. Its heights stay as they are.
        radius: Option<f64> = Parameter::length(Fixed(1.0), 1.0).automatic("its true size"),
        /// The turn, clockwise seen from above.
        rotation: f64 = Parameter::degrees(0.0, -360.0, 360.0).slider(-180.0, 180.0),
        /// The share of the way from its edge to its middle over which it fades into the land around it.
        feather: f32 = Parameter::share(USUAL_FEATHER),
        /// How its heights meet those of the land. To multiply or divide, they are taken as shares of its highest point.
        blend_mode: BlendMode = Parameter::choice(BlendMode::Replace),
        /// Added to its heights.
        lift: f32 = Parameter::height(Fixed(0.0)),
        /// Also lifts or lowers it until its edge is, on average, as high as the land there.
        meets_ground: bool = Parameter::flag(false),
        /// Multiplies its heights.
        exaggeration: f32 = Parameter::number(1.0, -1e6, 1e6).slider(0.0, 3.0),
    }
}

/// The heightmap as it lies on the land.
struct Footprint<'a> {
    inlay: &'a Inlay,
    image: Grid,
    /// From its center to its own east and south edges.
    half: [f64; 2],
    sine: f64,
    cosine: f64,
}

impl Operation for Inlay {
    const CATEGORY: Category = Category::Shape;

    fn reach(&self, _: Frame) -> Reach {
        if self.meets_ground { Reach::Map } else { Reach::Point }
    }

    fn cost(&self, frame: Frame) -> f64 {
        20.0 * frame.whole().work()
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let source = context.asset("image", &self.image)?;
        let (sine, cosine) = libm::sincos(self.rotation.to_radians());
        let half = self.half_sides(source.frame());
        let footprint = Footprint {
            inlay: self,
            image: reduced(source, half[0].max(half[1]), terrain.cell_size)?,
            half,
            sine,
            cosine,
        };
        let lift = self.lift + if self.meets_ground { footprint.depth_below(terrain, context) } else { 0.0 };
        let cell_size = terrain.cell_size;
        let weights = Grid::from_lanes(terrain.heights.width, terrain.heights.height, |column, row| {
            footprint.weight(footprint.own_place(column, row, cell_size), cell_size)
        })?;
        let combine = self.blend_mode.combine();
        let top = source.heights.range()[1].max(f32::MIN_POSITIVE);
        // What erosion left on the old land does not lie on the new.
        if combine.is_none() {
            terrain.channels = terrain.channels.blended(&Channels::default(), 1.0, Some(&weights), terrain.frame())?;
        }
        terrain.heights.update(|column, row, old| {
            let weight = weights.lanes(column, row);
            if !weight.simd_gt(0.0).any() {
                return old;
            }
            let height = footprint.height(footprint.own_place(column, row, cell_size));
            let own = match self.blend_mode {
                BlendMode::Multiply => lanes::max(height / top, f32x4::ZERO),
                BlendMode::Divide => lanes::max(height / top, splat(LEAST_DIVISOR)),
                _ => height + lift,
            };
            let own = lanes::clamp(own, -crate::field::HEIGHT_LIMIT, crate::field::HEIGHT_LIMIT);
            lanes::mix(old, combine.map_or(own, |combine| combine.of(old, own)), weight)
        });
        Ok(())
    }
}

impl Inlay {
    /// From its center to its own east and south edges, for an image on this frame.
    pub fn half_sides(&self, image: Frame) -> [f64; 2] {
        image.far_corner().map(|side| side / image.extent() * self.radius.unwrap_or(image.extent() / 2.0))
    }

    /// The place of a point along its own axes, which reach 1 at its edges.
    pub fn place(&self, half_sides: [f64; 2], [x, y]: [f64; 2]) -> [f64; 2] {
        let (sine, cosine) = libm::sincos(self.rotation.to_radians());
        let [east, south] = [x * half_sides[0], y * half_sides[1]];
        [self.x + east * cosine - south * sine, self.y + east * sine + south * cosine]
    }
}

impl BlendMode {
    fn combine(self) -> Option<Combine> {
        Some(match self {
            Self::Replace => return None,
            Self::Add => Combine::Add,
            Self::Subtract => Combine::Subtract,
            Self::Multiply => Combine::Multiply,
            Self::Divide => Combine::Divide,
            Self::Min => Combine::Min,
            Self::Max => Combine::Max,
        })
    }
}

impl Footprint<'_> {
    /// That of four samples of the map, along its own axes, which reach 1 at its edges.
    #[inline(always)]
    fn own_place(&self, column: usize, row: usize, cell_size: f64) -> [f32x4; 2] {
        let south = row as f64 * cell_size - self.inlay.y;
        let east = [0, 1, 2, 3].map(|lane| (column + lane) as f64 * cell_size - self.inlay.x);
        let along = |of_east: f64, of_south: f64, half: f64| {
            f32x4::from_array(east.map(|east| ((east * of_east + south * of_south) * (1.0 / half)) as f32))
        };
        [along(self.cosine, self.sine, self.half[0]), along(-self.sine, self.cosine, self.half[1])]
    }

    #[inline(always)]
    fn weight(&self, place: [f32x4; 2], cell_size: f64) -> f32x4 {
        let width = f64::from(self.inlay.feather) * self.half[0].min(self.half[1]);
        let fade = |axis: usize| {
            let inside = (1.0 - place[axis].abs()) * self.half[axis] as f32;
            match width > DUST * cell_size {
                true => lanes::ease(inside * (1.0 / width) as f32),
                false => inside.simd_ge(-(DUST * cell_size) as f32) & f32x4::ONE,
            }
        };
        fade(0) * fade(1)
    }

    #[inline(always)]
    fn height(&self, [x, y]: [f32x4; 2]) -> f32x4 {
        let [across, down] = [self.image.width, self.image.height].map(|samples| (samples - 1) as f32 / 2.0);
        self.image.cubic_call(x * across + across, y * down + down) * self.inlay.exaggeration
    }

    /// The mean height of the land above its edge.
    fn depth_below(&self, terrain: &Terrain, context: &Context) -> f32 {
        let shares = (0..EDGE_PLACES).map(|index| (2 * index) as f64 / EDGE_PLACES as f64 - 1.0);
        let depth = |[x, y]: [f64; 2]| {
            let place = self.inlay.place(self.half, [x, y]);
            context.height_at(terrain, place)
                - f64::from(self.height([x, y].map(|part| splat(part as f32))).to_array()[0])
        };
        let sum: f64 =
            shares.flat_map(|share| [[share, -1.0], [1.0, share], [-share, 1.0], [-1.0, -share]]).map(depth).sum();
        (sum / (4 * EDGE_PLACES) as f64) as f32
    }
}
