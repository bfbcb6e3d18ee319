//! About what the rest of the way costs from anywhere, if a road could zigzag as it liked.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::super::line::Place;
use super::Limits;
use super::chart::{Chart, Cover};
use crate::analysis::flood::entry;
use crate::field::filled;
use crate::operations::prelude::*;

const MOST_NODES: usize = 170;
/// Each is also taken backward.
const STEPS: [[i32; 2]; 8] = [[1, 0], [0, 1], [1, 1], [1, -1], [2, 1], [2, -1], [1, 2], [1, -2]];
/// What a metre costs on top, if it is only there to gain height: its share of a hairpin.
const ZIGZAG: f32 = 0.7;
/// That of ground which the guide has not reached. It is finite, so that it can be interpolated.
const FAR: f32 = 1e30;

pub struct Guide {
    corner: [f32; 2],
    spacing: f32,
    costs: Grid,
}

#[derive(Clone, Copy, Default)]
struct Node {
    level: f32,
    cost: f32,
    is_wet: bool,
}

impl Guide {
    pub fn new(chart: &Chart, to: Place, limits: Limits) -> Result<Self> {
        let stride = chart.frame.size().div_ceil(MOST_NODES).max(2);
        let [width, height] = [chart.frame.width, chart.frame.height].map(|cells| (cells - 1).div_ceil(stride) + 1);
        let spacing = (stride as f64 * chart.frame.cell_size) as f32;
        let nodes =
            Vec::from_iter((0..width * height).map(|node| node_at(chart, [node % width, node / width], stride)));
        let corner = chart.region.corner().map(|metres| metres as f32);
        let mut guide = Self { corner, spacing, costs: Grid::level_at(width, height, FAR)? };
        let [column, row] = [(0, width), (1, height)]
            .map(|(axis, count)| (((to[axis] as f32 - corner[axis]) / spacing + 0.5) as usize).min(count - 1));
        let costs = &mut guide.costs.values;
        // The metres of open water just before each.
        let mut bridged = filled(nodes.len(), 0.0)?;
        costs[row * width + column] = 0.0;
        let mut waiting = BinaryHeap::from([Reverse(entry(0.0, row * width + column))]);
        let steps = STEPS.iter().flat_map(|&[east, south]| [[east, south], [-east, -south]]);
        let steps = Vec::from_iter(
            steps.map(|[east, south]| (east, south, spacing * ((east * east + south * south) as f32).sqrt())),
        );
        while let Some(Reverse(next)) = waiting.pop() {
            let own = next as u32 as usize;
            if next != entry(costs[own], own) {
                continue;
            }
            let [own_column, own_row] = [own % width, own / width];
            for &(east, south, length) in &steps {
                let [column, row] =
                    [own_column.wrapping_add_signed(east as isize), own_row.wrapping_add_signed(south as isize)];
                if column >= width || row >= height || costs[row * width + column] <= costs[own] {
                    continue;
                }
                let other = row * width + column;
                // A long step must not leap over a river.
                let passed = nodes[own.wrapping_add_signed((south / 2 * width as i32 + east / 2) as isize)];
                let needed = (nodes[other].level - nodes[own].level).abs() / limits.grade.max(1e-6);
                let each = (nodes[own].cost + passed.cost + 2.0 * nodes[other].cost) / 4.0;
                let cost = costs[own] + each * length + lanes::higher(needed - length, 0.0) * (each + ZIGZAG);
                let wet = if nodes[other].is_wet { bridged[own] + length } else { 0.0 };
                if cost < costs[other] && wet <= limits.span {
                    costs[other] = cost;
                    bridged[other] = wet;
                    waiting.push(Reverse(entry(cost, other)));
                }
            }
        }
        Ok(guide)
    }

    #[inline(always)]
    pub fn cost_from(&self, x: f32x4, y: f32x4) -> f32x4 {
        self.costs.linear((x - self.corner[0]) * (1.0 / self.spacing), (y - self.corner[1]) * (1.0 / self.spacing))
    }

    pub fn reaches(&self, [x, y]: Place) -> bool {
        self.cost_from(splat(x as f32), splat(y as f32)).to_array()[0] < 0.99 * FAR
    }
}

/// From the cells around it. A road through them is what counts, as a way would take that.
fn node_at(chart: &Chart, [column, row]: [usize; 2], stride: usize) -> Node {
    let Frame { width, height, .. } = chart.frame;
    let own = Rectangle {
        column: (column * stride).min(width - 1),
        row: (row * stride).min(height - 1),
        width: 1,
        height: 1,
    };
    let mut sums = [Node::default(); 2];
    let mut counts = [0.0; 2];
    let mut is_wet = true;
    for cell in chart.frame.samples_in(own.grown(stride / 2, chart.frame.whole())).map(|index| chart.cells[index]) {
        let kind = usize::from(cell.cover == Cover::Road);
        sums[kind].level += cell.level;
        // Cheap ground counts for most, as a way can keep to it.
        sums[kind].cost += 1.0 / cell.cost;
        counts[kind] += 1.0;
        is_wet &= cell.cover == Cover::OpenWater;
    }
    let kind = usize::from(counts[1] > 0.0);
    Node { level: sums[kind].level / counts[kind], cost: counts[kind] / sums[kind].cost, is_wet }
}
