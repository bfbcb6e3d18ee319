//! Places a set's objects. Each has a fixed place in an endless pattern, and only the ground there decides whether it
//! stands, so an edit moves no object elsewhere.

use wide::u32x4;

use super::poisson::{self, Bucket};
use super::{LandCover, ObjectKind, ScatterSet, Spacings};
use crate::field::Region;
use crate::field::footprint::Footprint;
use crate::field::lanes::{ease, lerp};
use crate::field::random::{self, stream};
use crate::operations::mask::Weights;
use crate::operations::prelude::*;
use crate::operations::repeat::{Isometry, Repeat};
use crate::steps::{Progress, Work};

/// Of all sets together, where all are asked for at once.
const MOST_OBJECTS: usize = 4_000_000;
/// The cells along each side of the squares whose masks are worked out together.
const SQUARE: usize = 128;
/// In spacings. Sets differ by where they start in the pattern, within this.
const PATTERN_SHIFT: f64 = 56.0;
/// Clumps lie where their noise passes this, and take so much more of it to fill.
const CLUMP_FROM: f32 = 0.05;
const CLUMP_EDGE: f32 = 0.3;
/// The share of water that keeps objects off: what a sample that is half water leaves at its cell's far corner.
const WET: f32 = 0.125;
/// How fast the lowland's kind of tree takes over below the tree line.
const KIND_CHANGE: f32 = 2.6;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Object {
    /// Metres east and south.
    pub x: f32,
    pub y: f32,
    /// The ground's height at its foot.
    pub elevation: f32,
    pub scale: f32,
    /// Whole degrees, clockwise seen from above.
    pub rotation: f32,
    /// The east and south parts of the unit vector that runs up through it.
    pub lean: [f32; 2],
    /// Its index in [`Self::KINDS`].
    pub kind: f32,
}

impl Object {
    pub const KINDS: [ObjectKind; 5] =
        [ObjectKind::Broadleaf, ObjectKind::Conifer, ObjectKind::Bush, ObjectKind::Rock, ObjectKind::StandIn];

    /// Never [`ObjectKind::Tree`], which is one of the others by where it stands.
    pub fn kind(&self) -> ObjectKind {
        Self::KINDS[self.kind as usize]
    }

    /// Eight for each, in the order of the fields.
    pub fn numbers(objects: &[Self]) -> Result<Vec<f32>> {
        let mut numbers = crate::field::reserved(objects.len())?;
        numbers.extend(objects.iter().map(|&Self { x, y, elevation, scale, rotation, lean: [east, south], kind }| {
            [x, y, elevation, scale, rotation, east, south, kind]
        }));
        Ok(numbers.into_flattened())
    }

    pub fn moved(self, [east, south]: [f64; 2]) -> Self {
        Self { x: (f64::from(self.x) + east) as f32, y: (f64::from(self.y) + south) as f32, ..self }
    }

    fn copied(self, copy: Isometry) -> Self {
        let [x, y] = copy.place([self.x.into(), self.y.into()]).map(|metres| metres as f32);
        Self { x, y, rotation: copy.bearing(self.rotation.into()) as f32, lean: copy.direction(self.lean), ..self }
    }
}

/// One set, ready to be placed.
struct Placer<'a> {
    cover: &'a LandCover<'a>,
    set: &'a ScatterSet,
    spacing: f64,
    clump_size: f64,
    clearance: f64,
    seed: u32,
    /// Where the pattern's corner lies.
    anchor: [f64; 2],
    /// The lowland's kind and the upland's.
    kinds: [f32; 2],
}

/// What decides whether objects stand in one square.
struct Chances {
    area: Rectangle,
    mask: Weights,
    /// What the brush makes of a chance of 0, and of one of 1.
    painted: [Weights; 2],
    /// Above a half on water and in holes.
    barred: Weights,
    footprints: Vec<Footprint>,
}

impl LandCover<'_> {
    /// Adds the objects of a set that stand in `region`, but for those on its east and south borders.
    pub fn objects(&self, set: &ScatterSet, region: Region, objects: &mut Vec<Object>) -> Result<()> {
        let placer = Placer::new(self, set);
        let map = self.terrain.frame();
        let Some(repeat) = self.scenery.repeat.map(|repeat| Repeat::of(repeat.mode, map.into())) else {
            return placer.place(region.corner(), region.far_corner(), objects);
        };
        // An object on a seam would crowd its own copy.
        let limits = repeat.source_limits().map(|limit| limit - placer.spacing / 2.0);
        let copies = Repeat::copies(Some(repeat));
        let is_dry = |object: &Object| copies.clone().all(|copy| self.is_dry(&object.copied(copy)));
        let is_inside = |object: &Object| {
            let within = |axis: usize| region.corner()[axis] as f32..region.far_corner()[axis] as f32;
            within(0).contains(&object.x) && within(1).contains(&object.y)
        };
        for copy in copies.clone() {
            let source = copy.inverse().region(region).grown(1e-5 * map.extent());
            let mut originals = Vec::new();
            placer.place(
                source.corner(),
                [0, 1].map(|axis| source.far_corner()[axis].min(limits[axis])),
                &mut originals,
            )?;
            let copied = originals.into_iter().filter(is_dry).map(|object| object.copied(copy)).filter(is_inside);
            let grounded = |object: Object| Object {
                elevation: self.terrain.height_at(object.x.into(), object.y.into()),
                ..object
            };
            objects.extend(copied.map(grounded));
        }
        Ok(())
    }

    /// All of a set's. Refused once they pass the limit, with the `earlier` ones of other sets.
    pub fn all_objects<'a>(
        &'a self,
        set: &'a ScatterSet,
        earlier: usize,
        progress: &'a Progress,
    ) -> Work<'a, Result<Vec<Object>>> {
        Box::pin(async move {
            let side = SQUARE as f64 * self.frame().cell_size;
            let [across, down] = self.terrain.frame().far_corner().map(|metres| (metres / side).ceil() as usize);
            let mut objects = Vec::new();
            for square in 0..across * down {
                let [from, to] =
                    [0, 1].map(|step| [square % across, square / across].map(|at| (at + step) as f64 * side));
                self.objects(set, Region::between(from, to), &mut objects)?;
                if earlier + objects.len() > MOST_OBJECTS {
                    let limit = format!("the map has more than {} million objects", MOST_OBJECTS / 1_000_000);
                    let advice = format!("widen the spacing of \"{}\", or narrow its mask", set.scatter.name);
                    return Err(Error::Refused(format!("{limit}: {advice}")));
                }
                progress.reach(square, across * down).await;
            }
            Ok(objects)
        })
    }

    #[inline(always)]
    fn is_dry(&self, object: &Object) -> bool {
        let is_in_lake = || object.elevation < self.overview.levels.at(object.x.into(), object.y.into());
        object.elevation >= self.scenery.sea_level && (self.overview.levels.is_dry() || !is_in_lake())
    }
}

impl<'a> Placer<'a> {
    fn new(cover: &'a LandCover<'a>, set: &'a ScatterSet) -> Self {
        let scatter = &set.scatter;
        let is_of_theme = scatter.kind == ObjectKind::Tree;
        let seed = stream(stream(scatter.seed, set.id), if is_of_theme { cover.rules.tree_seed } else { 0 });
        let Spacings { spacing, clump_size, clearance } = cover.scenery.spacings_of(scatter, cover.terrain.frame());
        let shift = |axis: usize| f64::from(random::at(axis, 0, seed)) * PATTERN_SHIFT * spacing;
        let kinds = if is_of_theme { cover.rules.country.trees } else { [scatter.kind; 2] };
        Self {
            cover,
            set,
            spacing,
            clump_size,
            clearance,
            seed,
            anchor: [0, 1].map(|axis| shift(axis) - cover.scenery.origin[axis]),
            kinds: kinds.map(|kind| Object::KINDS.iter().position(|&own| own == kind).unwrap_or(0) as f32),
        }
    }

    /// Adds those from one corner up to another, a square of the map at a time.
    fn place(&self, from: [f64; 2], to: [f64; 2], objects: &mut Vec<Object>) -> Result<()> {
        let side = SQUARE as f64 * self.cover.frame().cell_size;
        let far_corner = self.cover.terrain.frame().far_corner();
        let spans = |axis: usize| {
            let [from, to] = [from[axis].max(0.0), to[axis].min(far_corner[axis])];
            let span = move |index: usize| [from.max(index as f64 * side), to.min((index + 1) as f64 * side)];
            ((from / side) as usize..=(to / side) as usize).map(span).filter(|[from, to]| from < to)
        };
        for [north, south] in spans(1) {
            for [west, east] in spans(0) {
                let square = Region::between([west, north], [east, south]);
                let Some(chances) = self.chances(square)? else { continue };
                let within = [[west, east], [north, south]].map(|span| span.map(|metres| metres as f32));
                for bucket in poisson::buckets(square, self.anchor, self.spacing) {
                    objects.try_reserve(lanes::LANES * bucket.points.len()).map_err(|_| too_many(objects))?;
                    self.place_bucket(&bucket, within, &chances, objects);
                }
            }
        }
        Ok(())
    }

    /// None, where no object can stand.
    fn chances(&self, square: Region) -> Result<Option<Chances>> {
        let cover = self.cover;
        let frame = cover.frame();
        let around = square.grown(1.01 * frame.cell_size);
        let area = frame.covering(around.corner(), around.far_corner());
        let mask = self.set.scatter.mask.as_ref().map_or(Ok(Weights::FULL), |mask| cover.unrepeated(mask, area))?;
        let paint = |weights| self.set.painting.over(weights, frame, area);
        let painted = [paint(Weights::NONE)?, paint(Weights::FULL)?];
        if mask.is(0.0) && painted[0].is(0.0) {
            return Ok(None);
        }
        let wet = cover.water_share(area)?.map(|share| share * (0.5 / WET));
        let barred = wet.greatest(cover.holes(area)?)?;
        let is_near = |footprint: &&Footprint| footprint.bounds(self.clearance).meets(square);
        let footprints = cover.scenery.features.footprints.all().filter(is_near).copied().collect();
        Ok(Some(Chances { area, mask, painted, barred, footprints }))
    }

    fn place_bucket(&self, bucket: &Bucket, within: [[f32; 2]; 2], chances: &Chances, objects: &mut Vec<Object>) {
        let scatter = &self.set.scatter;
        let terrain = self.cover.terrain;
        let is_near = |footprint: &&Footprint| footprint.bounds(self.clearance).meets(bucket.region);
        let footprints = Vec::from_iter(chances.footprints.iter().filter(is_near));
        let bucket_seed = stream(stream(self.seed, bucket.index[0] as u32), bucket.index[1] as u32);
        let to_cells = (1.0 / self.cover.frame().cell_size) as f32;
        let to_samples = (1.0 / terrain.cell_size) as f32;
        for (index, units) in bucket.points.iter().enumerate() {
            let [x, y] = [0, 1].map(|axis| units[axis] * self.spacing as f32 + bucket.region.corner()[axis] as f32);
            let is_within = |metres: f32x4, [from, to]: [f32; 2]| metres.simd_ge(from) & metres.simd_lt(to);
            let is_here = is_within(x, within[0]) & is_within(y, within[1]);
            if is_here.none() {
                continue;
            }
            let [x, y] = [x & is_here, y & is_here];
            let dice = |throw: usize| random::along_row(lanes::LANES * index, throw, bucket_seed) * 0.5 + 0.5;
            let across = x * to_cells - chances.area.column as f32;
            let down = y * to_cells - chances.area.row as f32;
            let natural = chances.mask.linear(across, down) * scatter.density * self.clumps(x, y);
            let [least, most] = chances.painted.each_ref().map(|weights| weights.linear(across, down));
            let chance = lerp(least, most, natural);
            let mut stands = is_here & dice(0).simd_lt(chance) & chances.barred.linear(across, down).simd_lt(0.5);
            for footprint in &footprints {
                stands &= footprint.distance(x, y).simd_ge(self.clearance as f32);
            }
            if stands.none() {
                continue;
            }
            let [across, down] = [x * to_samples, y * to_samples];
            let elevation = terrain.heights.linear(across, down);
            let (size, kind) = self.growth(elevation, chance, [dice(1), dice(2)]);
            let scale =
                lanes::clamp(lerp(splat(scatter.scale[0]), splat(scatter.scale[1]), size), 0.0, scatter.scale[1]);
            let [east, south] = self.lean(across, down);
            let first = f32x4::transpose([x, y, elevation, scale]);
            let second = f32x4::transpose([(dice(3) * 359.0).round(), east, south, kind]);
            for lane in (0..lanes::LANES).filter(|lane| stands.to_bitmask() >> lane & 1 == 1) {
                let [x, y, elevation, scale] = first[lane].to_array();
                let [rotation, east, south, kind] = second[lane].to_array();
                let object = Object { x, y, elevation, scale, rotation, lean: [east, south], kind };
                objects.extend(self.cover.is_dry(&object).then_some(object));
            }
        }
    }

    /// The share of the chance that clumping leaves.
    #[inline(always)]
    fn clumps(&self, x: f32x4, y: f32x4) -> f32x4 {
        let scatter = &self.set.scatter;
        if scatter.clumping == 0.0 {
            return f32x4::ONE;
        }
        let scale = (2.0 / self.clump_size) as f32;
        let [x, y] = [(x - self.anchor[0] as f32) * scale, (y - self.anchor[1] as f32) * scale];
        // Each octave is turned another way, so that no lattice shows.
        let broad = value_noise(x * 0.8 + y * 0.6, y * 0.8 - x * 0.6, self.seed);
        let fine = value_noise(x * 2.1 - y * 0.7, y * 2.1 + x * 0.7, !self.seed);
        1.0 - scatter.clumping * (1.0 - ease((broad + 0.4 * fine - CLUMP_FROM) / CLUMP_EDGE + 0.5))
    }

    /// Where in its range of scales each lies, and its kind.
    #[inline(always)]
    fn growth(&self, elevation: f32x4, chance: f32x4, [size, kind]: [f32x4; 2]) -> (f32x4, f32x4) {
        if self.set.scatter.kind != ObjectKind::Tree {
            return (size, splat(self.kinds[0]));
        }
        let exposure = self.cover.rules.exposure(elevation);
        let is_upland = (kind * kind).simd_lt(1.0 + KIND_CHANGE * exposure);
        // Trees are stunted toward the tree line, and younger at the wood's edge.
        let by_chance = 0.4 + 0.6 * size;
        let by_exposure = lanes::clamp(0.65 - 3.5 * exposure, 0.45, 1.0);
        let by_age = 0.7 + 0.3 * chance;
        (by_chance * by_exposure * by_age, is_upland.select(splat(self.kinds[1]), splat(self.kinds[0])))
    }

    /// At positions in samples.
    #[inline(always)]
    fn lean(&self, x: f32x4, y: f32x4) -> [f32x4; 2] {
        let lean = self.set.scatter.lean;
        if lean == 0.0 {
            return [f32x4::ZERO; 2];
        }
        let terrain = self.cover.terrain;
        let fall = |east: f32, south: f32| {
            let [before, after] = [-0.5, 0.5].map(|way| terrain.heights.linear(x + way * east, y + way * south));
            (before - after) * (1.0 / terrain.cell_size) as f32
        };
        let unit = |east: f32x4, up: f32x4, south: f32x4| {
            let scale = 1.0 / (east * east + up * up + south * south).sqrt();
            [east * scale, up * scale, south * scale]
        };
        let [east, up, south] = unit(fall(1.0, 0.0), f32x4::ONE, fall(0.0, 1.0));
        let [east, _, south] = unit(east * lean, 1.0 + (up - 1.0) * lean, south * lean);
        [east, south]
    }
}

fn too_many(objects: &[Object]) -> Error {
    Error::OutOfMemory { bytes: size_of_val(objects) }
}

/// From −1 to 1, at any places. The generators' noise is for grids alone.
#[inline(always)]
fn value_noise(x: f32x4, y: f32x4, seed: u32) -> f32x4 {
    let [column, row] = [x, y].map(|place| lanes::whole(place.floor()).cast_unsigned());
    let corner =
        |east, south| random::signed(random::hash(column + u32x4::splat(east), row + u32x4::splat(south), seed));
    let [across, down] = [x, y].map(|place| ease(place - place.floor()));
    lerp(lerp(corner(0, 0), corner(1, 0), across), lerp(corner(0, 1), corner(1, 1), across), down)
}
