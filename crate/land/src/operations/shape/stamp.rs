//! `stamp`: a ready-made form, or another heightmap, pressed into the land.

use super::reshape;
use crate::field::resample;
use crate::operations::prelude::*;

/// In shares of the radius, from a mesa's foot inward: its apron's width, and its cliff's start and width.
const APRON_WIDTH: f32 = 0.42;
const CLIFF_START: f32 = 0.34;
const CLIFF_WIDTH: f32 = 0.1;
/// Their shares of its height.
const APRON_RISE: f32 = 0.45;
const CLIFF_RISE: f32 = 0.55;

/// A bowl out to a rim, and a concave flank beyond it.
struct Bowl {
    /// A share of the radius.
    rim: f32,
    /// Shares of the stamp's height.
    floor: f32,
    crest: f32,
}

const CRATER: Bowl = Bowl { rim: 0.6, floor: -0.65, crest: 0.35 };
const VOLCANO: Bowl = Bowl { rim: 0.11, floor: 0.8, crest: 1.0 };

choices! {
    pub enum Form { Dome, Cone, Mesa, Crater, Volcano }
}

parameters! {
    /// Adds a built-in form or another heightmap to the ground, moved, turned and scaled.
    pub struct Stamp {
        /// The built-in form, used when there is no `image`.
        form: Form = Parameter::choice(Form::Volcano),
        /// A heightmap to place instead. Its lowest point adds nothing, and its highest adds `height`.
        image: Option<AssetId> = Parameter::asset().automatic("the built-in form"),
        /// The center, east of the north-west corner.
        x: f64 = Parameter::east(0.5),
        /// The center, south of the north-west corner.
        y: f64 = Parameter::south(0.5),
        /// Half the stamp's longer side.
        radius: f64 = Parameter::length(ShortSide(0.35), 0.75),
        /// The rise at the stamp's highest point, or a crater's depth below its rim. Negative turns it over.
        height: f32 = Parameter::height(ShortSide(0.14)),
        /// The turn, clockwise seen from above.
        rotation: f64 = Parameter::degrees(0.0, -360.0, 360.0).slider(-180.0, 180.0),
        /// Lower squeezes the stamp from its own north and south.
        aspect: f64 = Parameter::number(1.0, 0.05, 1.0),
        /// The outer share of an image over which it fades into the ground.
        falloff: f32 = Parameter::share(0.3).advanced(),
    }
}

impl Operation for Stamp {
    const CATEGORY: Category = Category::Shape;

    fn area(&self, frame: Frame) -> Rectangle {
        let (sine, cosine) = libm::sincos(self.rotation.to_radians());
        let to_corners = if self.image.is_some() { sine.abs() + cosine.abs() } else { 1.0 };
        frame.around(self.x, self.y, self.radius * to_corners)
    }

    fn reach(&self, _: Frame) -> Reach {
        Reach::Point
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let Some(id) = &self.image else {
            self.press(terrain, |x, y| self.form.profile(lanes::min((x * x + y * y).sqrt(), f32x4::ONE)));
            return Ok(());
        };
        let source = context.asset("image", id)?;
        let mut image = reduced(source, self.radius, terrain.cell_size)?;
        let [low, high] = source.heights.range();
        image.map(|height| (height - low) / (high - low).max(1e-20));
        let half = [image.width, image.height].map(|samples| (samples - 1) as f32 / 2.0);
        let scale = half[0].max(half[1]);
        self.press(terrain, |x, y| {
            let fade =
                |place: f32x4, half: f32| lanes::ease(super::taper(place * (scale / half), 0.0, 1.0, self.falloff));
            image.cubic(x * scale + half[0], y * scale + half[1]) * fade(x, half[0]) * fade(y, half[1])
        });
        Ok(())
    }
}

/// An image with no more samples than the map has under it, so that it does not alias.
pub(super) fn reduced(source: &Terrain, radius: f64, cell_size: f64) -> Result<Grid> {
    let cells = (2.0 * radius / cell_size).ceil() as usize;
    let frame = source.frame().with_size(cells.saturating_add(1).clamp(2, source.frame().size()));
    resample::cubic(&source.heights, frame.width, frame.height)
}

impl Stamp {
    /// Adds `shape(x, y)`, whose axes are the stamp's own and reach 1 at its radius.
    #[inline(always)]
    fn press(&self, terrain: &mut Terrain, shape: impl Fn(f32x4, f32x4) -> f32x4) {
        let (sine, cosine) = libm::sincos(self.rotation.to_radians());
        let sine = (sine / self.radius) as f32;
        let cosine = (cosine / self.radius) as f32;
        let squeeze = (1.0 / self.aspect) as f32;
        reshape(terrain, self.area(terrain.frame()), [self.x, self.y, 2.0 * self.radius], |east, south, height| {
            height + shape(east * cosine + south * sine, (south * cosine - east * sine) * squeeze) * self.height
        });
    }
}

impl Form {
    /// The height at a share of the way out. Each is 0 at 1.
    #[inline(always)]
    fn profile(self, out: f32x4) -> f32x4 {
        let inward = 1.0 - out;
        let rimmed = |Bowl { rim, floor, crest }| {
            let bowl = out * (1.0 / rim);
            let flank = inward * (1.0 / (1.0 - rim));
            out.simd_lt(rim).select(floor + (crest - floor) * bowl * bowl, flank * flank * (0.7 + 0.3 * flank) * crest)
        };
        match self {
            Self::Dome => (1.0 - out * out) * (1.0 - out * out),
            Self::Cone => inward,
            Self::Mesa => {
                let apron = lanes::saturate(inward * (1.0 / APRON_WIDTH));
                let cliff = lanes::ease((inward - CLIFF_START) * (1.0 / CLIFF_WIDTH));
                APRON_RISE * apron * apron + CLIFF_RISE * cliff
            }
            Self::Crater => rimmed(CRATER),
            Self::Volcano => rimmed(VOLCANO),
        }
    }
}
