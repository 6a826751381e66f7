//! Our bzip2 decoder against the `bzip2` crate, on data shaped like rawacf.

use std::io::{self, Cursor, Read};
use std::sync::Arc;

use criterion::{Criterion, SamplingMode, Throughput};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const RECORDS: usize = 256;
const GATES: usize = 75;
/// The real and imaginary parts of 23 lags, for the ACF and the XCF.
const FLOATS_PER_GATE: usize = 4 * 23;

/// Records with a fixed header and noisy floats, whose size varies from gate to gate.
fn rawacf_like() -> Vec<u8> {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let header: Vec<u8> =
        (0..60).flat_map(|field| format!("field.{field}\0\x03\0\0\0\0").into_bytes()).collect();
    let mut data = Vec::new();
    for _ in 0..RECORDS {
        data.extend(&header);
        for _ in 0..GATES {
            let power = 10f32.powf(random.random_range(1.0..4.0));
            data.extend((0..FLOATS_PER_GATE).flat_map(|_| random.random_range(-power..power).to_le_bytes()));
        }
    }
    data
}

fn drain(mut input: impl Read) -> u64 {
    io::copy(&mut input, &mut io::sink()).unwrap()
}

fn main() {
    let (data, mut file) = (rawacf_like(), Vec::new());
    bzip2::read::BzEncoder::new(&data[..], bzip2::Compression::best()).read_to_end(&mut file).unwrap();
    let file: Arc<[u8]> = file.into();

    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("bzip2");
    group.throughput(Throughput::Bytes(data.len() as u64)).sampling_mode(SamplingMode::Flat).sample_size(10);
    group.bench_function("bzip2 crate", |bencher| {
        bencher.iter(|| drain(bzip2::bufread::BzDecoder::new(&*file)))
    });
    for threads in [1, 2] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let decode = || drain(superdarn_io::decompress(Cursor::new(Arc::clone(&file))).unwrap());
        group.bench_function(format!("superdarn/threads={threads}"), |bencher| {
            bencher.iter(|| pool.install(decode))
        });
    }
    group.finish();
    criterion.final_summary();
}
