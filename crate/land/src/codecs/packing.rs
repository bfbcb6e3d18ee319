//! The ways that web maps pack metres into red, green and blue.

pub struct Packing {
    pub name: &'static str,
    steps_in_metre: f64,
    lowest: f64,
    /// Whether the top bit is a sign. That bit alone marks a void.
    is_signed: bool,
}

pub const TERRAIN_RGB: Packing =
    Packing { name: "Terrain-RGB", steps_in_metre: 10.0, lowest: -10_000.0, is_signed: false };
pub const TERRARIUM: Packing =
    Packing { name: "Terrarium", steps_in_metre: 256.0, lowest: -32_768.0, is_signed: false };
/// That of the Geospatial Information Authority of Japan.
pub const GSI: Packing = Packing { name: "GSI", steps_in_metre: 100.0, lowest: 0.0, is_signed: true };

const SIGN: i32 = 1 << 23;

impl Packing {
    #[inline(always)]
    pub fn metres(&self, pixel: &[u8]) -> f32 {
        match i32::from_be_bytes([0, pixel[0], pixel[1], pixel[2]]) {
            SIGN if self.is_signed => f32::NAN,
            steps @ SIGN.. if self.is_signed => self.of_steps(steps - 2 * SIGN) as f32,
            steps => self.of_steps(steps) as f32,
        }
    }

    /// The metres of black and of white.
    pub fn range(&self) -> [f64; 2] {
        [0, 0xff_ffff].map(|steps| self.of_steps(steps))
    }

    #[inline(always)]
    fn of_steps(&self, steps: i32) -> f64 {
        f64::from(steps) / self.steps_in_metre + self.lowest
    }
}
