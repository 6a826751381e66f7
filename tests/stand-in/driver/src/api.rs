//! The functions of cuda.h that the shim forwards. Out-parameters are references, and handles are
//! integers.

use std::ffi::{CStr, c_char, c_void};
use std::sync::Mutex;
use std::{ptr, slice, thread};

use crate::error::{Code, Result, require};
use crate::gpu::{MAX_SHARED_BYTES, THREADS_PER_MULTIPROCESSOR, Work};
use crate::ptx::Launch;
use crate::system::{CURRENT, System, thread_cpu_time};

/// What the linker puts before PTX, to pass it off as machine code.
const COMPILED: &str = "\x7fSTAND-IN\n";

const NO_FOLDER: &str = "the report's folder exists";

static SYSTEM: Mutex<Option<System>> = Mutex::new(None);

/// Makes one call, with the whole system to itself.
fn call(body: impl FnOnce(&mut System) -> Result<()>) -> u32 {
    let start = thread_cpu_time();
    let mut system = SYSTEM.lock().expect("a panic ends the process");
    let Some(system) = system.as_mut() else { return Code::NOT_INITIALIZED.0 };
    let outcome = body(system);
    system.cpu_time += thread_cpu_time() - start;
    outcome.map_or_else(|code| code.0, |()| 0)
}

/// # Safety
/// `text` is terminated, and outlives the result.
unsafe fn string<'a>(text: *const c_char) -> Result<&'a str> {
    // SAFETY: the caller's promise.
    unsafe { CStr::from_ptr(text) }.to_str().map_err(|_| Code::INVALID_VALUE)
}

/// By now a thread may be in the driver for good, and the report's folder may be gone.
extern "C" fn report_at_exit() {
    if let Ok(Some(system)) = SYSTEM.try_lock().as_deref() {
        _ = system.write_report();
    }
}

#[unsafe(no_mangle)]
extern "C" fn cuInit(_flags: u32) -> u32 {
    let start = || {
        // SAFETY: the C library runs a library's handlers before it unloads it.
        unsafe { libc::atexit(report_at_exit) };
        System::from_env()
    };
    SYSTEM
        .lock()
        .expect("a panic ends the process")
        .get_or_insert_with(start)
        .write_report()
        .expect(NO_FOLDER);
    call(|system| if system.gpus.is_empty() { Err(Code::NO_DEVICE) } else { Ok(()) })
}

#[unsafe(no_mangle)]
extern "C" fn cuGetErrorString(code: u32, text: &mut *const c_char) -> u32 {
    *text = Code(code).text().map_or(ptr::null(), CStr::as_ptr);
    if text.is_null() { Code::INVALID_VALUE.0 } else { 0 }
}

/// Exports functions whose bodies use the system, and which succeed unless `?` says otherwise.
macro_rules! export {
    ($system:ident; $(fn $name:ident($($argument:ident: $type:ty),*) $body:block)*) => {$(
        #[unsafe(no_mangle)]
        #[allow(unused_variables, reason = "the signature is the driver's")]
        unsafe extern "C" fn $name($($argument: $type),*) -> u32 {
            call(|$system| {
                $body;
                Ok(())
            })
        }
    )*};
}

// Devices and contexts.
export! { system;
    fn cuDriverGetVersion(version: &mut i32) {
        *version = 13_000;
    }

    fn cuDeviceGetCount(count: &mut i32) {
        *count = system.gpus.len() as i32;
    }

    fn cuDeviceGet(device: &mut i32, index: i32) {
        system.gpu(index)?;
        *device = index;
    }

    fn cuDeviceGetName(name: *mut u8, capacity: i32, device: i32) {
        let text = c"Stand-in GPU".to_bytes_with_nul();
        require(text.len() <= capacity as usize, "room for the name")?;
        // SAFETY: the caller has room for `capacity` bytes.
        unsafe { name.copy_from(text.as_ptr(), text.len()) };
    }

    fn cuDeviceTotalMem_v2(bytes: &mut usize, device: i32) {
        *bytes = system.gpu(device)?.model.total_bytes;
    }

    fn cuDeviceGetAttribute(value: &mut i32, attribute: u32, device: i32) {
        const MULTIPROCESSOR_COUNT: u32 = 16;
        const MAX_THREADS_PER_MULTIPROCESSOR: u32 = 39;
        const COMPUTE_CAPABILITY_MAJOR: u32 = 75;
        const COMPUTE_CAPABILITY_MINOR: u32 = 76;
        const MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: u32 = 97;
        let model = system.gpu(device)?.model;
        *value = match attribute {
            MULTIPROCESSOR_COUNT => model.multiprocessors as i32,
            MAX_THREADS_PER_MULTIPROCESSOR => THREADS_PER_MULTIPROCESSOR as i32,
            COMPUTE_CAPABILITY_MAJOR => model.architecture as i32 / 10,
            COMPUTE_CAPABILITY_MINOR => model.architecture as i32 % 10,
            MAX_SHARED_MEMORY_PER_BLOCK_OPTIN => MAX_SHARED_BYTES as i32,
            _ => Err(Code::INVALID_VALUE.because(format!("unknown device attribute {attribute}")))?,
        };
    }

    fn cuDevicePrimaryCtxRetain(context: &mut usize, device: i32) {
        system.gpu(device)?;
        *context = device as usize + 1;
    }

    fn cuDevicePrimaryCtxRelease_v2(device: i32) {
        system.gpu(device)?;
    }

    fn cuCtxSetCurrent(context: usize) {
        require(context <= system.gpus.len(), "a context")?;
        CURRENT.set(context.checked_sub(1));
    }
}

// Memory and streams.
export! { system;
    fn cuMemGetInfo_v2(free: &mut usize, total: &mut usize) {
        let gpu = system.current()?;
        (*free, *total) = (gpu.model.total_bytes - gpu.used_bytes, gpu.model.total_bytes);
    }

    fn cuMemAlloc_v2(address: &mut u64, bytes: usize) {
        if system.allocation_fault.strikes() {
            return Err(Code::OUT_OF_MEMORY);
        }
        *address = system.current()?.allocate(bytes)?;
    }

    fn cuMemFree_v2(address: u64) {
        system.current()?.free(address)?;
    }

    fn cuMemAllocHost_v2(address: &mut usize, bytes: usize) {
        system.current()?;
        *address = system.pin(bytes);
    }

    fn cuMemFreeHost(address: usize) {
        system.current()?;
        system.unpin(address)?;
    }

    fn cuMemcpyHtoDAsync_v2(to: u64, from: usize, bytes: usize, stream: usize) {
        let work = if system.is_pinned(from, bytes)? {
            Work::Upload { to, from, bytes }
        } else {
            // SAFETY: the caller has `bytes` at `from`.
            Work::StagedUpload { to, data: unsafe { slice::from_raw_parts(from as *const u8, bytes) }.to_vec() }
        };
        system.current()?.enqueue(stream, work)?;
    }

    fn cuMemcpyDtoHAsync_v2(to: usize, from: u64, bytes: usize, stream: usize) {
        let is_pinned = system.is_pinned(to, bytes)?;
        system.current()?.enqueue(stream, Work::Download { to, from, bytes })?;
        if !is_pinned {
            system.current()?.synchronize(stream)?;
        }
    }

    fn cuStreamCreateWithPriority(stream: &mut usize, flags: u32, priority: i32) {
        *stream = system.current()?.create_stream();
    }

    fn cuStreamDestroy_v2(stream: usize) {
        system.current()?.synchronize(stream)?;
    }
}

// Events, which are the only way to wait here: a thread that waits for a stream spins.
export! { system;
    fn cuEventCreate(event: &mut usize, flags: u32) {
        const BLOCKING_SYNC: u32 = 1;
        require(flags & BLOCKING_SYNC != 0, "an event that can be waited for without spinning")?;
        *event = system.current()?.create_event();
    }

    fn cuEventRecord(event: usize, stream: usize) {
        system.current()?.record(event, stream)?;
    }

    fn cuEventSynchronize(event: usize) {
        thread::sleep(system.delay);
        system.current()?.wait_for(event)?;
    }

    fn cuEventDestroy_v2(event: usize) {
        // This follows each wait, so the report has all the work that the host has seen done.
        system.write_report().expect(NO_FOLDER);
        system.current()?.destroy_event(event)?;
    }
}

// Modules and launches.
export! { system;
    fn cuLinkCreate_v2(option_count: u32, options: usize, values: usize, linker: &mut *mut String) {
        system.current()?;
        *linker = Box::into_raw(Box::new(COMPILED.to_owned()));
    }

    fn cuLinkAddData_v2(
        linker: &mut String, kind: u32, data: *const u8, bytes: usize, name: usize,
        option_count: u32, options: usize, values: usize
    ) {
        const INPUT_PTX: u32 = 1;
        // SAFETY: the caller has `bytes` at `data`.
        let data = unsafe { slice::from_raw_parts(data, bytes) };
        require(kind == INPUT_PTX && data.ends_with(&[0]), "PTX with a terminator")?;
        linker.push_str(&String::from_utf8_lossy(data));
    }

    fn cuLinkComplete(linker: &String, image: &mut *const u8, bytes: &mut usize) {
        system.current()?.counts.compilations += 1;
        (*image, *bytes) = (linker.as_ptr(), linker.len());
    }

    fn cuLinkDestroy(linker: *mut String) {
        // SAFETY: the handle is the box from `cuLinkCreate_v2`, and is not used again.
        drop(unsafe { Box::from_raw(linker) });
    }

    fn cuModuleLoadDataEx(module: &mut usize, image: *const c_char, option_count: u32, options: usize, values: usize) {
        require(option_count == 0, "no JIT options")?;
        // SAFETY: PTX is terminated, and so is what the linker makes of it.
        let image = unsafe { string(image)? };
        let gpu = system.current()?;
        gpu.counts.compilations += usize::from(!image.starts_with(COMPILED));
        *module = gpu.load(image.trim_start_matches(COMPILED));
    }

    fn cuModuleUnload(module: usize) {
        system.current()?;
    }

    fn cuModuleGetFunction(function: &mut usize, module: usize, name: *const c_char) {
        // SAFETY: the caller passes a C string.
        *function = system.current()?.link(module, unsafe { string(name)? })?;
    }

    fn cuFuncGetAttribute(value: &mut i32, attribute: u32, function: usize) {
        const SHARED_SIZE_BYTES: u32 = 1;
        const LOCAL_SIZE_BYTES: u32 = 3;
        require([SHARED_SIZE_BYTES, LOCAL_SIZE_BYTES].contains(&attribute), "a known function attribute")?;
        let program = &system.current()?.function(function)?.program;
        *value = if attribute == SHARED_SIZE_BYTES { program.static_shared_bytes } else { program.local_bytes } as i32;
    }

    fn cuFuncSetAttribute(function: usize, attribute: u32, value: i32) {
        const MAX_DYNAMIC_SHARED_SIZE_BYTES: u32 = 8;
        require(attribute == MAX_DYNAMIC_SHARED_SIZE_BYTES, "a known function attribute")?;
        let function = system.current()?.function(function)?;
        require(value as usize <= MAX_SHARED_BYTES - function.program.static_shared_bytes, "less shared memory")?;
        function.max_dynamic_shared_bytes = value as usize;
    }

    fn cuLaunchKernel(
        function: usize, blocks: u32, blocks_y: u32, blocks_z: u32, threads: u32, threads_y: u32, threads_z: u32,
        shared_bytes: u32, stream: usize, arguments: *const *const u8, extra: *const c_void
    ) {
        if system.launch_fault.strikes() {
            return Err(Code::OUT_OF_RESOURCES);
        }
        require([blocks_y, blocks_z, threads_y, threads_z] == [1; 4] && extra.is_null(), "a launch along x")?;
        require(blocks > 0 && (1..=1024).contains(&threads), "some blocks, of 1 to 1024 threads")?;
        let gpu = system.current()?;
        let linked = gpu.function(function)?;
        require(shared_bytes as usize <= linked.max_dynamic_shared_bytes, "less shared memory")?;
        let mut parameters = vec![0; linked.program.parameters.last().map_or(0, |last| last.end)];
        for (index, range) in linked.program.parameters.iter().enumerate() {
            // SAFETY: the caller has a pointer to a value for each of the function's parameters.
            let value = unsafe { slice::from_raw_parts(*arguments.add(index), range.len()) };
            parameters[range.clone()].copy_from_slice(value);
        }
        let stack_bytes = linked.program.local_bytes;
        gpu.grow_stacks(stack_bytes)?;
        let launch = Launch { blocks, threads, shared_bytes, parameters };
        gpu.enqueue(stream, Work::Launch { function, launch })?;
    }
}
