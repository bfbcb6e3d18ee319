//! The two ways that web maps pack metres into red, green and blue.

pub struct Packing {
    pub name: &'static str,
    steps_in_metre: f64,
    lowest: f64,
}

pub const TERRAIN_RGB: Packing = Packing { name: "Terrain-RGB", steps_in_metre: 10.0, lowest: -10_000.0 };
pub const TERRARIUM: Packing = Packing { name: "Terrarium", steps_in_metre: 256.0, lowest: -32_768.0 };

impl Packing {
    #[inline(always)]
    pub fn metres(&self, pixel: &[u8]) -> f32 {
        self.of_steps(u32::from_be_bytes([0, pixel[0], pixel[1], pixel[2]])) as f32
    }

    /// The metres of black and of white.
    pub fn range(&self) -> [f64; 2] {
        [0, 0xff_ffff].map(|steps| self.of_steps(steps))
    }

    #[inline(always)]
    fn of_steps(&self, steps: u32) -> f64 {
        f64::from(steps) / self.steps_in_metre + self.lowest
    }
}
