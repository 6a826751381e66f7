//! Scans, channels, bounds and the state that gridding carries.

use std::sync::LazyLock;

use superdarn::records::{Fitacf, Grid};
use superdarn::{Channel, Context, GridOptions};

use crate::support::*;

const BEAMS: usize = 16;

static FITS: LazyLock<Vec<Fitacf>> = LazyLock::new(|| fit(rawacfs(&simulation(12), SASKATOON)));

fn grid_with(change: impl Fn(usize, &mut Fitacf), options: &GridOptions) -> Vec<Grid> {
    let mut fits = FITS.clone();
    fits.iter_mut().enumerate().for_each(|(index, fit)| change(index / BEAMS, fit));
    grid(&[&fits], options, &Context::default())
}

fn minutes(grids: &[Grid]) -> Vec<i16> {
    grids.iter().map(|grid| grid.start.timestamp().minute).collect()
}

fn by_scan_flags() -> GridOptions {
    let mut options = GridOptions::default();
    options.scan_s = None;
    options
}

#[test]
fn the_first_scan_and_the_last_interval_make_no_grid() {
    assert_eq!(minutes(&grid_with(|_, _| (), &by_scan_flags())), [1, 3, 5, 7]);
}

#[test]
fn a_negative_flag_starts_a_scan_too() {
    let negated = grid_with(|_, fit| fit.sounding.scan_flag *= -1, &by_scan_flags());
    assert_eq!(negated, grid_with(|_, _| (), &by_scan_flags()));
}

#[test]
fn a_channel_has_only_its_own_records() {
    let mut options = by_scan_flags();
    options.channel = Some(Channel::B);
    let grids = grid_with(|scan, fit| fit.sounding.channel = if scan < 4 { 1 } else { 2 }, &options);
    assert_eq!(minutes(&grids), [5, 7]);
    assert!(grids.iter().all(|grid| grid.stations[0].channel == 2 && grid.vectors[0].channel == 2));
}

#[test]
fn ground_scatter_and_echoes_out_of_bounds_make_no_vectors() {
    let vectors = |change: fn(&mut superdarn::records::Echo)| {
        let grids = grid_with(|_, fit| fit.echoes.iter_mut().for_each(change), &GridOptions::default());
        grids.iter().map(|grid| grid.vectors.len()).sum::<usize>()
    };
    assert!(vectors(|_| ()) > 400);
    assert_eq!(vectors(|echo| echo.ground_flag = 1), 0);
    assert_eq!(vectors(|echo| echo.velocity_m_s = -2501.0), 0);
    assert_eq!(vectors(|echo| echo.velocity_error_m_s = 201.0), 0);
}

#[test]
fn scans_around_a_move_of_the_gates_are_left_out() {
    let grids =
        grid_with(|scan, fit| fit.sounding.first_gate_km = if scan < 4 { 180 } else { 90 }, &by_scan_flags());
    assert_eq!(minutes(&grids), [1, 5, 7]);
}

#[test]
fn gates_that_a_scan_lacks_make_no_vectors() {
    let grids = grid_with(|scan, fit| fit.sounding.gates = if scan < 6 { 60 } else { 25 }, &by_scan_flags());
    let farthest_km =
        |grid: &Grid| grid.vectors.iter().map(|vector| vector.slant_range_km).fold(0.0, f32::max);
    assert!(farthest_km(&grids[0]) > 2500.0 && (800.0..1300.0).contains(&farthest_km(&grids[3])));
}

#[test]
fn only_the_grids_near_a_join_differ_from_those_of_one_file() {
    let (first, second) = FITS.split_at(8 * BEAMS);
    let [joined, apart] =
        [&[&FITS[..]][..], &[first, second]].map(|files| grid(files, &by_scan_flags(), &Context::default()));
    assert_eq!(joined[..3], apart[..3]);
    assert_ne!(joined[3], apart[3]);
}

#[test]
fn a_file_with_no_scan_flags_is_gridded_with_a_warning() {
    let mut fits: Vec<_> = FITS.iter().cycle().take(1100).cloned().collect();
    fits.iter_mut().for_each(|fit| fit.sounding.scan_flag = 0);
    let context = Context::default();
    grid(&[&fits], &by_scan_flags(), &context);
    assert!(context.take_warnings()[0].message.contains("cut short at 1000 records"));
}
