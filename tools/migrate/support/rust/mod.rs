//! What CUDA C++ gives to device code, for the `nvptx64-nvidia-cuda` target.
#![allow(dead_code, unused_imports, unused_macros)]

pub use bits::*;
pub use core::ffi::{c_char, c_void};
pub use core::mem::zeroed;
pub use core::ptr::{null, null_mut};
pub use math::Float;
pub use vector::*;

pub mod atomic;
mod bits;
mod math;
mod vector;
pub mod warp;

#[cfg(overflow_checks)]
compile_error!("unsigned arithmetic must wrap, as in C: build with -C overflow-checks=off");

macro_rules! registers {
    ($($name:ident = $register:literal,)*) => {$(
        #[inline(always)]
        pub fn $name() -> u32 {
            unsafe extern "C" {
                #[link_name = concat!("llvm.nvvm.read.ptx.sreg.", $register)]
                safe fn read() -> u32;
            }
            read()
        }
    )*};
}

pub mod thread {
    use core::arch::asm;

    registers! { idx_x = "tid.x", idx_y = "tid.y", idx_z = "tid.z", }

    pub fn clock() -> i64 {
        let cycles;
        unsafe { asm!("mov.u64 {}, %clock64;", out(reg64) cycles) };
        cycles
    }

    pub fn sleep(nanoseconds: u32) {
        unsafe { asm!("nanosleep.u32 {};", in(reg32) nanoseconds) }
    }
}

pub mod block {
    registers! {
        idx_x = "ctaid.x", idx_y = "ctaid.y", idx_z = "ctaid.z",
        dim_x = "ntid.x", dim_y = "ntid.y", dim_z = "ntid.z",
    }

    unsafe extern "C" {
        #[link_name = "llvm.nvvm.barrier.cta.sync.aligned.all"]
        fn barrier(id: u32);
        #[link_name = "llvm.nvvm.barrier.cta.red.popc.aligned.all"]
        fn barrier_count(id: u32, predicate: bool) -> u32;
        #[link_name = "llvm.nvvm.membar.cta"]
        pub safe fn fence();
    }

    /// `__syncthreads`: every thread of the block that has not returned must reach it.
    #[inline(always)]
    pub unsafe fn sync() {
        barrier(0)
    }

    /// As `sync`, and counts the threads whose `predicate` holds.
    #[inline(always)]
    pub unsafe fn sync_count(predicate: bool) -> u32 {
        barrier_count(0, predicate)
    }

    #[inline(always)]
    pub unsafe fn sync_any(predicate: bool) -> bool {
        sync_count(predicate) != 0
    }

    #[inline(always)]
    pub unsafe fn sync_all(predicate: bool) -> bool {
        sync_count(!predicate) == 0
    }
}

pub mod grid {
    registers! { dim_x = "nctaid.x", dim_y = "nctaid.y", dim_z = "nctaid.z", }

    unsafe extern "C" {
        #[link_name = "llvm.nvvm.membar.gl"]
        pub safe fn fence();
        #[link_name = "llvm.nvvm.membar.sys"]
        pub safe fn system_fence();
    }
}

/// Rust has no address spaces, so PTX declares the storage, named after the caller's place.
macro_rules! shared_storage {
    ($linkage:literal, $length:literal, $($operands:tt)*) => {{
        mod storage {
            #[allow(unused_imports)]
            use crate::*;
            core::arch::global_asm!(
                concat!(
                    $linkage, ".shared .align {align} .b8 shared_", line!(), "_", column!(), $length
                ),
                $($operands)*
            );
        }
        let __address: *mut u8;
        #[allow(unused_unsafe)]
        unsafe {
            core::arch::asm!(
                concat!("cvta.shared.u64 {}, shared_", line!(), "_", column!(), ";"),
                out(reg64) __address,
                options(pure, nomem, nostack),
            )
        };
        __address
    }};
}

/// Enough for code that reads an array as vectors.
pub const fn shared_alignment<T>() -> usize {
    if size_of::<T>() >= 16 && align_of::<T>() < 16 {
        16
    } else {
        align_of::<T>()
    }
}

/// `__shared__`: points to an uninitialised value that each block has one of.
macro_rules! shared {
    ($type:ty $(, align = $align:literal)?) => {
        shared_storage!(
            "", "[{size}];",
            align = const [$($align,)? $crate::opencuda::shared_alignment::<$type>()][0],
            size = const size_of::<$type>()
        ).cast::<$type>()
    };
}

/// `extern __shared__`: points to the bytes that the launch asked for.
macro_rules! dynamic_shared {
    ($type:ty $(, align = $align:literal)?) => {
        shared_storage!(".extern ", "[];", align = const [$($align,)? 16][0]).cast::<$type>()
    };
}

/// `__managed__`: leaves a mark in the PTX, for which the Makefile gives a static that attribute.
macro_rules! managed {
    ($name:ident) => {
        core::arch::global_asm!(concat!("// managed: ", stringify!($name)));
    };
}

/// `__launch_bounds__`: leaves a mark, for which the Makefile gives a kernel a `.maxntid`.
macro_rules! launch_bounds {
    ($name:ident, $threads:literal) => {
        core::arch::global_asm!(concat!(
            "// launch bounds: ",
            stringify!($name),
            " ",
            $threads
        ));
    };
}

macro_rules! aligned {
    ($($name:ident $bytes:literal),*) => {$(
        /// `__align__` on a variable.
        #[repr(C, align($bytes))]
        pub struct $name<T>(pub T);
    )*};
}

aligned! {
    Aligned2 2, Aligned4 4, Aligned8 8, Aligned16 16, Aligned32 32, Aligned64 64,
    Aligned128 128, Aligned256 256, Aligned512 512, Aligned1024 1024
}

unsafe extern "C" {
    pub fn malloc(bytes: usize) -> *mut c_void;
    pub fn free(memory: *mut c_void);
    fn vprintf(format: *const c_char, arguments: *const u64) -> i32;
    fn __assertfail(
        text: *const c_char,
        file: *const u8,
        line: u32,
        function: *const u8,
        one: usize,
    );
    #[link_name = "llvm.trap"]
    pub safe fn trap() -> !;
}

/// `memcpy`
pub unsafe fn copy_bytes(to: *mut c_void, from: *const c_void, bytes: usize) -> *mut c_void {
    to.copy_from_nonoverlapping(from, bytes);
    to
}

/// `memset`
pub unsafe fn fill_bytes(to: *mut c_void, byte: i32, bytes: usize) -> *mut c_void {
    to.write_bytes(byte as u8, bytes);
    to
}

/// The values of a `printf!`, each at its natural alignment.
pub struct PrintArguments<const MOST: usize> {
    words: [u64; MOST],
    bytes: usize,
}

impl<const MOST: usize> PrintArguments<MOST> {
    pub const EMPTY: Self = Self {
        words: [0; MOST],
        bytes: 0,
    };

    #[inline(always)]
    pub unsafe fn push<T>(&mut self, value: T) {
        const { core::assert!(size_of::<T>() == 4 || size_of::<T>() == 8) };
        let offset = self.bytes.next_multiple_of(size_of::<T>());
        self.words
            .as_mut_ptr()
            .byte_add(offset)
            .cast::<T>()
            .write(value);
        self.bytes = offset + size_of::<T>();
    }

    #[inline(always)]
    pub unsafe fn print(&self, format: *const c_char) -> i32 {
        vprintf(format, self.words.as_ptr())
    }
}

/// C's `printf`: pass an `f32` as an `f64`, and a narrow integer as an `i32`.
macro_rules! printf {
    ($format:literal $(, $value:expr)* $(,)?) => {
        printf!($format.as_ptr() $(, $value)*)
    };
    ($format:expr $(, $value:expr)* $(,)?) => {{
        #[allow(unused_mut)]
        let mut __values =
            $crate::opencuda::PrintArguments::<{ ["" $(, stringify!($value))*].len() }>::EMPTY;
        $(__values.push($value);)*
        __values.print($format)
    }};
}

/// Ends the launch with a message and `cudaErrorAssert`. The texts end in a zero byte.
pub fn fail(text: &str, file: &str, line: u32, function: &str) -> ! {
    unsafe {
        __assertfail(
            text.as_ptr().cast(),
            file.as_ptr(),
            line,
            function.as_ptr(),
            1,
        )
    };
    trap()
}

macro_rules! fail {
    ($text:expr) => {
        $crate::opencuda::fail(
            concat!($text, "\0"),
            concat!(file!(), "\0"),
            line!(),
            "kernel\0",
        )
    };
}

/// CUDA's `assert`, in place of the one of `core`.
macro_rules! assert {
    ($condition:expr) => {
        if !$condition {
            fail!(stringify!($condition))
        }
    };
}

/// Stands for a value that has no translation yet.
macro_rules! untranslated {
    ($what:literal $(, $type:ty)?) => {
        (|| $(-> $type)? { fail!(concat!("not translated: ", $what)) })()
    };
}

/// Reached where C's behaviour is undefined: an index outside an array, or a division by zero.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    fail!("no panic: an index is out of bounds, or an integer is divided by zero")
}
