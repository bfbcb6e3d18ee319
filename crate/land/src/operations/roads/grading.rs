//! Heights on a graph whose edges each allow only so much rise.
//!
//! The least, the greatest and the mean of heights that keep to those rises keep to them too. So wishes can be
//! granted one after another, each overruling those before it only as far as it must, and no grade is ever broken.

/// Two nodes, and the most that their heights may differ.
pub type Edge = (usize, usize, f64);
/// A node, with the least and the greatest height that it should have.
pub type Wish = (usize, f64, f64);

/// Lowers each height until none is out of reach of another. Edges that come in order along a line are quickest.
fn lower(heights: &mut [f64], edges: &[Edge]) {
    let mut is_changed = true;
    while std::mem::take(&mut is_changed) {
        for &(one, other, rise) in edges.iter().chain(edges.iter().rev()) {
            let [low, high] = if heights[one] < heights[other] { [one, other] } else { [other, one] };
            if heights[low] + rise < heights[high] {
                heights[high] = heights[low] + rise;
                is_changed = true;
            }
        }
    }
}

/// Grants the wishes. Where they conflict, it goes halfway.
pub fn grant(heights: &mut [f64], edges: &[Edge], wishes: &[Wish]) {
    let mut highest = vec![f64::INFINITY; heights.len()];
    // Upside down, so that one pass serves for both.
    let mut lowest = highest.clone();
    for &(node, low, high) in wishes {
        lowest[node] = lowest[node].min(-low);
        highest[node] = highest[node].min(high);
    }
    lower(&mut highest, edges);
    lower(&mut lowest, edges);
    for ((height, high), low) in heights.iter_mut().zip(highest).zip(lowest) {
        *height = if -low > high { (high - low) / 2.0 } else { height.clamp(-low, high) };
    }
}

/// Makes any heights keep to the rises, with cut and fill of the least depth.
pub fn balance(heights: &mut [f64], edges: &[Edge]) {
    let wishes = Vec::from_iter(heights.iter().enumerate().map(|(node, &height)| (node, height, height)));
    grant(heights, edges, &wishes);
}
