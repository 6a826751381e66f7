//! The compile cache, across processes.

use std::fs;
use std::path::PathBuf;

use superdarn_core::device::Mirrored;
use superdarn_test_gpu::TestGpu;

use crate::kernels::{CountFrom, gpu, run};

/// Runs a kernel in a new process, and returns how many modules that compiled.
fn compilations(test_gpu: &TestGpu) -> usize {
    let printed = test_gpu.run(|| {
        let mut values = Mirrored::new(&gpu(), 2);
        run(&gpu(), CountFrom(4, &mut values)).unwrap();
        assert_eq!(values.read().unwrap(), [4.0, 5.0]);
        eprint!("{}", gpu().counters().compilations);
    });
    let count = printed.parse().unwrap();
    assert!(test_gpu.report().is_none_or(|report| report.compilations == count));
    count
}

fn only_file_in(folder: PathBuf) -> PathBuf {
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    assert_eq!(files.len(), 1, "{files:?}");
    files.remove(0)
}

#[test]
fn a_module_is_compiled_once_and_again_if_its_entry_is_damaged() {
    let test_gpu = TestGpu::any();
    assert_eq!([compilations(&test_gpu), compilations(&test_gpu)], [1, 0]);

    let entry = only_file_in(only_file_in(test_gpu.cache()));
    let sound = fs::read(&entry).unwrap();
    let mut flipped = sound.clone();
    flipped[sound.len() / 2] ^= 1;
    for damaged in [&flipped[..], &sound[..sound.len() / 2], &[]] {
        fs::write(&entry, damaged).unwrap();
        assert_eq!([compilations(&test_gpu), compilations(&test_gpu)], [1, 0]);
    }
}

#[test]
fn a_cache_that_cannot_be_written_costs_only_time() {
    let not_a_folder = std::env::current_exe().unwrap();
    let test_gpu = TestGpu::any().env("SUPERDARN_CACHE", not_a_folder);
    assert_eq!([compilations(&test_gpu), compilations(&test_gpu)], [1, 1]);
}
