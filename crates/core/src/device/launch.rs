//! The one way to start an entry point on a GPU.

use std::any::type_name;
use std::ffi::c_void;

use bytemuck::Pod;

use super::driver::{Grid, Properties};
use super::error::Result;
use super::sides::Access;
use super::stream::Lease;
use super::{Device, DeviceError, Entry, Kernel, Mirrored, trace};

/// Four warps, which fit on a multiprocessor however many registers a kernel uses.
const STRIDE_THREADS: u32 = 128;
/// Several times what can be resident, so that the hardware evens out items of unequal cost.
const STRIDE_BLOCKS_PER_MULTIPROCESSOR: usize = 64;
const MAX_BLOCKS: usize = i32::MAX as usize;
const MAX_THREADS: u32 = 1024;

/// How a launch's items are spread over threads. A launch of no items does nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    items: usize,
    threads_per_item: Option<u32>,
    shared_bytes: usize,
}

impl Shape {
    /// A thread for each item, as far as the GPU has threads. The entry point strides over the rest.
    pub fn items(items: usize) -> Self {
        Self { items, threads_per_item: None, shared_bytes: 0 }
    }

    /// A block of `threads` cooperating threads for each item.
    pub fn blocks(items: usize, threads: u32) -> Self {
        Self { items, threads_per_item: Some(threads), shared_bytes: 0 }
    }

    /// Gives each block this much shared memory, up to [`Launcher::max_shared_bytes`].
    pub fn with_shared_bytes(self, shared_bytes: usize) -> Self {
        Self { shared_bytes, ..self }
    }

    fn grid(self, gpu: &Properties) -> std::result::Result<Grid, String> {
        let most_blocks = gpu.multiprocessors * STRIDE_BLOCKS_PER_MULTIPROCESSOR;
        let (blocks, threads) = match self.threads_per_item {
            Some(threads) => (self.items, threads),
            None => (self.items.div_ceil(STRIDE_THREADS as usize).min(most_blocks), STRIDE_THREADS),
        };
        if blocks > MAX_BLOCKS {
            Err(format!("expected at most {MAX_BLOCKS} blocks, found {blocks}"))
        } else if !(1..=MAX_THREADS).contains(&threads) {
            Err(format!("expected 1 to {MAX_THREADS} threads in a block, found {threads}"))
        } else if self.shared_bytes > gpu.max_shared_bytes {
            let (most, found) = (gpu.max_shared_bytes, self.shared_bytes);
            Err(format!("expected at most {most} bytes of shared memory, found {found}"))
        } else {
            Ok(Grid { blocks: blocks as u32, threads, shared_bytes: self.shared_bytes as u32 })
        }
    }
}

/// One argument of a launch.
///
/// An array arrives as its address and length: `Input<T>` or `Output<T>` of the kernels crate's
/// `gpu` module, or `struct { T *first; size_t len; }` in C.
pub struct Arg<'a>(Passed<'a>);

enum Passed<'a> {
    Value(&'a [u8]),
    Array(&'a dyn Array, Access),
}

impl<'a> Arg<'a> {
    /// A number or a `#[repr(C)]` struct, passed by value.
    pub fn value<T: Pod>(value: &'a T) -> Self {
        Self(Passed::Value(bytemuck::bytes_of(value)))
    }

    /// An array that the kernel only reads. It is uploaded if the GPU's side is stale.
    pub fn read<T: Pod>(array: &'a Mirrored<T>) -> Self {
        Self(Passed::Array(array, Access::Read))
    }

    /// An array that the kernel reads and changes. It is uploaded if the GPU's side is stale.
    pub fn update<T: Pod>(array: &'a mut Mirrored<T>) -> Self {
        Self(Passed::Array(array, Access::Update))
    }

    /// A result or scratch space. Nothing is uploaded, and what is not written is unspecified.
    pub fn overwrite<T: Pod>(array: &'a mut Mirrored<T>) -> Self {
        Self(Passed::Array(array, Access::Overwrite))
    }

    fn bytes(&self) -> usize {
        match self.0 {
            Passed::Value(bytes) => bytes.len(),
            Passed::Array(..) => size_of::<[u64; 2]>(),
        }
    }

    fn describe(&self, uploaded: bool) -> String {
        match self.0 {
            Passed::Value(bytes) => format!("{} bytes", bytes.len()),
            Passed::Array(array, access) => {
                let access = format!("{access:?}").to_lowercase();
                let element = array.element().rsplit("::").next().unwrap_or_default();
                let transfer = if uploaded { " uploaded" } else { "" };
                format!("{access} {element}[{}]{transfer}", array.len())
            }
        }
    }
}

/// A [`Mirrored`] of any element type.
trait Array {
    fn element(&self) -> &'static str;
    fn len(&self) -> usize;
    fn prepare(&self, lease: &Lease, access: Access) -> Result<(u64, bool)>;
    fn mark_written(&self, lease: &Lease);
}

impl<T: Pod> Array for Mirrored<T> {
    fn element(&self) -> &'static str {
        type_name::<T>()
    }

    fn len(&self) -> usize {
        Mirrored::len(self)
    }

    fn prepare(&self, lease: &Lease, access: Access) -> Result<(u64, bool)> {
        self.sides().on_gpu(lease, access)
    }

    fn mark_written(&self, lease: &Lease) {
        self.sides().mark_written(lease);
    }
}

/// What a kernel's GPU variant queues its launches with.
pub struct Launcher<'a> {
    pub(super) kernel: &'static str,
    pub(super) device: &'a Device,
    pub(super) lease: &'a Lease,
}

impl Launcher<'_> {
    /// The GPU, for making scratch arrays.
    pub fn device(&self) -> &Device {
        self.device
    }

    /// The most shared memory that a block can have on this GPU.
    pub fn max_shared_bytes(&self) -> usize {
        self.lease.gpu().context.properties().max_shared_bytes
    }

    /// Runs the kernel's CPU body instead, as for a case that its GPU variant does not cover.
    pub fn fall_back(&self, kernel: impl Kernel) -> Result<()> {
        self.lease.gpu().count(|counters| counters.fallbacks += 1);
        trace::once(self.kernel, "", self.device, || "fell back to the CPU".to_owned());
        kernel.cpu(self.device.isa())
    }

    /// Queues the uploads that `arguments` need and then `entry`, and returns without waiting.
    ///
    /// ```
    /// # use superdarn_core::device::*;
    /// # struct Scale<'a> { factor: f64, values: &'a mut Mirrored<f64> }
    /// # const PTX: &str = "";
    /// # impl Kernel for Scale<'_> {
    /// # const NAME: &'static str = "scale";
    /// # fn cpu(self, _: Isa) -> Result<(), DeviceError> { Ok(()) }
    /// // In PTX: extern "ptx-kernel" fn scale(factor: f64, values: Output<f64>)
    /// fn gpu(self, launcher: &Launcher<'_>) -> Result<(), DeviceError> {
    ///     let shape = Shape::items(self.values.len());
    ///     let arguments = [Arg::value(&self.factor), Arg::update(self.values)];
    ///     // SAFETY: these are the parameters of `scale`, which stays within `values`.
    ///     unsafe { launcher.launch(Entry::new(PTX, "scale"), shape, arguments) }
    /// }
    /// # }
    /// ```
    ///
    /// # Safety
    ///
    /// The arguments have the types of the entry point's parameters; only their number and sizes
    /// are checked. The entry point stays within its arrays, and writes none passed as `read`.
    pub unsafe fn launch<const N: usize>(
        &self,
        entry: Entry,
        shape: Shape,
        arguments: [Arg<'_>; N],
    ) -> Result<()> {
        let gpu = self.lease.gpu();
        let bad_launch = |problem| DeviceError::BadLaunch { entry: entry.name, problem };
        let grid = shape.grid(gpu.context.properties()).map_err(bad_launch)?;
        let function = gpu.functions.get(gpu, entry)?;
        let sizes = arguments.each_ref().map(Arg::bytes);
        if function.parameter_bytes != sizes {
            let expected = &function.parameter_bytes;
            return Err(bad_launch(format!("expected arguments of {expected:?} bytes, found {sizes:?}")));
        }
        if shape.items == 0 {
            return Ok(());
        }

        let mut spans = [[0_u64; 2]; N];
        let mut uploaded = [false; N];
        for (index, argument) in arguments.iter().enumerate() {
            if let Passed::Array(array, access) = argument.0 {
                let address;
                (address, uploaded[index]) = array.prepare(self.lease, access)?;
                spans[index] = [address, array.len() as u64];
            }
        }
        let mut pointers: [*mut c_void; N] = std::array::from_fn(|index| match arguments[index].0 {
            Passed::Value(bytes) => bytes.as_ptr().cast_mut().cast(),
            Passed::Array(..) => spans[index].as_ptr().cast_mut().cast(),
        });
        trace::once(self.kernel, entry.name, self.device, || {
            let arguments: Vec<_> =
                arguments.iter().zip(uploaded).map(|(arg, up)| arg.describe(up)).collect();
            let Grid { blocks, threads, shared_bytes } = grid;
            let (name, arguments, items) = (entry.name, arguments.join(", "), shape.items);
            format!(
                "{name}({arguments}), {items} items in {blocks} x {threads} threads, {shared_bytes} shared bytes"
            )
        });
        // SAFETY: the caller vouches for the types and the entry point. The driver copies the
        // arguments before it returns, and each array waits for this lease before it lets go of
        // its memory.
        unsafe { gpu.context.launch(self.lease.handle(), function.handle, grid, &mut pointers)? };
        // Only now, so that a launch which is refused or does not fit leaves the values as they were.
        for argument in &arguments {
            if let Passed::Array(array, Access::Update | Access::Overwrite) = argument.0 {
                array.mark_written(self.lease);
            }
        }
        gpu.count(|counters| counters.launches += 1);
        Ok(())
    }
}
