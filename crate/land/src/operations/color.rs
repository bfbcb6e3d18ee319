//! A color, as users write it.

use serde::{Deserialize, Serialize};

/// sRGB, as 0xRRGGBB.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Color(pub u32);

impl Color {
    /// Red, green and blue, from 0 to 255.
    pub fn channels(self) -> [f32; 3] {
        [16, 8, 0].map(|shift| f32::from((self.0 >> shift) as u8))
    }

    pub fn of(channels: [f32; 3]) -> Self {
        Self(channels.into_iter().fold(0, |color, channel| color << 8 | u32::from((channel + 0.5) as u8)))
    }

    /// As light adds up, from 0 to 1.
    pub fn linear(self) -> [f32; 3] {
        self.channels().map(|byte| match byte / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            share => libm::powf((share + 0.055) / 1.055, 2.4),
        })
    }

    pub fn of_linear(light: [f32; 3]) -> Self {
        Self::of(light.map(|share| match share {
            ..=0.003_130_8 => 255.0 * 12.92 * share,
            _ => 255.0 * (1.055 * libm::powf(share, 1.0 / 2.4) - 0.055),
        }))
    }

    pub fn scaled(self, factor: f32) -> Self {
        Self::of(self.channels().map(|byte| byte * factor))
    }

    pub fn toward(self, other: Self, share: f32) -> Self {
        let [from, to] = [self, other].map(Self::channels);
        Self::of([0, 1, 2].map(|part| from[part] + share * (to[part] - from[part])))
    }

    pub fn mean(colors: impl ExactSizeIterator<Item = Self>) -> Self {
        let count = colors.len() as f64;
        let add = |sums: [f64; 3], color: Self| [0, 1, 2].map(|part| sums[part] + f64::from(color.channels()[part]));
        Self::of(colors.fold([0.0; 3], add).map(|sum| (sum / count) as f32))
    }
}

impl TryFrom<String> for Color {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let digits = text.trim().strip_prefix('#').unwrap_or_default().chars().map(|digit| digit.to_digit(16));
        let digits = digits.collect::<Option<Vec<_>>>().unwrap_or_default();
        match digits.len() {
            3 => Ok(Self(digits.into_iter().fold(0, |color, digit| color << 8 | (digit * 0x11)))),
            6 => Ok(Self(digits.into_iter().fold(0, |color, digit| color << 4 | digit))),
            _ => Err("not a color"),
        }
    }
}

impl From<Color> for String {
    fn from(color: Color) -> Self {
        format!("#{:06x}", color.0)
    }
}
