//! Operations among the lanes of a warp. Every lane that `mask` names must make the same call.

pub const SIZE: i32 = 32;

unsafe extern "C" {
    #[link_name = "llvm.nvvm.activemask"]
    pub fn active_mask() -> u32;
    #[link_name = "llvm.nvvm.bar.warp.sync"]
    pub fn sync(mask: u32);
    #[link_name = "llvm.nvvm.vote.all.sync"]
    pub fn all(mask: u32, predicate: bool) -> bool;
    #[link_name = "llvm.nvvm.vote.any.sync"]
    pub fn any(mask: u32, predicate: bool) -> bool;
    #[link_name = "llvm.nvvm.vote.uni.sync"]
    pub fn unanimous(mask: u32, predicate: bool) -> bool;
    #[link_name = "llvm.nvvm.vote.ballot.sync"]
    pub fn ballot(mask: u32, predicate: bool) -> u32;
    #[link_name = "llvm.nvvm.match.any.sync.i64"]
    fn match_bits(mask: u32, bits: u64) -> u32;
}

/// A number or a small vector, as the words that lanes exchange.
union Words<T: Copy> {
    value: T,
    words: [u32; 2],
    bits: u64,
}

impl<T: Copy> Words<T> {
    #[inline(always)]
    fn of(value: T) -> Self {
        const { core::assert!(size_of::<T>() <= 8) };
        let mut words = Self { bits: 0 };
        words.value = value;
        words
    }
}

macro_rules! shuffles {
    ($($name:ident($lane:ty) = $mode:literal, $clamp:literal;)*) => {$(
        /// Lanes exchange values within groups of `width`.
        #[inline(always)]
        pub unsafe fn $name<T: Copy>(mask: u32, value: T, lane: $lane, width: i32) -> T {
            unsafe extern "C" {
                #[link_name = concat!("llvm.nvvm.shfl.sync.", $mode, ".i32")]
                fn shuffle_word(mask: u32, word: u32, lane: u32, bounds: i32) -> u32;
            }
            let mut value = Words::of(value);
            for word in &mut value.words[..size_of::<T>().div_ceil(4)] {
                *word = shuffle_word(mask, *word, lane as u32, (SIZE - width) << 8 | $clamp);
            }
            value.value
        }
    )*};
}

shuffles! {
    shuffle(i32) = "idx", 31;
    shuffle_up(u32) = "up", 0;
    shuffle_down(u32) = "down", 31;
    shuffle_xor(i32) = "bfly", 31;
}

/// The lanes whose `value` has the same bits as this lane's.
#[inline(always)]
pub unsafe fn match_any<T: Copy>(mask: u32, value: T) -> u32 {
    match_bits(mask, Words::of(value).bits)
}

/// `mask` if all its lanes have the same `value`, and otherwise 0.
#[inline(always)]
pub unsafe fn match_all<T: Copy>(mask: u32, value: T, is_same: *mut i32) -> u32 {
    let same = all(mask, match_any(mask, value) == mask);
    *is_same = same as i32;
    if same { mask } else { 0 }
}

/// Gives each lane the combination of all lanes' values.
#[inline(always)]
pub unsafe fn reduce<T: Copy>(mask: u32, value: T, combine: impl Fn(T, T) -> T) -> T {
    let lanes = (0..SIZE).filter(|lane| mask >> lane & 1 != 0);
    lanes
        .map(|lane| shuffle(mask, value, lane, SIZE))
        .reduce(combine)
        .unwrap_or(value)
}
