//! Scans, channels, bounds and the state that gridding carries.

use std::sync::LazyLock;

use superdarn::records::{Fitacf, Grid};
use superdarn::{Channel, Context, GridOptions, MedianFilter, Removal, Tally};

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

fn tally(fits: &[Fitacf], options: &GridOptions) -> Tally {
    let mut grids = superdarn::grid([fits.iter().cloned().map(Ok)], options, &Context::default());
    all(&mut grids);
    grids.tally()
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
fn a_file_with_no_scan_flags_is_gridded_with_a_warning() {
    let mut fits: Vec<_> = FITS.iter().cycle().take(1100).cloned().collect();
    for (index, fit) in fits.iter_mut().enumerate() {
        (fit.sounding.scan_flag, fit.sounding.time) =
            (0, (FITS[0].sounding.time.time() + index as f64).timestamp());
    }
    let context = Context::default();
    grid(&[&fits], &by_scan_flags(), &context);
    assert!(context.take_warnings()[0].message.contains("cut short at 1000 records"));
}

#[test]
fn a_window_keeps_its_grids_and_is_found_in_a_later_file() {
    let mut options = by_scan_flags();
    (options.window.from.clock_s, options.window.to.clock_s) =
        (Some(18.0 * 3600.0 + 360.0), Some(18.0 * 3600.0 + 500.0));
    assert_eq!(minutes(&grid_with(|_, _| (), &options)), [6]);
    options.window.to.clock_s = None;
    let (first, second) = FITS.split_at(3 * BEAMS);
    assert_eq!(minutes(&grid(&[first, second], &options, &Context::default())), [6, 8]);
}

#[test]
fn a_change_of_frequency_counts_only_past_its_limit() {
    let minutes_with = |limit_khz, steady_only| {
        let mut options = by_scan_flags();
        (options.max_frequency_change_khz, options.steady_only) = (Some(limit_khz), steady_only);
        minutes(&grid_with(
            |scan, fit| fit.sounding.frequency_khz += if scan < 4 { 0 } else { 300 },
            &options,
        ))
    };
    assert_eq!(minutes_with(299, true), [1, 5, 7]);
    assert_eq!([minutes_with(300, true), minutes_with(299, false)], [[1, 3, 5, 7]; 2]);
}

#[test]
fn without_the_filter_a_steady_echo_comes_out_as_it_went_in() {
    let mut options = by_scan_flags();
    (options.median_filter, options.single_scan, options.excluded_beams) = (MedianFilter::Off, true, vec![0]);
    let steady = |echo: &mut superdarn::records::Echo| (echo.power_db, echo.ground_flag) = (17.0, 0);
    let grids = grid_with(|_, fit| fit.echoes.iter_mut().for_each(steady), &options);
    assert_eq!(minutes(&grids), [0, 2, 4, 6, 8]);
    assert!(grids[0].vectors.len() > 50 && grids[0].vectors.iter().all(|vector| vector.power_db == 17.0));
}

#[test]
fn an_inertial_frame_adds_at_most_the_radars_own_speed() {
    let mut options = GridOptions::default();
    let turning = grid_with(|_, _| (), &options).remove(0);
    options.inertial = true;
    let pairs = grid_with(|_, _| (), &options).remove(0).vectors.into_iter().zip(turning.vectors);
    let most_m_s = pairs.map(|(a, b)| (a.speed_m_s - b.speed_m_s).abs()).fold(0.0, f32::max);
    // Saskatoon goes east at 284 m/s, and its beams look up to 50° east of north.
    assert!((150.0..284.0).contains(&most_m_s), "{most_m_s}");
}

#[test]
fn every_echo_is_gridded_or_counted_under_the_first_filter_that_removes_it() {
    let mut fits = FITS.clone();
    fits[20].sounding.channel = 2;
    fits[21].sounding.scan_flag = -2;
    fits[22].echoes.iter_mut().for_each(|echo| (echo.ground_flag, echo.power_db) = (1, 99.0));
    fits[100].sounding.first_gate_km = 90;
    let mut options = by_scan_flags();
    (options.channel, options.skip_negative_scan_flags) = (Some(Channel::A), true);
    (options.excluded_beams, options.window.length_s) = (vec![9], Some(560.0));
    let (tally, echoes) = (tally(&fits, &options), |fit: &Fitacf| fit.echoes.len() as u64);

    assert_eq!((tally.records, tally.echoes), (fits.len() as u64, fits.iter().map(echoes).sum::<u64>()));
    assert_eq!(tally.gridded + tally.removals().map(|(_, echoes)| echoes).sum::<u64>(), tally.echoes);
    assert_eq!(tally.removed(Removal::OtherChannel), echoes(&fits[20]));
    assert_eq!(tally.removed(Removal::NegativeScanFlag), echoes(&fits[21]));
    assert_eq!(tally.removed(Removal::OutsideWindow), fits[11 * BEAMS..].iter().map(echoes).sum::<u64>());
    assert!(tally.removed(Removal::Scatter) >= echoes(&fits[22]));
    for reason in [Removal::ExcludedBeam, Removal::Unsteady, Removal::Unfinished, Removal::Isolated] {
        assert!(tally.gridded > 0 && tally.removed(reason) > 0, "{reason:?}: {tally}");
    }
}

#[test]
fn records_that_cannot_be_placed_are_skipped_and_counted() {
    let (mut fits, mut good, context) = (FITS.clone(), FITS.clone(), Context::default());
    fits[0].sounding.time.year = 1970;
    (fits[30].sounding.station, fits[31].sounding.station) = (6, -7);
    (fits[50].sounding.beam, fits[51].sounding.gates) = (-1, -1);
    [51, 50, 31, 30, 0].into_iter().for_each(|index| drop(good.remove(index)));
    let options = GridOptions::default();
    assert_eq!(grid(&[&fits], &options, &context), grid(&[&good], &options, &context));
    assert_eq!(context.take_damage().iter().map(|damage| damage.count).sum::<u64>(), 5);
}

#[test]
fn a_file_of_another_radar_is_an_error() {
    let mut other = FITS.clone();
    other.iter_mut().for_each(|fit| fit.sounding.station = 6);
    let files = [FITS.clone(), other].map(|fits| fits.into_iter().map(Ok));
    let error = superdarn::grid(files, &GridOptions::default(), &Context::default()).find_map(Result::err);
    assert!(error.unwrap().to_string().contains("one radar at a time"));
}

#[test]
fn dates_past_the_tables_use_the_latest_coordinates_with_a_warning() {
    let (mut fits, context) = (FITS.clone(), Context::default());
    fits.iter_mut().for_each(|fit| fit.sounding.time.year = 2031);
    assert!(grid(&[&fits], &by_scan_flags(), &context)[0].vectors.len() > 50);
    assert!(context.take_warnings()[0].message.ends_with("coordinates of the end of 2029"));
}

#[test]
fn a_limit_between_two_stored_values_parts_them() {
    let mut fits = FITS[..BEAMS].to_vec();
    fits.iter_mut().flat_map(|fit| &mut fit.echoes).for_each(|echo| echo.power_db = 10.0);
    let removed = |power_db| {
        let mut options = GridOptions::default();
        options.power_db = power_db;
        tally(&fits, &options).removed(Removal::Power)
    };
    assert_eq!([[10.0, 10.0], [10.0 - 1e-9, 10.0 + 1e-9]].map(removed), [0, 0]);
    assert!(removed([10.0 + 1e-9, 60.0]) > 0 && removed([3.0, 10.0 - 1e-9]) > 0);
}
