//! A mask's values over a rectangle. Most small rectangles lie wholly inside or outside it, and need no grid.

use crate::operations::prelude::*;

#[derive(Debug, PartialEq)]
pub enum Weights {
    Even(f32),
    Varied(Grid),
}

impl Weights {
    pub const NONE: Self = Self::Even(0.0);
    pub const FULL: Self = Self::Even(1.0);

    /// Drops a grid that holds one value.
    pub fn of(grid: Grid) -> Self {
        grid.level().map_or(Self::Varied(grid), Self::Even)
    }

    pub fn simplified(self) -> Self {
        if let Self::Varied(grid) = self { Self::of(grid) } else { self }
    }

    pub fn is(&self, weight: f32) -> bool {
        matches!(self, Self::Even(own) if *own == weight)
    }

    pub fn grid(&self) -> Option<&Grid> {
        if let Self::Varied(grid) = self { Some(grid) } else { None }
    }

    pub fn into_grid(self, area: Rectangle) -> Result<Grid> {
        match self {
            Self::Even(weight) => Grid::level_at(area.width, area.height, weight),
            Self::Varied(grid) => Ok(grid),
        }
    }

    pub fn try_clone(&self) -> Result<Self> {
        match self {
            Self::Even(weight) => Ok(Self::Even(*weight)),
            Self::Varied(grid) => grid.try_clone().map(Self::Varied),
        }
    }

    /// Four neighbors in a row.
    #[inline(always)]
    pub fn lanes(&self, column: usize, row: usize) -> f32x4 {
        match self {
            Self::Even(weight) => splat(*weight),
            Self::Varied(grid) => grid.lanes(column, row),
        }
    }

    /// Bilinear, at positions in samples.
    #[inline(always)]
    pub fn linear(&self, x: f32x4, y: f32x4) -> f32x4 {
        match self {
            Self::Even(weight) => splat(*weight),
            Self::Varied(grid) => grid.linear(x, y),
        }
    }

    #[inline(always)]
    pub fn map(self, kernel: impl Fn(f32x4) -> f32x4 + Sync) -> Self {
        match self {
            Self::Even(weight) => Self::Even(kernel(splat(weight)).to_array()[0]),
            Self::Varied(mut grid) => {
                grid.map(kernel);
                Self::Varied(grid)
            }
        }
    }

    /// `kernel(own weight, the other's)`.
    #[inline(always)]
    pub fn zip(self, other: &Self, kernel: impl Fn(f32x4, f32x4) -> f32x4 + Sync) -> Result<Self> {
        match other {
            Self::Even(weight) => Ok(self.map(|own| kernel(own, splat(*weight)))),
            Self::Varied(others) => {
                let mut grid = self.into_grid(others.whole())?;
                grid.zip(others, kernel);
                Ok(Self::Varied(grid))
            }
        }
    }

    pub fn inverted(self) -> Self {
        self.map(|weight| 1.0 - weight)
    }

    pub fn least(self, other: Self) -> Result<Self> {
        self.settled_by(other, 0.0).or_else(|[own, other]| own.zip(&other, lanes::min))
    }

    pub fn greatest(self, other: Self) -> Result<Self> {
        self.settled_by(other, 1.0).or_else(|[own, other]| own.zip(&other, lanes::max))
    }

    pub fn times(self, other: &Self) -> Result<Self> {
        if self.is(0.0) || other.is(1.0) { Ok(self) } else { self.zip(other, |own, other| own * other) }
    }

    pub fn plus(self, other: &Self) -> Result<Self> {
        if other.is(0.0) { Ok(self) } else { self.zip(other, |own, other| own + other) }
    }

    /// The one that decides, where either is evenly the weight that `wins`, or its opposite. Otherwise both.
    fn settled_by(self, other: Self, wins: f32) -> Result<Self, [Self; 2]> {
        if self.is(wins) || other.is(1.0 - wins) {
            Ok(self)
        } else if other.is(wins) || self.is(1.0 - wins) {
            Ok(other)
        } else {
            Err([self, other])
        }
    }
}
