//! The host's half of the entry points in `kernels/lib.rs`.

use superdarn_core::device::{Arg, Device, DeviceError, Entry, Isa, Kernel, Launcher, Mirrored, Shape};

pub type Result<T = ()> = std::result::Result<T, DeviceError>;

pub static PTX: &str = include_str!("../../kernels/kernels.ptx");

pub fn gpu() -> Device {
    Device::cuda(0).unwrap()
}

pub fn run(device: &Device, kernel: impl Kernel) -> Result {
    device.scope(|scope| scope.run(kernel))
}

/// An array of `len` copies of `value`, pinned if the device is a GPU.
pub fn filled(device: &Device, len: usize, value: f64) -> Mirrored<f64> {
    let mut array = Mirrored::new(device, len);
    array.overwrite().unwrap().fill(value);
    array
}

/// Uploads and downloads so far.
pub fn transfers(device: &Device) -> (usize, usize) {
    (device.counters().uploads, device.counters().downloads)
}

/// Adds a factor times some terms to some sums.
pub struct AddScaled<'a>(pub f64, pub &'a Mirrored<f64>, pub &'a mut Mirrored<f64>);

impl Kernel for AddScaled<'_> {
    const NAME: &'static str = "add scaled";

    fn cpu(self, _: Isa) -> Result {
        let Self(factor, terms, sums) = self;
        sums.update()?.iter_mut().zip(terms.read()?).for_each(|(sum, term)| *sum += factor * term);
        Ok(())
    }

    fn gpu(self, launcher: &Launcher<'_>) -> Result {
        let Self(factor, terms, sums) = self;
        let shape = Shape::items(sums.len());
        let arguments = [Arg::value(&factor), Arg::read(terms), Arg::update(sums)];
        // SAFETY: these are its parameters, and it checks its indices.
        unsafe { launcher.launch(Entry::new(PTX, "add_scaled"), shape, arguments) }
    }
}

/// Numbers an array's values, from the one given.
pub struct CountFrom<'a>(pub u32, pub &'a mut Mirrored<f64>);

impl Kernel for CountFrom<'_> {
    const NAME: &'static str = "count";

    fn cpu(self, _: Isa) -> Result {
        self.1.overwrite()?.iter_mut().zip(self.0..).for_each(|(value, count)| *value = count.into());
        Ok(())
    }

    fn gpu(self, launcher: &Launcher<'_>) -> Result {
        let shape = Shape::items(self.1.len());
        // SAFETY: these are its parameters, and it checks its indices.
        unsafe {
            launcher.launch(
                Entry::new(PTX, "count_from"),
                shape,
                [Arg::value(&self.0), Arg::overwrite(self.1)],
            )
        }
    }
}

/// Has no GPU variant.
pub struct Negate<'a>(pub &'a mut Mirrored<f64>);

impl Kernel for Negate<'_> {
    const NAME: &'static str = "negate";

    fn cpu(self, _: Isa) -> Result {
        self.0.update()?.iter_mut().for_each(|value| *value = -*value);
        Ok(())
    }
}

/// Launches an entry point whose parameters are two arrays, in a scope of its own.
pub fn launch(device: &Device, name: &'static str, shape: Shape, arguments: [Arg<'_>; 2]) -> Result {
    struct Bare<'a>(&'static str, Shape, [Arg<'a>; 2]);

    impl Kernel for Bare<'_> {
        const NAME: &'static str = "bare";

        fn cpu(self, _: Isa) -> Result {
            unreachable!("the device is a GPU")
        }

        fn gpu(self, launcher: &Launcher<'_>) -> Result {
            // SAFETY: the tests pass arrays of the right types. The one entry point that does not
            // check its indices runs only on the stand-in, which does.
            unsafe { launcher.launch(Entry::new(PTX, self.0), self.1, self.2) }
        }
    }

    run(device, Bare(name, shape, arguments))
}
