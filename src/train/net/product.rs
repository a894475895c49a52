//! The matrix product that takes most of training's time.
//!
//! General libraries pack both factors on every call, and an LSTM multiplies a few rows by the same
//! weights at each step. Here a factor is packed once, and in bfloat16 where the CPU multiplies those.

use ndarray::{ArrayView2, ArrayViewMut2};

use crate::nn::Cpu;

/// The columns in a panel.
const PANEL: usize = 32;

/// One step along the shared dimension: an `f32`, or two bfloat16.
type Lane = u32;

/// One step of a panel.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Line([Lane; PANEL]);

#[cfg(target_arch = "x86_64")]
pulp::simd_type! {
    pub struct Bf16 {
        avx2: "avx2",
        avx512f: "avx512f",
        avx512bw: "avx512bw",
        avx512vl: "avx512vl",
        avx512bf16: "avx512bf16",
    }
}

/// How factors are held and multiplied. Sums are always `f32`.
#[derive(Clone, Copy, Debug)]
pub enum Arithmetic {
    Single(Cpu),
    #[cfg(target_arch = "x86_64")]
    Half(Bf16),
}

impl Default for Arithmetic {
    /// The fastest that this machine has.
    fn default() -> Arithmetic {
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) = Bf16::try_new() {
            return Arithmetic::Half(simd);
        }
        Arithmetic::Single(Cpu::default())
    }
}

/// A matrix as panels of columns, each padded with zeros.
#[derive(Clone, Debug)]
pub struct Packed {
    steps: usize,
    lines: Vec<Line>,
}

/// Calls a function that is generic in the kernel, compiled for the CPU's vectors.
macro_rules! dispatch {
    ($arithmetic:expr, $work:ident($($argument:expr),*)) => {
        match $arithmetic {
            #[cfg(target_arch = "x86_64")]
            Arithmetic::Half(simd) => simd.vectorize(#[inline(always)] || $work(simd, $($argument),*)),
            #[cfg(target_arch = "x86_64")]
            Arithmetic::Single(Cpu::Vnni(simd)) => {
                simd.vectorize(#[inline(always)] || $work(Single::<true, 8>, $($argument),*))
            }
            #[cfg(target_arch = "x86_64")]
            Arithmetic::Single(Cpu::Avx2(simd)) => {
                simd.vectorize(#[inline(always)] || $work(Single::<true, 2>, $($argument),*))
            }
            Arithmetic::Single(Cpu::Portable) => {
                $work(Single::<{ cfg!(target_arch = "aarch64") }, 2>, $($argument),*)
            }
        }
    };
}

impl Arithmetic {
    pub fn pack(self, b: ArrayView2<f32>) -> Packed {
        dispatch!(self, pack(b))
    }

    pub fn pack_transposed(self, b: ArrayView2<f32>) -> Packed {
        dispatch!(self, pack_transposed(b))
    }

    /// `c += a b`
    pub fn multiply(self, a: ArrayView2<f32>, b: &Packed, c: ArrayViewMut2<f32>) {
        dispatch!(self, multiply(a, b, c))
    }

    /// `c += aᵀ b`
    pub fn multiply_transposed(self, a: &Packed, b: &Packed, c: ArrayViewMut2<f32>) {
        dispatch!(self, multiply_transposed(a, b, c))
    }
}

trait Kernel: Copy {
    /// The numbers in a lane.
    const DEPTH: usize;
    /// The rows whose sums fit in the CPU's registers.
    const ROWS: usize;
    /// `second` counts only at a depth of two.
    fn lane(first: f32, second: f32) -> Lane;
    fn add_product(self, sums: &mut [f32; PANEL], a: Lane, b: &Line);
}

#[derive(Clone, Copy)]
struct Single<const FUSED: bool, const ROWS: usize>;

impl<const FUSED: bool, const ROWS: usize> Kernel for Single<FUSED, ROWS> {
    const DEPTH: usize = 1;
    const ROWS: usize = ROWS;

    #[inline(always)]
    fn lane(first: f32, _: f32) -> Lane {
        first.to_bits()
    }

    #[inline(always)]
    fn add_product(self, sums: &mut [f32; PANEL], a: Lane, b: &Line) {
        for (sum, &b) in sums.iter_mut().zip(&b.0) {
            let (a, b) = (f32::from_bits(a), f32::from_bits(b));
            *sum = if FUSED { a.mul_add(b, *sum) } else { a * b + *sum };
        }
    }
}

#[cfg(target_arch = "x86_64")]
impl Kernel for Bf16 {
    const DEPTH: usize = 2;
    const ROWS: usize = 8;

    #[inline(always)]
    fn lane(first: f32, second: f32) -> Lane {
        let rounded = |x: f32| x.to_bits().wrapping_add(0x8000);
        rounded(first) >> 16 | rounded(second) & 0xffff_0000
    }

    #[inline(always)]
    fn add_product(self, sums: &mut [f32; PANEL], a: Lane, b: &Line) {
        use std::arch::x86_64::{__m512, __m512bh, __m512i, _mm512_dpbf16_ps};
        use std::mem::transmute;
        let a = self.avx512f._mm512_set1_epi32(a as i32);
        let (mut halves, b): ([__m512; 2], [__m512i; 2]) = (bytemuck::cast(*sums), bytemuck::cast(*b));
        for (sum, b) in halves.iter_mut().zip(b) {
            // SAFETY: `self` exists only where the CPU has this instruction, which pulp does not wrap and
            // which doubles the product's speed. Any bits are valid in either type of vector.
            *sum = unsafe {
                _mm512_dpbf16_ps(*sum, transmute::<__m512i, __m512bh>(a), transmute::<__m512i, __m512bh>(b))
            };
        }
        *sums = bytemuck::cast(halves);
    }
}

#[inline(always)]
fn row<'a>(matrix: &ArrayView2<'a, f32>, n: usize) -> &'a [f32] {
    matrix.index_axis_move(ndarray::Axis(0), n).to_slice().expect("every matrix is stored row by row")
}

impl Packed {
    fn zeros(steps: usize, columns: usize) -> Packed {
        Packed { steps, lines: vec![Line([0; PANEL]); steps * columns.div_ceil(PANEL)] }
    }

    #[inline(always)]
    fn panel(&self, column: usize) -> &[Line] {
        &self.lines[column / PANEL * self.steps..][..self.steps]
    }
}

#[inline(always)]
fn pack<K: Kernel>(_: K, b: ArrayView2<f32>) -> Packed {
    let mut packed = Packed::zeros(b.nrows().div_ceil(K::DEPTH), b.ncols());
    let zeros = vec![0.0; b.ncols()];
    let (steps, lines) = (packed.steps, &mut packed.lines);
    for step in 0..steps {
        let (first, last) = (step * K::DEPTH, (step + 1) * K::DEPTH - 1);
        let second = if last < b.nrows() { row(&b, last) } else { &zeros };
        for (panel, (first, second)) in row(&b, first).chunks(PANEL).zip(second.chunks(PANEL)).enumerate() {
            let line = &mut lines[panel * steps + step].0;
            if let (Some(first), Some(second)) = (first.first_chunk::<PANEL>(), second.first_chunk::<PANEL>())
            {
                let (first, second) = (*first, *second);
                (0..PANEL).for_each(|n| line[n] = K::lane(first[n], second[n]));
            } else {
                (0..first.len()).for_each(|n| line[n] = K::lane(first[n], second[n]));
            }
        }
    }
    packed
}

/// Each row of a matrix as lanes, one row after another.
#[inline(always)]
fn lanes<K: Kernel>(a: ArrayView2<f32>) -> Vec<Lane> {
    let steps = a.ncols().div_ceil(K::DEPTH);
    let mut lanes = vec![0; a.nrows() * steps];
    for (n, lanes) in lanes.chunks_exact_mut(steps.max(1)).enumerate() {
        let numbers = row(&a, n);
        lanes[steps - 1] = K::lane(numbers[numbers.len() - 1], 0.0);
        for (lane, numbers) in lanes.iter_mut().zip(numbers.chunks_exact(K::DEPTH)) {
            *lane = K::lane(numbers[0], numbers[K::DEPTH - 1]);
        }
    }
    lanes
}

#[inline(always)]
fn pack_transposed<K: Kernel>(_: K, b: ArrayView2<f32>) -> Packed {
    let mut packed = Packed::zeros(b.ncols().div_ceil(K::DEPTH), b.nrows());
    let (steps, lines) = (packed.steps, &mut packed.lines);
    for (column, lanes) in lanes::<K>(b).chunks_exact(steps.max(1)).enumerate() {
        for (line, &lane) in lines[column / PANEL * steps..].iter_mut().zip(lanes) {
            line.0[column % PANEL] = lane;
        }
    }
    packed
}

#[inline(always)]
fn multiply<K: Kernel>(kernel: K, a: ArrayView2<f32>, b: &Packed, mut c: ArrayViewMut2<f32>) {
    assert!(a.ncols().div_ceil(K::DEPTH) == b.steps && a.nrows() == c.nrows());
    let lanes = lanes::<K>(a);
    for column in (0..c.ncols()).step_by(PANEL) {
        let mut first = 0;
        while first < c.nrows() {
            let (lanes, panel, place) = (&lanes[first * b.steps..], b.panel(column), (first, column));
            first += match (c.nrows() - first).min(K::ROWS) {
                8.. => by_rows::<K, 8>(kernel, lanes, panel, &mut c, place),
                4.. => by_rows::<K, 4>(kernel, lanes, panel, &mut c, place),
                2.. => by_rows::<K, 2>(kernel, lanes, panel, &mut c, place),
                _ => by_rows::<K, 1>(kernel, lanes, panel, &mut c, place),
            };
        }
    }
}

#[inline(always)]
fn by_rows<K: Kernel, const ROWS: usize>(
    kernel: K,
    lanes: &[Lane],
    panel: &[Line],
    c: &mut ArrayViewMut2<f32>,
    place: (usize, usize),
) -> usize {
    let mut rows = [&lanes[..panel.len()]; ROWS];
    for (n, row) in rows.iter_mut().enumerate() {
        *row = &lanes[n * panel.len()..][..panel.len()];
    }
    add_block::<K, ROWS>(kernel, |step, n| rows[n][step], panel, c, place)
}

#[inline(always)]
fn multiply_transposed<K: Kernel>(kernel: K, a: &Packed, b: &Packed, mut c: ArrayViewMut2<f32>) {
    assert_eq!(a.steps, b.steps);
    for column in (0..c.ncols()).step_by(PANEL) {
        for first in (0..c.nrows()).step_by(K::ROWS) {
            let (left, panel, place) = (a.panel(first), b.panel(column), (first, column));
            let (left, offset) = (&left[..panel.len()], first % PANEL / K::ROWS * K::ROWS);
            let lane = |step: usize, n: usize| left[step].0[offset + n];
            match K::ROWS {
                8 => add_block::<K, 8>(kernel, lane, panel, &mut c, place),
                _ => add_block::<K, 2>(kernel, lane, panel, &mut c, place),
            };
        }
    }
}

/// Adds the product of `ROWS` rows and one panel to `c` at `place`, as far as `c` reaches.
#[inline(always)]
fn add_block<K: Kernel, const ROWS: usize>(
    kernel: K,
    lane: impl Fn(usize, usize) -> Lane,
    panel: &[Line],
    c: &mut ArrayViewMut2<f32>,
    (first, column): (usize, usize),
) -> usize {
    let mut sums = [[0.0; PANEL]; ROWS];
    for (step, line) in panel.iter().enumerate() {
        for (n, sums) in sums.iter_mut().enumerate() {
            kernel.add_product(sums, lane(step, n), line);
        }
    }
    for (n, sums) in (first..c.nrows()).zip(sums) {
        let row = &mut c.row_mut(n).into_slice().expect("every matrix is stored row by row")[column..];
        match row.first_chunk_mut::<PANEL>() {
            Some(whole) => super::dense::add(whole, &sums),
            None => super::dense::add(row, &sums),
        }
    }
    ROWS
}
