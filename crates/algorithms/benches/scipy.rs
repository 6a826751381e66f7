//! Spectra, a periodogram and gap filling, beside SciPy on one core.
//!
//! `PYTHON` names an interpreter that has SciPy. Its side, `scipy_side.py`, is given the same inputs and
//! our results, and fails unless it gets the same. Processor time is read as Linux reports it.

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use superdarn_algorithms::laplace::{Cap, fill};
use superdarn_algorithms::signal::{Taper, Transform, lomb_scargle};
use superdarn_core::device::{Device, Isa};
use superdarn_core::records::Complex32;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const RUN_S: f64 = 1.0;

/// Numbers from 0 to 1 with no pattern.
fn scattered(index: usize) -> f64 {
    ((index as f64).sin() * 43_758.545).rem_euclid(1.0)
}

fn processor_s() -> Result<f64> {
    let counts = fs::read_to_string("/proc/thread-self/schedstat")?;
    Ok(counts.split(' ').next().unwrap_or_default().parse::<f64>()? * 1e-9)
}

/// The result of `work`, its best time by the clock, and its mean processor time.
fn timed<T>(mut work: impl FnMut() -> superdarn_core::Result<T>) -> Result<(T, [f64; 2])> {
    let (mut result, start_s, mut best_s, mut runs) = (work()?, processor_s()?, f64::INFINITY, 0.0);
    while processor_s()? - start_s < RUN_S {
        let start = Instant::now();
        result = work()?;
        (best_s, runs) = (best_s.min(start.elapsed().as_secs_f64()), runs + 1.0);
    }
    Ok((result, [best_s, (processor_s()? - start_s) / runs]))
}

fn main() -> Result<()> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("scipy");
    fs::create_dir_all(&folder)?;
    let save = |name: &str, values: &[f64]| fs::write(folder.join(name), bytemuck::cast_slice(values));
    let wanted = env::var("SUPERDARN_SIMD").map(|name| name.to_lowercase());
    let isa = Isa::available().find(|isa| wanted == Ok(isa.to_string().to_lowercase()));
    let device = isa.map_or_else(Device::cpu, Device::cpu_with);
    println!("{device}");

    // The gates of two scans of 16 beams.
    let (gates, lags) = (2400, 25);
    let product = |index: usize| {
        let (gate, lag) = (index / lags, (index % lags) as f64);
        Complex32::new((-0.2 * scattered(gate) * lag) as f32, (6.0 * scattered(gates + gate) * lag) as f32)
            .exp()
    };
    let (acfs, transform) =
        (Vec::from_iter((0..gates * lags).map(product)), Transform::new(lags, 128, Taper::Hann)?);
    let (power, times) = timed(|| transform.spectra(&acfs, &device))?;
    save(
        "spectra.in",
        &Vec::from_iter(acfs.iter().flat_map(|product| [product.re, product.im]).map(f64::from)),
    )?;
    save("spectra.out", &Vec::from_iter(power.into_iter().map(f64::from)))?;
    save("spectra.times", &times)?;

    // A day of one-minute scans, with an echo in seven out of ten.
    let times_s =
        Vec::from_iter((0..1440).filter(|&scan| scattered(scan) < 0.7).map(|scan| scan as f64 * 60.0));
    let values =
        Vec::from_iter(times_s.iter().map(|&time_s| (time_s / 70.0).sin() + scattered(time_s as usize + 1)));
    let frequencies_hz = Vec::from_iter((5..3600).map(|step| f64::from(step) / (5.0 * 86_400.0)));
    let (fits, times) = timed(|| lomb_scargle(&times_s, &values, &frequencies_hz, &device))?;
    save("periodogram.in", &[times_s, values].concat())?;
    save("periodogram.hz", &frequencies_hz)?;
    save("periodogram.out", &Vec::from_iter(fits.iter().map(|fit| fit.power)))?;
    save("periodogram.times", &times)?;

    // Cells of a degree down to 50°, with measurements in blocks along an oval.
    let is_known =
        |cell: usize| (10..28).contains(&(cell / 360)) && scattered(cell / 1080 * 30 + cell % 360 / 12) < 0.3;
    let gappy = Vec::from_iter(
        (0..40 * 360).map(|cell| if is_known(cell) { 1000.0 * scattered(cell) } else { f64::NAN }),
    );
    let (filled, times) = timed(|| {
        let mut values = gappy.clone();
        fill(Cap::new(40, 360, 40.0)?, &mut values, &[0.0; 360], &device).map(|_| values)
    })?;
    save("fill.in", &gappy)?;
    save("fill.out", &filled)?;
    save("fill.times", &times)?;

    let mut python = Command::new(env::var_os("PYTHON").unwrap_or("python3".into()));
    python.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/scipy_side.py")).arg(&folder);
    match python.env("OMP_NUM_THREADS", "1").env("OPENBLAS_NUM_THREADS", "1").status()?.success() {
        true => Ok(()),
        false => Err("SciPy's side failed".into()),
    }
}
