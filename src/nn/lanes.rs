//! The integer vectors of each processor, behind one trait.

use wide::{bytemuck::cast, f32x4, i16x8, i32x4};

/// A vector of 32-bit sums, each fed by a pair of 16-bit products.
pub trait Lanes: Copy {
    const COUNT: usize;
    /// Loads the first `2 * COUNT` words.
    fn load(words: &[i16]) -> Self;
    /// The signed high byte of each word.
    fn high_bytes(self) -> Self;
    /// Each sum less 256 times that of `other`, wrapping.
    fn less_256_times(self, other: Self) -> Self;
    /// Repeats a sum, or two 16-bit activations.
    fn splat(pair: i32) -> Self;
    fn add_products(self, a: Self, b: Self) -> Self;
    /// Adds each sum, times its own scale and `scale`, to the first `COUNT` of `output`.
    fn add_scaled_to(self, output: &mut [f32], scales: &[f32], scale: f32);
}

/// Work that is compiled once for each kind of vector. Mark `run` `#[inline(always)]`.
pub trait Job {
    fn run<L: Lanes>(self);
}

/// WebAssembly SIMD, NEON and SSE2.
impl Lanes for i32x4 {
    const COUNT: usize = 4;

    #[inline(always)]
    fn load(words: &[i16]) -> Self {
        cast::<[i16; 8], _>(*words.first_chunk().expect("panels are whole"))
    }

    #[inline(always)]
    fn high_bytes(self) -> Self {
        cast(cast::<_, i16x8>(self) >> 8)
    }

    #[inline(always)]
    fn less_256_times(self, other: Self) -> Self {
        self - (other << 8)
    }

    #[inline(always)]
    fn splat(pair: i32) -> Self {
        Self::splat(pair)
    }

    #[inline(always)]
    fn add_products(self, a: Self, b: Self) -> Self {
        self + i16x8::dot(cast(a), cast(b))
    }

    #[inline(always)]
    fn add_scaled_to(self, output: &mut [f32], scales: &[f32], scale: f32) {
        let load =
            |values: &[f32]| f32x4::from_array(*values.first_chunk().expect("vectors are whole"));
        let sum = load(output) + f32x4::from_i32x4(self) * (load(scales) * f32x4::splat(scale));
        output[..4].copy_from_slice(&sum.to_array());
    }
}

/// A module whose `run` does a job on one width of x86 vectors.
macro_rules! x86_lanes {
    ($module:ident, $feature:literal, $vector:ty, $right:ident, $left:ident, $subtract:ident, $splat:ident, $products:ident, $add:ident) => {
        #[cfg(target_arch = "x86_64")]
        mod $module {
            use std::arch::x86_64::*;

            #[target_feature(enable = $feature)]
            pub fn run(job: impl super::Job) {
                job.run::<$vector>();
            }

            // SAFETY: these methods only run inside `run`, whose caller has checked for the
            // feature. Loads are unaligned, and stay inside slices of checked length.
            impl super::Lanes for $vector {
                const COUNT: usize = size_of::<Self>() / 4;

                #[inline(always)]
                fn load(words: &[i16]) -> Self {
                    unsafe { words[..2 * Self::COUNT].as_ptr().cast::<Self>().read_unaligned() }
                }

                #[inline(always)]
                fn high_bytes(self) -> Self {
                    unsafe { $right::<8>(self) }
                }

                #[inline(always)]
                fn less_256_times(self, other: Self) -> Self {
                    unsafe { $subtract(self, $left::<8>(other)) }
                }

                #[inline(always)]
                fn splat(pair: i32) -> Self {
                    unsafe { $splat(pair) }
                }

                #[inline(always)]
                fn add_products(self, a: Self, b: Self) -> Self {
                    unsafe { $add(self, $products(a, b)) }
                }

                #[inline(always)]
                fn add_scaled_to(self, output: &mut [f32], scales: &[f32], scale: f32) {
                    let sums: [i32; Self::COUNT] = unsafe { std::mem::transmute(self) };
                    let mut scaled = [0.0; Self::COUNT];
                    for lane in 0..Self::COUNT {
                        scaled[lane] = output[..Self::COUNT][lane]
                            + sums[lane] as f32 * (scales[..Self::COUNT][lane] * scale);
                    }
                    output[..Self::COUNT].copy_from_slice(&scaled);
                }
            }
        }
    };
}

x86_lanes!(
    avx2,
    "avx2",
    __m256i,
    _mm256_srai_epi16,
    _mm256_slli_epi32,
    _mm256_sub_epi32,
    _mm256_set1_epi32,
    _mm256_madd_epi16,
    _mm256_add_epi32
);
x86_lanes!(
    avx512,
    "avx512bw",
    __m512i,
    _mm512_srai_epi16,
    _mm512_slli_epi32,
    _mm512_sub_epi32,
    _mm512_set1_epi32,
    _mm512_madd_epi16,
    _mm512_add_epi32
);

/// A kind of vector that this CPU has.
#[derive(Clone, Copy)]
pub struct Vectors(Width);

/// The value is [`Lanes::COUNT`].
#[derive(Clone, Copy)]
enum Width {
    Portable = 4,
    #[cfg(target_arch = "x86_64")]
    Avx2 = 8,
    #[cfg(target_arch = "x86_64")]
    Avx512 = 16,
}

impl Vectors {
    /// Every kind, widest first.
    pub fn supported() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let wide = [
            is_x86_feature_detected!("avx512bw").then_some(Width::Avx512),
            is_x86_feature_detected!("avx2").then_some(Width::Avx2),
        ];
        #[cfg(not(target_arch = "x86_64"))]
        let wide: [Option<Width>; 0] = [];
        wide.into_iter().flatten().chain([Width::Portable]).map(Self)
    }

    pub fn widest() -> Self {
        Self::supported().next().unwrap_or(Self(Width::Portable))
    }

    /// How many sums a vector holds.
    pub fn lanes(self) -> usize {
        self.0 as usize
    }

    pub fn run(self, job: impl Job) {
        match self.0 {
            Width::Portable => job.run::<i32x4>(),
            // SAFETY: `supported` has checked for the feature.
            #[cfg(target_arch = "x86_64")]
            Width::Avx2 => unsafe { avx2::run(job) },
            #[cfg(target_arch = "x86_64")]
            Width::Avx512 => unsafe { avx512::run(job) },
        }
    }
}
