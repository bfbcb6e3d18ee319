//! Shares work among threads where a pool has been started, and otherwise runs it on the calling thread.
//!
//! How work is divided must never show in its result.

use std::cell::Cell;
use std::ops::Range;
use std::sync::{Mutex, OnceLock};

use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use super::Rectangle;

/// Known when compiling, so that the plain wasm build holds none of the pool.
pub const HAS_THREADS: bool = cfg!(any(not(target_arch = "wasm32"), target_feature = "atomics"));
/// Waking a thread takes about as long as a light kernel does on this many samples.
const LEAST_BAND: usize = 1 << 16;
/// Several for each thread, so that none waits long for the last.
const PIECES_A_THREAD: usize = 4;

static POOL: OnceLock<ThreadPool> = OnceLock::new();

thread_local! {
    /// While a thread does its part of shared work, any work inside that stays on it.
    static IS_SHARING: Cell<bool> = const { Cell::new(false) };
}

/// Adds `helpers` threads to the calling one. `spawn` must see to it that each is run.
pub fn start(helpers: usize, spawn: impl Fn(ThreadBuilder)) {
    if HAS_THREADS && helpers > 0 {
        let builder = ThreadPoolBuilder::new().num_threads(helpers).spawn_handler(|thread| {
            spawn(thread);
            Ok(())
        });
        POOL.get_or_init(|| builder.build().expect("spawning gives no error"));
    }
}

/// The threads that work would be shared among, the calling one included.
pub fn threads() -> usize {
    let is_free = HAS_THREADS && !IS_SHARING.get();
    POOL.get().filter(|_| is_free).map_or(1, |pool| pool.current_num_threads() + 1)
}

/// Runs `work` once on each of up to `count` threads.
#[inline(never)]
fn together(count: usize, work: &(dyn Fn() + Sync)) {
    match POOL.get() {
        Some(pool) if count > 1 && threads() > 1 => {
            let take_part = || {
                IS_SHARING.set(true);
                work();
                IS_SHARING.set(false);
            };
            pool.in_place_scope(|scope| {
                (0..pool.current_num_threads().min(count - 1)).for_each(|_| scope.spawn(|_| take_part()));
                take_part();
            });
        }
        _ => work(),
    }
}

/// Does `work` on every item, in any order.
pub fn each<Item>(items: impl ExactSizeIterator<Item = Item> + Send, work: impl Fn(Item) + Sync) {
    let count = items.len();
    let items = Mutex::new(items);
    let next = || items.lock().expect("no thread has panicked").next();
    together(count, &|| std::iter::from_fn(next).for_each(&work));
}

/// What `work` gives for every item, in the items' order.
pub fn map<Item, Output: Send>(
    items: impl ExactSizeIterator<Item = Item> + Send,
    work: impl Fn(Item) -> Output + Sync,
) -> Vec<Output> {
    let mut outputs: Vec<_> = (0..items.len()).map(|_| None).collect();
    each(items.zip(&mut outputs), |(item, output)| *output = Some(work(item)));
    outputs.into_iter().flatten().collect()
}

/// How many pieces to share at once. Another thread may start the pool at any time, so two calls of this, or of
/// anything that divides work by it, need not agree.
pub fn pieces() -> usize {
    let threads = threads();
    if threads > 1 { PIECES_A_THREAD * threads } else { 1 }
}

/// The rows in each band of a grid that is worth dividing, and otherwise all of them.
pub fn band_height(width: usize, height: usize) -> usize {
    let count = pieces().min(width * height / LEAST_BAND).max(1);
    height.div_ceil(count).max(1)
}

/// What `work` gives for each band of `area`, from north to south.
pub fn map_bands<Output: Send>(area: Rectangle, work: impl Fn(Rectangle) -> Output + Sync) -> Vec<Output> {
    map(bands(area.rows(), area.width), |rows| work(Rectangle { row: rows.start, height: rows.len(), ..area }))
}

/// Divides rows of `width` samples into bands.
pub fn bands(rows: Range<usize>, width: usize) -> impl ExactSizeIterator<Item = Range<usize>> {
    let height = band_height(width, rows.len());
    let end = rows.end;
    rows.step_by(height).map(move |first| first..end.min(first + height))
}
