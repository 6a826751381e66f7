//! Supplies the driver functions that cust links to, and forwards them to a driver that is opened
//! at first use. So one binary starts on machines with and without one.
//!
//! cust reads each result as a Rust enum that lacks the newer codes, which would be undefined
//! behaviour. It is therefore shown only success, out of memory or an unknown error, and
//! [`last_error`] has the true code.

use std::cell::Cell;
use std::error::Error;
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::sync::LazyLock;
use std::{env, ptr};

use libloading::Library;

#[cfg(windows)]
mod unused;

const SUCCESS: u32 = 0;
const OUT_OF_MEMORY: u32 = 2;
const NOT_INITIALIZED: u32 = 3;
const UNKNOWN: u32 = 999;

const DRIVER_NAME: &str = if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" };

/// Any pointer, or a handle of the driver's.
type Pointer = *mut c_void;

static DRIVER: LazyLock<Result<Driver, String>> = LazyLock::new(|| {
    let name = env::var_os("SUPERDARN_CUDA_DRIVER").filter(|name| !name.is_empty());
    // SAFETY: the library is the CUDA driver, whose initialisers are safe to run at any time.
    let library = unsafe { Library::new(name.unwrap_or(DRIVER_NAME.into())) };
    library.and_then(Driver::resolve).map_err(|error| {
        let cause = error.source().map_or_else(|| error.to_string(), ToString::to_string);
        format!("no NVIDIA driver could be loaded ({cause})")
    })
});

thread_local! {
    static LAST_ERROR: Cell<u32> = const { Cell::new(UNKNOWN) };
}

/// Opens the library that `SUPERDARN_CUDA_DRIVER` names, or else the system's driver.
pub fn load() -> Result<(), String> {
    DRIVER.as_ref().map(drop).map_err(Clone::clone)
}

/// The code of the last call that failed on this thread, and the driver's description of it.
pub fn last_error() -> (u32, String) {
    let code = LAST_ERROR.get();
    let mut text = ptr::null();
    if let Ok(driver) = &*DRIVER {
        // SAFETY: the pointer is to a live variable. An unknown code leaves it null.
        unsafe { (driver.cuGetErrorString)(code, &mut text) };
    }
    if text.is_null() {
        return (code, "unknown error".to_owned());
    }
    // SAFETY: the driver's descriptions are static and terminated.
    (code, unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned())
}

fn translate(code: u32) -> u32 {
    if code != SUCCESS {
        LAST_ERROR.set(code);
    }
    if matches!(code, SUCCESS | OUT_OF_MEMORY) { code } else { UNKNOWN }
}

macro_rules! forward {
    ($($name:ident($($argument:ident: $type:ty),*);)*) => {
        #[allow(non_snake_case, reason = "the driver's names")]
        struct Driver {
            $($name: unsafe extern "C" fn($($type),*) -> u32,)*
            _library: Library,
        }

        impl Driver {
            fn resolve(library: Library) -> Result<Self, libloading::Error> {
                // SAFETY: the signatures are those of cuda.h, and the library is kept open.
                unsafe { Ok(Self { $($name: *library.get(stringify!($name).as_bytes())?,)* _library: library }) }
            }
        }

        $(
            #[unsafe(no_mangle)]
            unsafe extern "C" fn $name($($argument: $type),*) -> u32 {
                translate(match &*DRIVER {
                    // SAFETY: the caller keeps the driver's contract.
                    Ok(driver) => unsafe { (driver.$name)($($argument),*) },
                    Err(_) => NOT_INITIALIZED,
                })
            }
        )*
    };
}

// What the device layer reaches, directly or through cust.
forward! {
    cuInit(flags: c_uint);
    cuDriverGetVersion(version: Pointer);
    cuGetErrorString(code: u32, text: *mut *const c_char);
    cuDeviceGetCount(count: Pointer);
    cuDeviceGet(device: Pointer, index: c_int);
    cuDeviceGetName(name: Pointer, capacity: c_int, device: c_int);
    cuDeviceTotalMem_v2(bytes: Pointer, device: c_int);
    cuDeviceGetAttribute(value: Pointer, attribute: c_uint, device: c_int);
    cuDevicePrimaryCtxRetain(context: Pointer, device: c_int);
    cuDevicePrimaryCtxRelease_v2(device: c_int);
    cuCtxSetCurrent(context: Pointer);
    cuMemGetInfo_v2(free: Pointer, total: Pointer);
    cuMemAlloc_v2(address: Pointer, bytes: usize);
    cuMemFree_v2(address: u64);
    cuMemAllocHost_v2(address: Pointer, bytes: usize);
    cuMemFreeHost(address: Pointer);
    cuMemcpyHtoDAsync_v2(to: u64, from: Pointer, bytes: usize, stream: Pointer);
    cuMemcpyDtoHAsync_v2(to: Pointer, from: u64, bytes: usize, stream: Pointer);
    cuStreamCreateWithPriority(stream: Pointer, flags: c_uint, priority: c_int);
    cuStreamDestroy_v2(stream: Pointer);
    cuEventCreate(event: Pointer, flags: c_uint);
    cuEventRecord(event: Pointer, stream: Pointer);
    cuEventSynchronize(event: Pointer);
    cuEventDestroy_v2(event: Pointer);
    cuLinkCreate_v2(option_count: c_uint, options: Pointer, values: Pointer, linker: Pointer);
    cuLinkAddData_v2(
        linker: Pointer, kind: c_uint, data: Pointer, bytes: usize, name: Pointer,
        option_count: c_uint, options: Pointer, values: Pointer
    );
    cuLinkComplete(linker: Pointer, image: Pointer, bytes: Pointer);
    cuLinkDestroy(linker: Pointer);
    cuModuleLoadDataEx(module: Pointer, image: Pointer, option_count: c_uint, options: Pointer, values: Pointer);
    cuModuleUnload(module: Pointer);
    cuModuleGetFunction(function: Pointer, module: Pointer, name: Pointer);
    cuFuncGetAttribute(value: Pointer, attribute: c_uint, function: Pointer);
    cuFuncSetAttribute(function: Pointer, attribute: c_uint, value: c_int);
    cuLaunchKernel(
        function: Pointer, blocks_x: c_uint, blocks_y: c_uint, blocks_z: c_uint,
        threads_x: c_uint, threads_y: c_uint, threads_z: c_uint, shared_bytes: c_uint,
        stream: Pointer, arguments: Pointer, extra: Pointer
    );
}
