//! Each stage on simulated data in memory, on one thread, with each instruction set.

#![allow(missing_docs, reason = "criterion's macros make public items")]

use std::io::Cursor;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use superdarn::device::{Device, Isa};
use superdarn::io::{Reader, Tables, Writer};
use superdarn::records::Rawacf;
use superdarn::{Context, Result, Simulation};

fn all<T>(records: impl Iterator<Item = Result<T>>) -> Vec<T> {
    records.collect::<Result<_>>().expect("simulated data are sound")
}

fn stage<T: Clone, U>(
    criterion: &mut Criterion,
    name: &str,
    input: &[T],
    work: impl Fn(Vec<T>, &Context) -> Vec<U>,
) -> Vec<U> {
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(input.len() as u64));
    for isa in Isa::available() {
        let context = Context::default().on([Device::cpu_with(isa)]);
        group.bench_function(isa.to_string(), |bencher| {
            bencher.iter_batched(|| input.to_vec(), |input| work(input, &context), BatchSize::LargeInput);
        });
    }
    work(input.to_vec(), &Context::default())
}

fn stages(criterion: &mut Criterion) {
    rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .use_current_thread()
        .build_global()
        .expect("the first pool");
    let mut simulation = Simulation::default();
    simulation.scans = 60;
    let rawacfs: Vec<_> = simulation.rawacf(5, &Tables::built_in()).expect("a known radar").collect();

    let encode = || {
        let mut bytes = Vec::new();
        let mut writer = Writer::new(&mut bytes, "memory");
        rawacfs
            .iter()
            .try_for_each(|record| writer.write(record))
            .and_then(|()| writer.finish())
            .expect("memory");
        bytes
    };
    let decode = |bytes| all(Reader::<Rawacf>::new(Cursor::new(bytes), "memory").expect("memory"));
    criterion.bench_function("dmap/write", |bencher| bencher.iter(encode));
    criterion
        .bench_function("dmap/read", |bencher| bencher.iter_batched(encode, decode, BatchSize::LargeInput));

    let fits = stage(criterion, "fitacf3", &rawacfs, |input, context| {
        all(superdarn::fit(input.into_iter().map(Ok), &Default::default(), context))
    });
    let grids = stage(criterion, "grid", &fits, |input, context| {
        all(superdarn::grid([input.into_iter().map(Ok)], &Default::default(), context))
    });
    stage(criterion, "map", &grids, |input, context| {
        all(superdarn::map(input.into_iter().map(Ok), &Default::default(), context))
    });
}

criterion_group!(benches, stages);
criterion_main!(benches);
