//! Places tiles by the two numbers in their names. Their seams decide which way those count.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde_json::json;

use super::seams::Seam;
use super::{Arrangement, Mosaic};
use crate::codecs::heightmap::MAX_FILE_SIDE;
use crate::codecs::read::{Cause, GeoTransform, ReadOptions, TileOrder, ask, numbers_in};

/// The most usual first.
const ORDERS: [(TileOrder, &str); 4] = [
    (TileOrder::EastSouth, "east and south"),
    (TileOrder::EastNorth, "east and north"),
    (TileOrder::SouthEast, "south and east"),
    (TileOrder::NorthEast, "north and east"),
];

pub fn indices(names: &[String]) -> Result<Vec<[usize; 2]>, Cause> {
    let unplaced =
        |name| format!("{name} has neither map coordinates nor a column and row in its name, such as _x0_y1");
    names.iter().map(|name| index_in(name).ok_or_else(|| unplaced(name).into())).collect()
}

/// The column and row in `land_x2_y1.png`, or else the last two numbers in the name.
fn index_in(name: &str) -> Option<[usize; 2]> {
    let lower = name.to_ascii_lowercase();
    let after = |letter: char| {
        let starts = lower
            .match_indices(letter)
            .map(|(at, _)| at)
            .filter(|&at| letter == 'y' || !lower[..at].ends_with(|before: char| before.is_ascii_digit()));
        starts
            .filter_map(|at| lower[at + 1..].split(|next: char| !next.is_ascii_digit()).next()?.parse().ok())
            .next_back()
    };
    let last_two = || numbers_in(name).last_chunk().map(|pair: &[u32; 2]| pair.map(|index| index as usize));
    after('x').zip(after('y')).map(Into::into).or_else(last_two)
}

/// The tiles in one of the orders.
struct Trial<'a> {
    /// Each one's column and row of tiles.
    places: Vec<[usize; 2]>,
    /// The samples across each column of tiles, and down each row.
    sides: [BTreeMap<usize, usize>; 2],
    seams: Vec<Seam<'a>>,
}

impl<'a> Trial<'a> {
    /// None, if the tiles of a column or a row would differ in size.
    fn new(mosaic: &'a Mosaic, indices: &[[usize; 2]], order: TileOrder) -> Option<Self> {
        let counted = Vec::from_iter(indices.iter().map(|&numbers| column_and_row(order, numbers)));
        let west = counted.iter().map(|place| place[0]).min()?;
        let rows = || counted.iter().map(|place| place[1]);
        let north = if counts_north(order) { rows().max()? } else { rows().min()? };
        let places = Vec::from_iter(counted.iter().map(|[column, row]| [column - west, row.abs_diff(north)]));
        let grids = BTreeMap::from_iter(places.iter().copied().zip(mosaic.sheets.iter().map(|sheet| &sheet.heights)));
        let mut sides = [BTreeMap::new(), BTreeMap::new()];
        let mut seams = Vec::new();
        for (&[column, row], &grid) in &grids {
            let width = *sides[0].entry(column).or_insert(grid.width);
            let height = *sides[1].entry(row).or_insert(grid.height);
            ([width, height] == [grid.width, grid.height]).then_some(())?;
            for (axis, next) in [[column.saturating_add(1), row], [column, row.saturating_add(1)]].iter().enumerate() {
                seams.extend(grids.get(next).map(|&after| Seam { before: grid, after, axis }));
            }
        }
        Some(Self { places, sides, seams })
    }

    /// The samples that neighbors share, if their seams meet at all.
    fn overlap(&self, given: Option<usize>) -> Option<usize> {
        let most = self.sides.iter().flat_map(BTreeMap::values).max().map_or(0, |side| side / 2);
        let mut choices = given.map_or(Vec::from_iter((1..=most).chain([0])), |given| vec![given]).into_iter();
        choices.find(|&overlap| self.seams.iter().all(|seam| seam.meets(overlap)))
    }

    fn corners(&self, overlap: usize) -> Vec<[usize; 2]> {
        // A column or a row that is missing is as wide as the widest.
        let starts = self.sides.each_ref().map(|sides| {
            let widest = sides.values().copied().max().unwrap_or(0);
            let strides =
                (0..=MAX_FILE_SIDE).map(|at| sides.get(&at).unwrap_or(&widest).saturating_sub(overlap).max(1));
            let count = sides.keys().last().map_or(0, |last| last.saturating_add(1));
            Vec::from_iter(strides.take(count).scan(0, |start, stride| Some(std::mem::replace(start, *start + stride))))
        });
        let start = |axis: usize, at: usize| starts[axis].get(at).copied().unwrap_or(at);
        self.places.iter().map(|&[column, row]| [start(0, column), start(1, row)]).collect()
    }
}

fn column_and_row(order: TileOrder, [first, second]: [usize; 2]) -> [usize; 2] {
    let is_row_first = matches!(order, TileOrder::SouthEast | TileOrder::NorthEast);
    if is_row_first { [second, first] } else { [first, second] }
}

fn counts_north(order: TileOrder) -> bool {
    matches!(order, TileOrder::EastNorth | TileOrder::NorthEast)
}

pub fn arrange(mosaic: &Mosaic, indices: Vec<[usize; 2]>, options: &ReadOptions) -> Result<Arrangement, Cause> {
    mosaic.check_apart(&indices)?;
    let allowed = ORDERS.into_iter().filter(|(order, _)| options.tile_order.is_none_or(|given| given == *order));
    let trials = allowed.filter_map(|(order, words)| Some((order, words, Trial::new(mosaic, &indices, order)?)));
    let trials =
        Vec::from_iter(trials.map(|(order, words, trial)| (order, words, trial.overlap(options.overlap), trial)));
    // An island's outer edges meet too, but being level they show nothing.
    let evidence = |trial: &Trial| trial.seams.iter().filter(|seam| seam.has_relief()).count();
    let best = trials.iter().min_by_key(|(.., overlap, trial)| Reverse(overlap.map(|_| evidence(trial))));
    let (order, words, overlap, trial) = best.ok_or("their sizes do not fit together in columns and rows")?;
    if overlap.is_none() && options.tile_order.is_none() {
        let cause = "their edges do not meet in any order, as happens when each has a range of its own; give tileOrder";
        return Err(ask(cause.into(), json!({ "tileOrder": order })));
    }
    let overlap = options.overlap.or(*overlap).unwrap_or(0);
    let mut notes = Vec::new();
    if *order != ORDERS[0].0 && options.tile_order.is_none() {
        notes.push(format!("Their seams show that the numbers in their names count {words}."));
    }
    if overlap > 1 && options.overlap.is_none() {
        notes.push(format!("They overlap by {overlap} samples."));
    }
    let first = &mosaic.sheets[0];
    let web_transform = first.zoom.map(|zoom| {
        notes.push("The cell size comes from the zoom, column and row in the name.".into());
        let [column, row] = column_and_row(*order, indices[0]);
        let row = if counts_north(*order) { (1_usize << zoom).saturating_sub(row + 1) } else { row };
        let corner = [column - trial.places[0][0], row.saturating_sub(trial.places[0][1])];
        GeoTransform::of_web_tile(zoom, corner, first.heights.width)
    });
    // Web tiles lie side by side, though the level sea in one may equal that in the next.
    let corners = trial.corners(if web_transform.is_some() { options.overlap.unwrap_or(0) } else { overlap });
    Ok(Arrangement { corners, transform: web_transform.or(first.transform), notes })
}
