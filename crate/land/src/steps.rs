//! Long work in short steps.
//!
//! The work is an ordinary `async fn` that awaits [`Progress::reach`] wherever it can pause. There is no
//! runtime: a [`Job`] resumes it one step at a time, and dropping the job cancels it.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

/// An `async fn` is compiled where it is awaited. One whose loops must stay in this crate gives this instead.
pub type Work<'a, T> = Pin<Box<dyn Future<Output = T> + 'a>>;

/// A stretch of a job's progress bar.
#[derive(Clone)]
pub struct Progress {
    done: Rc<Cell<f32>>,
    start: f32,
    length: f32,
}

impl Default for Progress {
    fn default() -> Self {
        Self { done: Rc::default(), start: 0.0, length: 1.0 }
    }
}

impl Progress {
    /// The stretch between two shares of this one.
    pub fn part(&self, from: f32, to: f32) -> Self {
        Self { done: self.done.clone(), start: self.start + from * self.length, length: (to - from) * self.length }
    }

    /// One of `count` equal stretches.
    pub fn nth(&self, index: usize, count: usize) -> Self {
        self.part(index as f32 / count as f32, (index + 1) as f32 / count as f32)
    }

    /// Reports that `done` of `count` pieces are finished, and ends the step.
    pub async fn reach(&self, done: usize, count: usize) {
        let share = self.start + self.length * done as f32 / count as f32;
        self.done.set(share.clamp(self.done.get(), 1.0));
        let mut paused = false;
        poll_fn(|_| if std::mem::replace(&mut paused, true) { Poll::Ready(()) } else { Poll::Pending }).await;
    }
}

pub struct Job<T> {
    work: Work<'static, T>,
    progress: Progress,
}

impl<T> Job<T> {
    pub fn new<Steps: Future<Output = T> + 'static>(start: impl FnOnce(Progress) -> Steps) -> Self {
        let progress = Progress::default();
        Self { work: Box::pin(start(progress.clone())), progress }
    }

    /// Runs one step. Gives the result once, after which the job must not be stepped again.
    pub fn step(&mut self) -> Option<T> {
        resume(self.work.as_mut())
    }

    /// From 0 to 1, never falling.
    pub fn progress(&self) -> f32 {
        self.progress.done.get()
    }
}

/// Runs every step at once.
pub fn finish<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        if let Some(result) = resume(work.as_mut()) {
            return result;
        }
    }
}

fn resume<T>(work: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Option<T> {
    match work.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => Some(result),
        Poll::Pending => None,
    }
}
