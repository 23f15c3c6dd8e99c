//! CUDA's integer functions that neither `core` nor libdevice has.

use core::ops::{Add, Mul, Shl, Shr};

/// The upper half of `high:low << shift`, for a shift of up to 32.
pub fn funnel_shift_left(low: u32, high: u32, shift: u32) -> u32 {
    high.unbounded_shl(shift) | low.unbounded_shr(32 - shift)
}

/// The lower half of `high:low >> shift`, for a shift of up to 32.
pub fn funnel_shift_right(low: u32, high: u32, shift: u32) -> u32 {
    low.unbounded_shr(shift) | high.unbounded_shl(32 - shift)
}

/// `__dp4a`: `sum` plus the products of the four bytes, which are signed if `T` is.
pub fn dot_of_bytes<T>(a: T, b: T, sum: T) -> T
where
    T: Copy + Add<Output = T> + Mul<Output = T> + Shl<u32, Output = T> + Shr<u32, Output = T>,
{
    let byte = |word: T, index: u32| word << (8 * index) >> 24;
    (0..4).fold(sum, |sum, index| sum + byte(a, index) * byte(b, index))
}
