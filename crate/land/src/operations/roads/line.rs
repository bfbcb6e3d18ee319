//! A line of stations with a width, and the place on it that is nearest to another.

use crate::field::Region;

/// Metres east and south.
pub type Place = [f64; 2];

/// A search passes over this many stretches at a time.
const CHUNK: usize = 24;

#[derive(Clone)]
pub struct Line {
    pub places: Vec<Place>,
    pub halves: Vec<f64>,
    /// Metres from the start.
    pub along: Vec<f64>,
    pub bounds: Region,
    chunks: Vec<Region>,
}

/// A place on a line, seen from somewhere beside it.
#[derive(Clone, Copy)]
pub struct Foot {
    pub stretch: usize,
    pub share: f64,
    /// Metres from the line's edge, negative inside it.
    pub gap: f64,
}

pub fn distance(from: Place, to: Place) -> f64 {
    let [east, south] = [to[0] - from[0], to[1] - from[1]];
    (east * east + south * south).sqrt()
}

pub fn direction(from: Place, to: Place) -> Place {
    let length = distance(from, to).max(1e-30);
    [(to[0] - from[0]) / length, (to[1] - from[1]) / length]
}

pub fn lerp(from: f64, to: f64, share: f64) -> f64 {
    from + (to - from) * share
}

pub fn between(from: Place, to: Place, share: f64) -> Place {
    [lerp(from[0], to[0], share), lerp(from[1], to[1], share)]
}

pub fn moved(place: Place, [east, south]: Place, metres: f64) -> Place {
    [place[0] + east * metres, place[1] + south * metres]
}

/// One over the radius of the circle through three places.
pub fn curvature(before: Place, own: Place, after: Place) -> f64 {
    2.0 * sine(direction(before, own), direction(own, after)) / distance(before, after).max(1e-30)
}

/// That of the angle between two directions, without its sign.
pub fn sine(one: Place, other: Place) -> f64 {
    (one[0] * other[1] - one[1] * other[0]).abs()
}

impl Foot {
    pub fn station(self) -> usize {
        self.stretch + usize::from(self.share > 0.5)
    }

    /// The value here, of those that the stations have.
    pub fn value<T: Copy + Into<f64>>(self, values: &[T]) -> f64 {
        lerp(values[self.stretch].into(), values[self.stretch + 1].into(), self.share)
    }
}

impl Line {
    /// It needs two places at least.
    pub fn new(places: Vec<Place>, halves: Vec<f64>) -> Self {
        let mut along = vec![0.0];
        let mut chunks: Vec<Region> = Vec::new();
        for (index, ends) in places.windows(2).enumerate() {
            along.push(along[index] + distance(ends[0], ends[1]));
            let own = Region::between(ends[0], ends[1]).grown(halves[index].max(halves[index + 1]));
            match chunks.get_mut(index / CHUNK) {
                Some(chunk) => *chunk = chunk.union(own),
                None => chunks.push(own),
            }
        }
        let bounds = chunks.iter().copied().fold(chunks[0], Region::union);
        Self { places, halves, along, bounds, chunks }
    }

    /// That of the last station, and the number of stretches.
    pub fn last(&self) -> usize {
        self.places.len() - 1
    }

    pub fn length(&self) -> f64 {
        self.along[self.last()]
    }

    pub fn heading(&self, station: usize) -> Place {
        direction(self.places[station.saturating_sub(1)], self.places[(station + 1).min(self.last())])
    }

    pub fn place_of(&self, foot: Foot) -> Place {
        between(self.places[foot.stretch], self.places[foot.stretch + 1], foot.share)
    }

    /// The place so many metres from the start.
    pub fn foot_at(&self, along: f64) -> Foot {
        let stretch = self.along.partition_point(|&own| own <= along).clamp(1, self.last()) - 1;
        let share = (along - self.along[stretch]) / (self.along[stretch + 1] - self.along[stretch]).max(1e-30);
        Foot { stretch, share: share.clamp(0.0, 1.0), gap: 0.0 }
    }

    /// None, unless its edge is within `reach`.
    pub fn nearest(&self, place: Place, reach: f64) -> Option<Foot> {
        self.nearest_of(place, reach, &|_| true)
    }

    /// The same, among the stretches that pass `test`.
    pub fn nearest_of(&self, place: Place, reach: f64, test: &dyn Fn(usize) -> bool) -> Option<Foot> {
        let around = Region::between(place, place).grown(reach.max(0.0));
        if !self.bounds.meets(around) {
            return None;
        }
        let mut nearest: Option<Foot> = None;
        for (chunk, _) in self.chunks.iter().enumerate().filter(|(_, bounds)| bounds.meets(around)) {
            for stretch in chunk * CHUNK..self.last().min((chunk + 1) * CHUNK) {
                let [from, to] = [self.places[stretch], self.places[stretch + 1]];
                let [east, south] = [to[0] - from[0], to[1] - from[1]];
                let ahead = (place[0] - from[0]) * east + (place[1] - from[1]) * south;
                let share = (ahead / (east * east + south * south).max(1e-30)).clamp(0.0, 1.0);
                let half = lerp(self.halves[stretch], self.halves[stretch + 1], share);
                let gap = distance(place, between(from, to, share)) - half;
                if gap < nearest.map_or(reach, |foot| foot.gap) && test(stretch) {
                    nearest = Some(Foot { stretch, share, gap });
                }
            }
        }
        nearest
    }
}
