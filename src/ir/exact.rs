//! Float functions that have one right result, which MinGW's C library does not always give.

#[cfg(all(windows, target_env = "gnu"))]
pub(crate) use libm::{fma, fmaf, round};

#[cfg(not(all(windows, target_env = "gnu")))]
pub(crate) use self::of_std::{fma, fmaf, round};

#[cfg(not(all(windows, target_env = "gnu")))]
mod of_std {
    pub fn fma(a: f64, b: f64, c: f64) -> f64 {
        a.mul_add(b, c)
    }

    pub fn fmaf(a: f32, b: f32, c: f32) -> f32 {
        a.mul_add(b, c)
    }

    pub fn round(x: f64) -> f64 {
        x.round()
    }
}
