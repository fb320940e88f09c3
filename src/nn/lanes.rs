//! The integer vectors of each processor, behind one trait.

use super::math::ROUNDER;
use wide::{
    bytemuck::{Pod, cast},
    f32x8, i16x8, i32x4, i32x8, u16x8,
};

/// A vector of 16-bit sums that wrap, one for each output.
pub trait Lanes: Copy {
    const COUNT: usize;
    /// Two 8-bit activations, in the form that [`Lanes::add_products`] loads fastest.
    type Pair: Pod;
    /// Raises `values` to `floor`, multiplies them by `factor` and rounds them, ties to even.
    fn round(values: &[f32; 16], floor: f32, factor: f32) -> Rounded<Self::Pair>;
    /// Loads the first `COUNT` words.
    fn load(words: &[u16]) -> Self;
    fn splat(sum: i16) -> Self;
    /// Adds the two bytes of each word of `weights`, times the two activations. No byte is above 63.
    fn add_products(self, weights: Self, pair: &Self::Pair) -> Self;
    /// The sums as plain numbers.
    fn words(self) -> impl Pod;
    /// Adds each sum, times its own scale and `scale`, to the first `COUNT` of `output`.
    fn add_scaled_to(self, output: &mut [f32], scales: &[f32], scale: f32);
}

/// Sixteen activations as integers.
pub struct Rounded<Pair> {
    pub pairs: [Pair; 8],
    /// These add up to the activations' sum.
    pub sums: i16x8,
    /// A bit for each pair that is above zero.
    pub active: u8,
}

/// [`Lanes::round`] on vectors of 128 bits, where `form` takes four pairs of 16-bit activations.
///
/// The vectors are spelled out, since the compiler leaves such a loop scalar in WebAssembly.
#[inline(always)]
fn round_by_halves<Pair: Pod>(
    values: &[f32; 16],
    floor: f32,
    factor: f32,
    form: impl Fn(i32x4) -> [Pair; 4],
) -> Rounded<Pair> {
    let rounder = f32x8::splat(ROUNDER);
    let round = |values: f32x8| {
        let shifted = values.fast_max(f32x8::splat(floor)) * f32x8::splat(factor) + rounder;
        i16x8::from_i32x8_saturate(cast::<_, i32x8>(shifted) - cast::<_, i32x8>(rounder))
    };
    let [low, high]: [f32x8; 2] = cast(*values);
    let (low, high) = (round(low), round(high));
    let active = |half: i16x8| cast::<_, i32x4>(half).simd_gt(i32x4::ZERO).to_bitmask() as u8;
    Rounded {
        pairs: cast([form(cast(low)), form(cast(high))]),
        sums: low + high,
        active: active(low) | active(high) << 4,
    }
}

/// Work that is compiled once for each kind of vector. Mark `run` `#[inline(always)]`.
pub trait Job {
    fn run<L: Lanes>(self);
}

/// Each low half of 16 bits twice over, since a load repeats 32 bits at no cost.
#[inline(always)]
fn doubled(halves: i32x4) -> i32x4 {
    (halves & i32x4::splat(0xffff)) | (halves << 16)
}

/// Plain WebAssembly SIMD, NEON and SSE2, which multiply only whole words.
///
/// A word is `low + 256 * high`. So `word * a + high * (b - 256 * a)` is `low * a + high * b`.
impl Lanes for i16x8 {
    const COUNT: usize = 8;
    type Pair = [i32; 2];

    #[inline(always)]
    fn round(values: &[f32; 16], floor: f32, factor: f32) -> Rounded<Self::Pair> {
        round_by_halves(values, floor, factor, |pairs| {
            let (of_word, of_high) = (doubled(pairs), doubled((pairs >> 16) - (pairs << 8)));
            cast([of_word.interleave_low(of_high), of_word.interleave_high(of_high)])
        })
    }

    #[inline(always)]
    fn load(words: &[u16]) -> Self {
        cast::<[u16; 8], _>(*words.first_chunk().expect("panels are whole"))
    }

    #[inline(always)]
    fn splat(sum: i16) -> Self {
        Self::splat(sum)
    }

    #[inline(always)]
    fn add_products(self, weights: Self, &[of_word, of_high]: &Self::Pair) -> Self {
        let high: Self = cast(cast::<_, u16x8>(weights) >> 8);
        self + weights * cast::<_, Self>(i32x4::splat(of_word))
            + high * cast::<_, Self>(i32x4::splat(of_high))
    }

    #[inline(always)]
    fn words(self) -> impl Pod {
        self
    }

    #[inline(always)]
    fn add_scaled_to(self, output: &mut [f32], scales: &[f32], scale: f32) {
        let load =
            |values: &[f32]| f32x8::from_array(*values.first_chunk().expect("vectors are whole"));
        let sums = f32x8::from_i32x8(i32x8::from_i16x8(self));
        let sum = load(output) + sums * (load(scales) * f32x8::splat(scale));
        output[..8].copy_from_slice(&sum.to_array());
    }
}

/// A module whose `run` does a job on vectors that multiply bytes, twice as many at a time.
macro_rules! byte_lanes {
    ($module:ident, $arch:ident, $feature:literal, $vector:ty, $splat:ident, $add:ident, $products:expr, $scaled:expr) => {
        // WebAssembly's instructions need no `unsafe`.
        #[allow(unused_unsafe)]
        mod $module {
            use super::*;
            use std::arch::$arch::*;

            #[target_feature(enable = $feature)]
            pub fn run(job: impl Job) {
                job.run::<$vector>();
            }

            // SAFETY: these methods only run inside `run`, whose caller has checked for the
            // feature. Loads are unaligned, and stay inside slices of checked length.
            impl Lanes for $vector {
                const COUNT: usize = size_of::<Self>() / 2;
                type Pair = i32;

                #[inline(always)]
                fn round(values: &[f32; 16], floor: f32, factor: f32) -> Rounded<i32> {
                    unsafe { round_to_bytes(values, floor, factor) }
                }

                #[inline(always)]
                fn load(words: &[u16]) -> Self {
                    unsafe { words[..Self::COUNT].as_ptr().cast::<Self>().read_unaligned() }
                }

                #[inline(always)]
                fn splat(sum: i16) -> Self {
                    unsafe { $splat(cast([sum; 2])) }
                }

                #[inline(always)]
                fn add_products(self, weights: Self, pair: &i32) -> Self {
                    unsafe { $add(self, $products(weights, $splat(*pair))) }
                }

                #[inline(always)]
                fn words(self) -> impl Pod {
                    unsafe { std::mem::transmute::<Self, [i16; Self::COUNT]>(self) }
                }

                #[inline(always)]
                fn add_scaled_to(self, output: &mut [f32], scales: &[f32], scale: f32) {
                    $scaled(cast::<_, [i16; Self::COUNT]>(self.words()), output, scales, scale);
                }
            }
        }
    };
}

/// Where the low bytes of four pairs of 16-bit activations are, with each pair twice over.
#[cfg(any(target_arch = "x86_64", all(target_arch = "wasm32", feature = "relaxed-simd")))]
const LOW_BYTES: [u8; 16] = [0, 2, 0, 2, 4, 6, 4, 6, 8, 10, 8, 10, 12, 14, 12, 14];

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn round_to_bytes(values: &[f32; 16], floor: f32, factor: f32) -> Rounded<i32> {
    use std::arch::x86_64::*;
    let (floor, factor) = (_mm256_set1_ps(floor), _mm256_set1_ps(factor));
    let round = |values| _mm256_cvtps_epi32(_mm256_mul_ps(_mm256_max_ps(values, floor), factor));
    let [low, high]: [__m256; 2] = cast(*values);
    // Packing interleaves the halves of its two vectors.
    let words =
        _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi32(round(low), round(high)));
    let is_active = _mm256_cmpgt_epi32(words, _mm256_setzero_si256());
    let [low, high]: [i16x8; 2] = cast(words);
    Rounded {
        pairs: cast(_mm256_shuffle_epi8(words, cast([LOW_BYTES; 2]))),
        sums: low + high,
        active: _mm256_movemask_ps(cast(is_active)) as u8,
    }
}

/// [`Lanes::add_scaled_to`] as a loop, which the compiler widens to the processor's vectors.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn add_scaled<const N: usize>(sums: [i16; N], output: &mut [f32], scales: &[f32], scale: f32) {
    let mut scaled = [0.0; N];
    for lane in 0..N {
        scaled[lane] = output[..N][lane] + f32::from(sums[lane]) * (scales[..N][lane] * scale);
    }
    output[..N].copy_from_slice(&scaled);
}

#[cfg(target_arch = "x86_64")]
byte_lanes!(
    avx2,
    x86_64,
    "avx2",
    __m256i,
    _mm256_set1_epi32,
    _mm256_add_epi16,
    _mm256_maddubs_epi16,
    add_scaled
);
#[cfg(target_arch = "x86_64")]
byte_lanes!(
    avx512,
    x86_64,
    "avx512bw",
    __m512i,
    _mm512_set1_epi32,
    _mm512_add_epi16,
    _mm512_maddubs_epi16,
    add_scaled
);
#[cfg(all(target_arch = "wasm32", feature = "relaxed-simd"))]
byte_lanes!(
    relaxed,
    wasm32,
    "relaxed-simd",
    v128,
    i32x4_splat,
    i16x8_add,
    relaxed_products,
    add_scaled
);

#[cfg(all(target_arch = "wasm32", feature = "relaxed-simd"))]
use relaxed_simd::*;

#[cfg(all(target_arch = "wasm32", feature = "relaxed-simd"))]
mod relaxed_simd {
    use super::*;
    use std::{arch::wasm32::*, hint::black_box};

    /// With the second factor below 128, the instruction has only one result.
    #[inline(always)]
    pub fn relaxed_products(unsigned: v128, activations: v128) -> v128 {
        i16x8_relaxed_dot_i8x16_i7x16(activations, unsigned)
    }

    #[inline(always)]
    pub fn round_to_bytes(values: &[f32; 16], floor: f32, factor: f32) -> Rounded<i32> {
        round_by_halves(values, floor, factor, |pairs| {
            cast(i8x16_swizzle(cast(pairs), cast(LOW_BYTES)))
        })
    }

    #[inline(always)]
    pub fn add_scaled(sums: [i16; 8], output: &mut [f32], scales: &[f32], scale: f32) {
        i16x8::from(sums).add_scaled_to(output, scales, scale);
    }

    /// Whether the instruction is itself. In a browser that lacks it, another stands in its place.
    #[target_feature(enable = "relaxed-simd")]
    pub fn has_relaxed_products() -> bool {
        let (a, b) = black_box((i8x16_splat(2), i8x16_splat(3)));
        i16x8_extract_lane::<0>(relaxed_products(a, b)) == 12
    }
}

/// A kind of vector that this CPU has.
#[derive(Clone, Copy)]
pub struct Vectors(Kind);

#[derive(Clone, Copy)]
enum Kind {
    Portable,
    #[cfg(all(target_arch = "wasm32", feature = "relaxed-simd"))]
    Relaxed,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Vectors {
    /// Every kind, fastest first.
    pub fn supported() -> impl Iterator<Item = Self> {
        let kinds = [
            #[cfg(all(target_arch = "wasm32", feature = "relaxed-simd"))]
            has_relaxed_products().then_some(Kind::Relaxed),
            #[cfg(target_arch = "x86_64")]
            is_x86_feature_detected!("avx512bw").then_some(Kind::Avx512),
            #[cfg(target_arch = "x86_64")]
            is_x86_feature_detected!("avx2").then_some(Kind::Avx2),
            Some(Kind::Portable),
        ];
        kinds.into_iter().flatten().map(Self)
    }

    pub fn fastest() -> Self {
        Self::supported().next().unwrap_or(Self(Kind::Portable))
    }

    /// How many sums a vector holds.
    pub fn lanes(self) -> usize {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 => 16,
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512 => 32,
            _ => 8,
        }
    }

    pub fn run(self, job: impl Job) {
        match self.0 {
            Kind::Portable => job.run::<i16x8>(),
            #[cfg(all(target_arch = "wasm32", feature = "relaxed-simd"))]
            Kind::Relaxed => relaxed::run(job),
            // SAFETY: `supported` has checked for the feature.
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 => unsafe { avx2::run(job) },
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512 => unsafe { avx512::run(job) },
        }
    }
}
