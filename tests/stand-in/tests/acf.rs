//! Lag products on a GPU, against the CPU.

use superdarn::device::{Device, Placement};
use superdarn::io::{Tables, Writer};
use superdarn::records::Iqdat;
use superdarn::{AcfOptions, Context, DcOffset, Simulation, Stride};
use superdarn_test_gpu::TestGpu;

/// Short records, since the stand-in is slow, with attenuation, no XCF, no averages and too few samples.
fn iqdats() -> Vec<Iqdat> {
    let mut records: Vec<_> = Simulation::default().iqdat(40, &Tables::built_in()).unwrap().take(6).collect();
    for (index, record) in records.iter_mut().enumerate() {
        record.sequences.truncate(3);
        (record.sounding.gates, record.sounding.first_gate_delay_us) = (20, 16_000);
        record.values.truncate(3 * record.sequences[0].size as usize);
        record.values.iter_mut().for_each(|value| *value = value.saturating_mul(701));
        match index {
            0 => (record.sequences[1].attenuation, record.sounding.attenuation) = (2, 3),
            1 => record.sounding.xcf_flag = 0,
            2 => record.sounding.averages = 0,
            3 => record.values.truncate(record.values.len() - 300),
            4 => record.sounding.gates = 0,
            _ => {}
        }
    }
    records
}

fn rawacf_bytes(options: &AcfOptions, context: &Context) -> Vec<u8> {
    let mut bytes = Vec::new();
    let rawacfs = superdarn::acf(iqdats().into_iter().map(Ok), options, context).map(|rawacf| {
        let mut rawacf = rawacf?;
        rawacf.sounding.origin = Default::default();
        Ok(rawacf)
    });
    Writer::new(&mut bytes, "memory").write_all(rawacfs).unwrap();
    bytes
}

#[test]
fn lag_products_have_the_cpus_bits_from_one_launch() {
    TestGpu::any().run(|| {
        let on_gpu = Context::default().on(Placement::Gpu(0).resolve(true).unwrap());
        let mut unusual = AcfOptions::default();
        (unusual.swap_iq, unusual.stride, unusual.dc_offset) = (true, Stride::Values(3), DcOffset::Mean);
        (unusual.threshold, unusual.drop_weak_gates, unusual.skipped_samples) = (1e6, true, Some(-2));
        for options in [AcfOptions::default(), unusual] {
            assert!(rawacf_bytes(&options, &on_gpu) == rawacf_bytes(&options, &Context::default()));
        }
        let counters = Device::cuda(0).unwrap().counters();
        assert_eq!((counters.launches, counters.fallbacks), (2, 0));
    });
}
