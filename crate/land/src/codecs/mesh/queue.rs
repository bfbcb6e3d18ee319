//! Triangles in order of their error, near enough: a stack for each 64th of an octave.
//!
//! Unlike a heap it costs the same at any length, and it gives neighbors one after another, while they are cached.

const SHIFT: u32 = f32::MANTISSA_DIGITS - 1 - 6;

pub struct Queue {
    stacks: Vec<Vec<u32>>,
    /// The stacks below `floor` and above `top` are empty.
    floor: usize,
    top: usize,
}

#[inline(always)]
pub fn rank(error: f32) -> usize {
    (error.to_bits() >> SHIFT) as usize
}

impl Queue {
    pub fn new() -> Self {
        Self { stacks: vec![Vec::new(); rank(f32::INFINITY) + 1], floor: usize::MAX, top: 0 }
    }

    /// `error` must be above zero.
    #[inline(always)]
    pub fn push(&mut self, triangle: u32, error: f32) {
        self.stacks[rank(error)].push(triangle);
        self.top = self.top.max(rank(error));
        self.floor = self.floor.min(rank(error));
    }

    /// A triangle of the highest rank, with that rank. It may have been replaced since it was pushed.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(u32, usize)> {
        while self.top > self.floor && self.stacks[self.top].is_empty() {
            self.top -= 1;
        }
        Some((self.stacks[self.top].pop()?, self.top))
    }

    pub fn top_error(&self) -> f32 {
        f32::from_bits((self.top as u32) << SHIFT)
    }
}
