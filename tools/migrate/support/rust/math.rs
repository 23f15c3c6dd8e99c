//! The methods that `std` gives to floats and `core` lacks, from CUDA's libdevice.

macro_rules! methods {
    ($($name:ident($($argument:ident),*) = $function:literal,)*) => {
        pub trait Float: Sized {
            $(fn $name(self $(, $argument: Self)*) -> Self;)*
        }
        methods!(@for f32, "f", $($name($($argument),*) = $function,)*);
        methods!(@for f64, "", $($name($($argument),*) = $function,)*);
    };
    (@for $type:ty, $suffix:literal,
     $($name:ident($($argument:ident),*) = $function:literal,)*) => {
        impl Float for $type {$(
            #[inline(always)]
            fn $name(self $(, $argument: Self)*) -> Self {
                unsafe extern "C" {
                    #[link_name = concat!("__nv_", $function, $suffix)]
                    safe fn function(x: $type $(, $argument: $type)*) -> $type;
                }
                function(self $(, $argument)*)
            }
        )*}
    };
}

methods! {
    ceil() = "ceil", floor() = "floor", trunc() = "trunc",
    round() = "round", round_ties_even() = "rint",
    sqrt() = "sqrt", rsqrt() = "rsqrt", cbrt() = "cbrt", hypot(other) = "hypot",
    mul_add(factor, addend) = "fma", powf(exponent) = "pow",
    exp() = "exp", exp2() = "exp2", exp_m1() = "expm1",
    ln() = "log", log2() = "log2", log10() = "log10", ln_1p() = "log1p",
    sin() = "sin", cos() = "cos", tan() = "tan",
    asin() = "asin", acos() = "acos", atan() = "atan", atan2(other) = "atan2",
    sinh() = "sinh", cosh() = "cosh", tanh() = "tanh",
    asinh() = "asinh", acosh() = "acosh", atanh() = "atanh",
}
