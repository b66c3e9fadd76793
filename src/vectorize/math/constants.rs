//! The constants that `tools/fit.py` derives; run it to change them.
//!
//! Each polynomial lists its coefficients from the constant term up. It is the minimax fit for the
//! relative error of the whole formula, which is given for the rounded coefficients.

/// One list for `f32` and one for `f64`.
pub(super) struct Table<T: 'static> {
    pub single: &'static [T],
    pub double: &'static [T],
}

/// `exp(r) = 1 + r P(r)` for `|r| <= 0.3466`.
/// The errors are 9.2e-08 and 2.2e-16.
pub(super) const EXP: Table<f64> = Table {
    single: &[0.9999997019767761, 0.4999915063381195, 0.16667647659778595, 0.041897837072610855, 0.00828971341252327],
    double: &[
        1.0000000000000056,
        0.4999999999999798,
        0.16666666666564836,
        0.04166666666820504,
        0.00833333338289823,
        0.0013888888528534131,
        0.00019841173124488047,
        2.480190077023414e-05,
        2.763917687677756e-06,
        2.74918318181133e-07,
    ],
};

/// `exp(r) - 1 = r + r² P(r)` for `|r| <= 0.3466`.
/// The errors are 1.4e-08 and 1.8e-17.
pub(super) const EXP_MINUS_ONE: Table<f64> = Table {
    single: &[0.4999999701976776, 0.1666654646396637, 0.04166744276881218, 0.008366256952285767, 0.0013869815738871694],
    double: &[
        0.5000000000000006,
        0.1666666666666665,
        0.04166666666657631,
        0.008333333333360456,
        0.0013888888931371938,
        0.00019841269769347124,
        2.4801505635066516e-05,
        2.7557370388142287e-06,
        2.7625877724156895e-07,
        2.506372880883466e-08,
    ],
};

/// `2 atanh(s) = 2s + s³ P(s²)` for `s² <= 0.02944`.
/// The errors are 8.1e-10 and 1.9e-16.
pub(super) const ATANH: Table<f64> = Table {
    single: &[0.6666677594184875, 0.3997758626937866, 0.29870694875717163],
    double: &[
        0.6666666666658745,
        0.40000000052162027,
        0.2857141714670173,
        0.2222337056655277,
        0.18123676015605664,
        0.1681944956289467,
    ],
};

/// `3 atanh(s) = 3s + s³ + s⁵ P(s²)` for `s² <= 0.02944`.
/// The errors are 8.5e-12 and 1.1e-20.
pub(super) const ATANH_TAIL: Table<f64> = Table {
    single: &[0.6000022888183594, 0.42820629477500916, 0.3512970507144928],
    double: &[
        0.6000000000000337,
        0.42857142855154406,
        0.33333333779029034,
        0.272726766221831,
        0.23080132838418974,
        0.19885297342782554,
        0.19793860493555604,
    ],
};

/// `sin(r) = r + r³ P(r²)` for `r² <= 2.49` in `f32` and `r² <= 2.4675` in `f64`.
/// The errors are 6.6e-09 and 3.0e-19.
pub(super) const SINE: Table<f64> = Table {
    single: &[-0.16666659712791443, 0.008333067409694195, -0.0001980954548344016, 2.605424015200697e-06],
    double: &[
        -0.16666666666666666,
        0.008333333333333207,
        -0.0001984126984121248,
        2.7557319211569486e-06,
        -2.5052106904423882e-08,
        1.605894100240382e-10,
        -7.643019377094685e-13,
        2.7214196745830866e-15,
    ],
};

/// `ln 2`, in pieces of (16, 24) and of (42, 53) bits.
pub(super) const LN_2_PIECES: Table<f64> =
    Table { single: &[0.693145751953125, 1.428606765330187e-06], double: &[0.6931471805598903, 5.497923018708371e-14] };

/// `log10 2`, in pieces of (16, 24) and of (42, 53) bits.
pub(super) const LOG10_2_PIECES: Table<f64> =
    Table { single: &[0.301025390625, 4.605039066518657e-06], double: &[0.30102999566395283, 2.8363394551044964e-14] };

/// `1.5 ln 2`, in pieces of (16, 24) and of (42, 53) bits.
pub(super) const POWER_STEP_PIECES: Table<f64> = Table {
    single: &[1.039703369140625, 1.7401698642061092e-05],
    double: &[1.0397207708397218, 1.961556830022416e-13],
};

/// π, in pieces of (24, 24, 24) and of (53, 53, 53) bits.
pub(super) const PI_WIDE_PIECES: Table<f64> = Table {
    single: &[3.141592502593994, 1.5099578831723193e-07, 1.0780605906948477e-14],
    double: &[std::f64::consts::PI, 1.224646799147353e-16, 2.165713347843828e-32],
};

/// π, in pieces of (12, 12, 12, 24) and of (30, 30, 30, 53) bits.
pub(super) const PI_NARROW_PIECES: Table<f64> = Table {
    single: &[3.140625, 0.0009675025939941406, 1.5099067240953445e-07, 5.126688136514179e-12],
    double: &[3.141592651605606, 1.9841871583270443e-09, 1.03403659577805e-18, 5.807711947958721e-28],
};

/// `2^226 / 2π` and `2^1157 / 2π` as integers, the lowest word first.
pub(super) const TURNS: Table<u64> = Table {
    single: &[0x3c439041fe5163ab, 0xf534ddc0db629599, 0x4e441529fc2757d1, 0x00000000a2f9836e],
    double: &[
        0x5fdafd88fc6ae842,
        0xe839cfbc52949753,
        0xa93dd63f5f2f8bd9,
        0x7a31fb34f2ff516b,
        0x69b3f6793e584dba,
        0x79788c5ad05368fb,
        0xffc4bffef02cc07f,
        0xe422fc5defc941d8,
        0xcc8eb1cc1a99cfa4,
        0x4ce38135a2fbf209,
        0x4411afa975da2427,
        0xf0ef58e5894d39f7,
        0x324977504e8c90e7,
        0xb92371d2126e9700,
        0xf28b1d5ef5de2b0d,
        0xdb14acc9e21c820f,
        0xe13abe8fa9a6ee06,
        0x17cc1b727220a94f,
        0x0000000000000005,
        0x0000000000000000,
    ],
};
