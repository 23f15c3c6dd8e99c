//! CUDA's vector types, with its layout.

macro_rules! vector {
    ($name:ident, $element:ty, $align:literal, $($field:ident)*) => {
        #[derive(Clone, Copy)]
        #[repr(C, align($align))]
        pub struct $name {
            $(pub $field: $element,)*
        }

        impl $name {
            pub const fn new($($field: $element),*) -> Self {
                Self { $($field),* }
            }
        }
    };
}

macro_rules! vectors {
    ($($element:ty: $one:ident, $two:ident $align2:literal,
       $three:ident, $four:ident $align4:literal;)*) => {$(
        vector!($one, $element, 1, x);
        vector!($two, $element, $align2, x y);
        vector!($three, $element, 1, x y z);
        vector!($four, $element, $align4, x y z w);
    )*};
}

vectors! {
    i8: char1, char2 2, char3, char4 4;
    u8: uchar1, uchar2 2, uchar3, uchar4 4;
    i16: short1, short2 4, short3, short4 8;
    u16: ushort1, ushort2 4, ushort3, ushort4 8;
    i32: int1, int2 8, int3, int4 16;
    u32: uint1, uint2 8, uint3, uint4 16;
    i64: long1, long2 16, long3, long4 16;
    u64: ulong1, ulong2 16, ulong3, ulong4 16;
    f32: float1, float2 8, float3, float4 16;
    f64: double1, double2 16, double3, double4 16;
}
vector!(half2, f16, 4, x y);
