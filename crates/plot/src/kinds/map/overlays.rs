//! What can be laid over a map: the path of a parcel of plasma, and a patch of values.

use superdarn_algorithms::earth::EARTH_RADIUS_KM;

use crate::canvas::{Ink, Point, Scene, WHITE, arrowhead, circle, direction, distance, step};
use crate::chart::ticks::round_limit;
use crate::chart::{Cap, Layers, Scale};
use crate::{ColourMap, parts};

const PATH: Ink = Ink::solid([0, 110, 200]);
const HEAD_LENGTH: f64 = 8.0;

/// Values at points of a square lattice on a map, such as the density of a patch of plasma.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Patch {
    /// Each point's magnetic latitude in degrees, its local time in hours, and its value.
    pub points: Vec<[f64; 3]>,
    /// The distance between neighbouring points.
    pub spacing_km: f64,
    /// The title of its colour bar.
    pub label: String,
}

impl Patch {
    pub(super) fn scale(&self) -> Scale {
        let values = || self.points.iter().map(|point| point[2]).filter(|value| value.is_finite());
        let reach = |sign: f64| round_limit(values().map(|value| sign * value).fold(1e-3, f64::max));
        let low = if values().any(|value| value < 0.0) { -reach(-1.0) } else { 0.0 };
        Scale { colour_map: ColourMap::Greens, limits: [low, reach(1.0)], title: self.label.clone() }
    }

    pub(super) fn draw(&self, scene: &mut Scene, cap: &Cap, scale: &Scale) {
        // Discs this large leave no hole in a square lattice, however it is turned.
        let radius = (0.75 * (self.spacing_km / EARTH_RADIUS_KM).to_degrees() * cap.degree).max(0.5);
        let mut layers = Layers::new(scale);
        for &[mlat_deg, mlt_h, value] in self.points.iter().filter(|point| point[2].is_finite()) {
            layers.add(Some(value), circle(cap.page(parts::polar(mlat_deg, mlt_h)), radius));
        }
        layers.into_colours().for_each(|(rgb, discs)| scene.fill(discs, Ink::solid(rgb)));
    }
}

/// Draws a line from a dot to an arrowhead.
pub fn draw_path(scene: &mut Scene, cap: &Cap, path: &[[f64; 2]]) {
    let points = path.iter().map(|&[mlat_deg, mlt_h]| cap.page(parts::polar(mlat_deg, mlt_h)));
    let points: Vec<Point> = points.filter(|point| point[0].is_finite()).collect();
    let (Some(&start), Some(&end)) = (points.first(), points.last()) else { return };
    scene.stroke([points.clone()], WHITE.pen(3.2));
    scene.stroke([points.clone()], PATH.pen(1.8));
    if let Some(&before) = points.iter().rfind(|&&point| distance(point, end) > HEAD_LENGTH / 2.0) {
        let along = direction(before, end);
        scene.fill([arrowhead(step(end, along, HEAD_LENGTH / 2.0), along, HEAD_LENGTH)], PATH);
    }
    scene.shape([circle(start, 3.2)], Some(PATH), Some(WHITE.pen(0.8)));
}
