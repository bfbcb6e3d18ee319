//! `ranges`: the land that rivers would leave if the ground had been rising beneath them for ever.

mod trunk;
mod uplift;

use self::trunk::Trunk;
use self::uplift::{Setting, Uplift};
use super::working_frame;
use crate::field::Channel;
use crate::field::gaussian::blur;
use crate::field::resample::{self, Inset, Interpolation};
use crate::operations::erode::rivers::turned::LARGEST_WHOLE;
use crate::operations::prelude::*;

/// The coarsest level's cells from one valley to the next.
const FIRST_CELLS: f64 = 4.0;
/// The steps at each level, from the coarsest.
const STEPS: [usize; 5] = [10, 8, 5, 3, 2];
/// The land goes on this share of the spacing past the border, so that ranges run off the map and do not sink to it.
const APRON: f64 = 0.6;
/// With given rivers nothing runs off, and it need only make up for rounding to whole cells.
const GIVEN_APRON: f64 = 0.07;
/// The most valleys across a map, and the most maps across a valley.
const MOST_VALLEYS: f64 = 32.0;
const MOST_MAPS: f64 = 64.0;
/// An automatic talus, in degrees, and how many times steeper it may grow.
const USUAL_TALUS: f64 = 30.0;
const MOST_STEEPENING: f32 = 3.0;
/// In half cells.
const PLAID_BLUR: f64 = 1.3;
/// The lowest share of the relief is ever less cut, so that plains and coasts stay where they are.
const LOWLAND: f32 = 0.01;
/// Peaks of ordinary rock may outgrow the old ground. From this hardness they may less, and from the next hardly at all.
const PLATEAU_HARDNESS: [f32; 2] = [0.5, 0.7];
const PLATEAU_UNEVENNESS: f32 = 0.03;
/// As a share of the spacing. Single beds are too thin to shape a great valley.
const HARDNESS_BLUR: f64 = 0.08;
/// From this hardness the valleys are ever shallower, and at 1 there are none.
const UNCUT_HARDNESS: f32 = 0.9;

parameters! {
    /// Cuts smooth high ground into ranges and the great valleys between them. The old ground sets the height of the
    /// peaks. Rock that `strata` has made hard stays as a plateau with canyons in it, and the very hardest is not cut.
    pub struct Ranges {
        /// Another number puts the valleys elsewhere.
        seed: u32 = Parameter::seed(),
        /// About the distance from one valley to the next. It is held to at least 1/32 of the extent.
        spacing: f64 = Parameter::length(Extent(0.25), 0.6),
        /// No valley is cut below this height.
        floor: Option<f32> = Parameter::height(Fixed(0.0)).automatic("the sea, or the lowest ground"),
        /// The steepest hillside, on average. Peaks fall short of the old ground where they would need a steeper one.
        talus: Option<f64> = Parameter::degrees(USUAL_TALUS, 5.0, 70.0).automatic("30°, or as steep as the peaks need"),
        /// Lower gives long, plain hillsides. Higher gives more side valleys, which cut deeper and fork more.
        branching: f32 = Parameter::share(0.7),
        /// Lower cuts every valley down toward the floor. Higher leaves the side valleys steep, and only the largest level.
        grade: f32 = Parameter::share(0.4),
        /// One great river crosses the map, and most valleys lead to it.
        main_valley: bool = Parameter::flag(false),
        /// Rivers end here, and the sea floor is left alone.
        sea_level: Option<f32> = Parameter::height(Fixed(0.0)).automatic("the project's, or no sea").advanced(),
    }
}

impl Operation for Ranges {
    const CATEGORY: Category = Category::Landform;
    const SPREADS: bool = false;
    const SOURCE: Option<&str> = Some("Whipple and Tucker, Dynamics of the Stream-Power River Incision Model (1999)");

    fn cost(&self, frame: Frame) -> f64 {
        5e7 + 15.0 * frame.whole().work()
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        self.cut(terrain, context, None).await
    }
}

impl Ranges {
    /// With `given`, the metres to some rivers that lie on the floor, all valleys lead to those and none to the border.
    /// They are then fed by the channel `rain`.
    pub(crate) async fn cut(&self, terrain: &mut Terrain, context: &Context<'_>, given: Option<&Grid>) -> Result<()> {
        let sea = self.sea_level.or(context.sea_level).unwrap_or(f32::MIN);
        let [lowest, highest] = terrain.heights.range();
        let floor = self.floor.unwrap_or(lowest).max(sea);
        if highest <= floor {
            return Ok(());
        }
        let own = terrain.frame();
        let spacing = self.spacing.clamp(own.extent() / MOST_VALLEYS, own.extent() * MOST_MAPS);
        let frames = frames(own, spacing, if given.is_some() { GIVEN_APRON } else { APRON });
        let finest = frames[frames.len() - 1];
        let origin = [0, 1].map(|axis| (own.far_corner()[axis] - finest.far_corner()[axis]) / 2.0);
        // Valleys turn on tiny differences. Samples at fixed places are nearer the same at every size than averages are.
        let surround = Inset { frame: finest, origin, outer: own.far_corner() };
        let spread = |grid: Option<&Grid>, usual: f32| match grid {
            Some(grid) => surround.read(grid, Interpolation::Cubic),
            None => Grid::level_at(finest.width, finest.height, usual),
        };
        let mut hardness = spread(terrain.channels.get(Channel::HARDNESS), Channel::HARDNESS.declared().background)?;
        blur(&mut hardness, HARDNESS_BLUR * spacing / finest.cell_size)?;
        let setting = Setting {
            seed: self.seed,
            branching: self.branching,
            grade: self.grade,
            spacing: spacing as f32,
            floor,
            relief: highest - floor,
            sea,
            talus: libm::tan(self.talus.unwrap_or(USUAL_TALUS).to_radians()) as f32,
            most_steepening: if self.talus.is_none() { MOST_STEEPENING } else { 1.0 },
            ground: spread(Some(&terrain.heights), 0.0)?,
            hardness,
            mask: spread(context.weights, 1.0)?,
            trunk: match given {
                Some(_) => Some(Trunk::given(
                    spread(given, 0.0)?,
                    spread(terrain.channels.get(Channel::RAIN), 1.0)?,
                    spacing as f32,
                )?),
                None => self.main_valley.then(|| Trunk::new(self.seed, spacing as f32, finest)).transpose()?,
            },
        };
        let mut uplift = None;
        for (depth, &frame) in frames.iter().enumerate() {
            let mut level = Uplift::new(&setting, depth, frame, uplift)?;
            for step in 0..STEPS[depth] {
                level.step()?;
                context.progress.nth(depth, frames.len()).reach(step + 1, STEPS[depth]).await;
            }
            uplift = Some(level);
        }

        // As a share of the height above the floor, which keeps the input's finer detail in proportion.
        let mut cut = uplift.expect("there is a level").heights;
        let small = working_frame(own, finest.cell_size, LARGEST_WHOLE);
        let ground = spread(Some(&resample::cubic(&terrain.heights, small.width, small.height)?), 0.0)?;
        let lowland = LOWLAND * setting.relief;
        cut.update(|column, row, height| {
            let ground = ground.lanes(column, row);
            let room = lanes::max(ground - floor, f32x4::ZERO);
            let yielding = lanes::saturate((1.0 - setting.hardness.lanes(column, row)) / (1.0 - UNCUT_HARDNESS));
            lanes::max((ground - height) / (room + lowland), splat(-1.0)) * lanes::saturate(room / lowland) * yielding
        });
        // Smoothed on twice the cells, or enlarging would show the grid as a plaid.
        let mut cut = resample::linear(&cut, 2 * cut.width - 1, 2 * cut.height - 1)?;
        blur(&mut cut, PLAID_BLUR)?;
        let inset = Inset { frame: own, origin: origin.map(|metres| -metres), outer: finest.far_corner() };
        let cut = inset.read(&cut, Interpolation::Cubic)?;
        let hardness = inset.read(&setting.hardness, Interpolation::Linear)?;
        let [soft, hard] = PLATEAU_HARDNESS;
        terrain.heights.update(|column, row, height| {
            let cut = cut.lanes(column, row);
            let outgrowing =
                lanes::clamp((hard - hardness.lanes(column, row)) / (hard - soft), PLATEAU_UNEVENNESS, 1.0);
            height - lanes::min(lanes::max(cut, cut * outgrowing), f32x4::ONE) * lanes::max(height - floor, f32x4::ZERO)
        });
        Ok(())
    }
}

/// Each level's, over the map and its apron.
fn frames(own: Frame, spacing: f64, apron: f64) -> Vec<Frame> {
    let cell_size = spacing / FIRST_CELLS;
    let cells = own.far_corner().map(|side| ((side + 2.0 * apron * spacing) / cell_size).round() as usize);
    let frame = |depth: usize| {
        let [width, height] = cells.map(|cells| (cells << depth) + 1);
        Frame { width, height, cell_size: cell_size / f64::from(1 << depth) }
    };
    (0..STEPS.len()).map(frame).take_while(|frame| frame.size() <= LARGEST_WHOLE).collect()
}
