//! CUDA's atomic functions, on global or shared memory. Each returns the old value, and orders no
//! other access.

use core::arch::asm;
use core::sync::atomic::{Ordering::Relaxed, *};

pub trait Add: Copy {
    unsafe fn add(target: *mut Self, value: Self) -> Self;
}

pub trait Exchange: Copy {
    unsafe fn exchange(target: *mut Self, value: Self) -> Self;
}

macro_rules! integers {
    ([$($function:ident = $method:ident),*] for $types:tt) => {
        pub trait Integer: Copy {
            $(unsafe fn $function(target: *mut Self, value: Self) -> Self;)*
            unsafe fn compare_and_swap(target: *mut Self, expected: Self, value: Self) -> Self;
        }
        $(pub unsafe fn $function<T: Integer>(target: *mut T, value: T) -> T {
            T::$function(target, value)
        })*
        integers!(@each [$($function = $method),*] $types);
    };
    (@each $functions:tt [$($type:ty: $atomic:ty),*]) => {
        $(integers!(@one $functions $type: $atomic);)*
    };
    (@one [$($function:ident = $method:ident),*] $type:ty: $atomic:ty) => {
        impl Add for $type {
            unsafe fn add(target: *mut Self, value: Self) -> Self {
                <$atomic>::from_ptr(target).fetch_add(value, Relaxed)
            }
        }
        impl Exchange for $type {
            unsafe fn exchange(target: *mut Self, value: Self) -> Self {
                <$atomic>::from_ptr(target).swap(value, Relaxed)
            }
        }
        impl Integer for $type {
            $(unsafe fn $function(target: *mut Self, value: Self) -> Self {
                <$atomic>::from_ptr(target).$method(value, Relaxed)
            })*
            unsafe fn compare_and_swap(target: *mut Self, expected: Self, value: Self) -> Self {
                let (Ok(old) | Err(old)) =
                    <$atomic>::from_ptr(target).compare_exchange(expected, value, Relaxed, Relaxed);
                old
            }
        }
    };
}

integers! {
    [sub = fetch_sub, min = fetch_min, max = fetch_max,
     and = fetch_and, or = fetch_or, xor = fetch_xor]
    for [u16: AtomicU16, i32: AtomicI32, u32: AtomicU32,
         i64: AtomicI64, u64: AtomicU64, usize: AtomicUsize]
}

macro_rules! floats {
    ($($type:ty: $class:ident $add:literal),*) => {$(
        impl Add for $type {
            unsafe fn add(target: *mut Self, value: Self) -> Self {
                let old;
                asm!(
                    concat!($add, " {}, [{}], {};"),
                    out($class) old, in(reg64) target, in($class) value.to_bits(),
                );
                Self::from_bits(old)
            }
        }
        impl Exchange for $type {
            unsafe fn exchange(target: *mut Self, value: Self) -> Self {
                Self::from_bits(exchange(target.cast(), value.to_bits()))
            }
        }
    )*};
}

floats! {
    f16: reg16 "atom.sys.add.noftz.f16",
    f32: reg32 "atom.sys.add.f32",
    f64: reg64 "atom.sys.add.f64"
}

macro_rules! vectors {
    ($($type:ident: $($field:ident)*),*) => {$(
        /// Atomic part by part, as in CUDA.
        impl Add for super::$type {
            unsafe fn add(target: *mut Self, value: Self) -> Self {
                Self { $($field: add(&raw mut (*target).$field, value.$field)),* }
            }
        }
    )*};
}

vectors!(half2: x y, float2: x y, float4: x y z w);

pub unsafe fn add<T: Add>(target: *mut T, value: T) -> T {
    T::add(target, value)
}

pub unsafe fn exchange<T: Exchange>(target: *mut T, value: T) -> T {
    T::exchange(target, value)
}

pub unsafe fn compare_and_swap<T: Integer>(target: *mut T, expected: T, value: T) -> T {
    T::compare_and_swap(target, expected, value)
}

/// Counts up to `limit`, then starts again at 0.
pub unsafe fn increment(target: *mut u32, limit: u32) -> u32 {
    let old;
    asm!("atom.sys.inc.u32 {}, [{}], {};", out(reg32) old, in(reg64) target, in(reg32) limit);
    old
}

/// Counts down to 0, then starts again at `limit`.
pub unsafe fn decrement(target: *mut u32, limit: u32) -> u32 {
    let old;
    asm!("atom.sys.dec.u32 {}, [{}], {};", out(reg32) old, in(reg64) target, in(reg32) limit);
    old
}
