//! Windows that are built in tiles from an overview, held to the whole build at sizes where both can be made.

use serde_json::json;
use terrasketch::Project;
use terrasketch::build::{Contents, Recipe, SharedCache, Window};
use terrasketch::field::{Channel, Grid, Rectangle, Terrain};
use terrasketch::operations::{Reach, registry};
use terrasketch::steps::{Progress, finish};

use crate::common::*;
use crate::driving::*;

const OVERVIEW: usize = 129;
/// Two tiles a side, two levels beneath the overview.
const SIZE: usize = 513;
const SEAM: usize = 256;
/// As a share of the relief.
const EXACT: f32 = 1e-4;
/// `amplify` drains each tile by itself, so a gully may be a little deeper on one side.
const ROUGHEST_SEAM: f32 = 1.8;

fn land() -> Project {
    let mut project = level(json!({ "size": OVERVIEW, "extent": 2000, "seaLevel": -40 }));
    add(&mut project, "noise", json!({ "octaves": 3, "amplitude": 220, "seed": 4 }), None);
    project
}

/// With nothing cached.
fn tiled(project: &Project, area: Rectangle) -> Terrain {
    let recipe = Recipe { cache: SharedCache::default(), ..project.recipe() };
    let frame = project.frame().with_size(SIZE);
    let window =
        recipe.zoomed(project.frame(), Window { frame, level: 0, area }, Contents::Channels, Progress::default());
    finish(window).unwrap().into_terrain(&recipe.document, frame).unwrap()
}

/// The largest difference from the whole build and the usual one, as shares of its relief. No seam may show.
fn errors(project: &Project, name: &str) -> [f32; 2] {
    let whole = fresh(project, Some(SIZE as f64));
    let tiled = tiled(project, whole.heights.whole());
    let ratio = seam_ratio(&tiled.heights);
    assert!(ratio < ROUGHEST_SEAM, "{name} steps {ratio} times as much at a seam");
    let difference = rise(&whole, &tiled);
    let [low, high] = difference.range();
    [high.max(-low), root_mean_square(difference.values.into_iter())].map(|metres| metres / relief(&whole))
}

/// How much more a grid steps across the seams than across the lines beside them.
fn seam_ratio(grid: &Grid) -> f32 {
    let step = |line: usize| {
        let across = (0..SIZE).map(|row| [0, 1, 2, 3].map(|step| grid.at(line + step - 2, row)));
        let down = (0..SIZE).map(|column| [0, 1, 2, 3].map(|step| grid.at(column, line + step - 2)));
        root_mean_square(across.chain(down).map(|[a, b, c, d]| 3.0 * (c - b) - (d - a)))
    };
    step(SEAM) / ([SEAM - 5, SEAM - 4, SEAM + 4, SEAM + 5].map(step).into_iter().fold(1e-3, f32::max))
}

#[test]
fn every_operation_goes_on_in_tiles() {
    for entry in registry() {
        let mut project = land();
        let id = add(&mut project, &entry.name, json!({}), None);
        let parameters = project.document().layers.get(id).unwrap().applied().unwrap().parameters();
        let is_exact = entry.reach(parameters, project.frame()) == Reach::Point && !entry.counts_cells;
        let [largest, usual] = errors(&project, &entry.name);
        assert!(!is_exact || largest < EXACT, "{} is off by {largest}", entry.name);
        // Fine detail of another draw, but the same land.
        assert!(usual < if entry.category.weathers() { 0.025 } else { 0.008 }, "{} is off by {usual}", entry.name);
    }
}

#[test]
fn every_brush_goes_on_in_tiles() {
    for brush in BRUSHES {
        for radius in [20, 150] {
            let mut project = land();
            sculpt(
                &mut project,
                json!({ "brush": "roughen", "radius": 60 }),
                [[900.0, 950.0, 0.0], [1100.0, 1050.0, 100.0]],
            );
            sculpt(
                &mut project,
                json!({ "brush": brush, "radius": radius }),
                [[800.0, 900.0, 0.0], [1200.0, 1100.0, 100.0]],
            );
            let [largest, _] = errors(&project, brush);
            let allowed = match brush {
                "erode" => 40.0 * EXACT,
                "smooth" => 2.0 * EXACT,
                _ => EXACT,
            };
            assert!(largest < allowed, "{brush} of radius {radius} is off by {largest}");
        }
    }
}

#[test]
fn neighbors_agree_to_the_bit() {
    for name in ["alpine", "coast", "continent"] {
        let project = preset(name, 2, OVERVIEW);
        let areas = [(101, 7, 160, 300), (230, 201, 283, 99)].map(|(column, row, width, height)| Rectangle {
            column,
            row,
            width,
            height,
        });
        let shared = areas[0].intersection(areas[1]);
        let [one, other] = areas.map(|area| {
            let terrain = tiled(&project, area);
            let grids = Channel::all()
                .filter_map(|channel| terrain.channel(channel).ok())
                .chain([terrain.heights.try_clone().unwrap()]);
            let bits = |grid: Grid| bits(&Terrain::of(grid.crop(shared.seen_from(area)).unwrap(), 1.0));
            Vec::from_iter(grids.map(bits))
        });
        assert!(one.len() > 5 && one == other, "{name}");
    }
}
