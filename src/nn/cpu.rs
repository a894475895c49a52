//! The integer product for each kind of CPU, chosen at run time.

/// The outputs that one pass of a kernel computes.
pub(super) const TILE: usize = 64;

/// The weights of four inputs for each output of a tile. Each lies within ±63, so that AVX2's sum of
/// two products with an unsigned byte cannot saturate.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Group(pub [[i8; 4]; TILE]);

#[cfg(target_arch = "x86_64")]
pulp::simd_type! {
    pub struct Vnni {
        avx2: "avx2",
        avx512f: "avx512f",
        avx512bw: "avx512bw",
        avx512vl: "avx512vl",
        avx512vnni: "avx512vnni",
    }
}

/// The instructions that the networks run on.
#[derive(Clone, Copy, Debug)]
pub enum Cpu {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(pulp::x86::V3),
    #[cfg(target_arch = "x86_64")]
    Vnni(Vnni),
}

impl Default for Cpu {
    /// The fastest that this machine has.
    fn default() -> Cpu {
        Cpu::available().last().unwrap_or(Cpu::Portable)
    }
}

impl Cpu {
    /// Every path that this machine can run, slowest first.
    pub fn available() -> impl Iterator<Item = Cpu> {
        [
            Some(Cpu::Portable),
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V3::try_new().map(Cpu::Avx2),
            #[cfg(target_arch = "x86_64")]
            Vnni::try_new().map(Cpu::Vnni),
        ]
        .into_iter()
        .flatten()
    }

    /// Runs a closure, which must be `#[inline(always)]`, compiled for this CPU's vectors.
    #[inline(always)]
    pub fn vectorise<T>(self, work: impl FnOnce() -> T) -> T {
        match self {
            Cpu::Portable => work(),
            #[cfg(target_arch = "x86_64")]
            Cpu::Avx2(simd) => simd.vectorize(work),
            #[cfg(target_arch = "x86_64")]
            Cpu::Vnni(simd) => simd.vectorize(work),
        }
    }

    /// Multiplies one tile of weights by `ROWS` inputs, and hands `finish` each row's sums.
    #[inline(always)]
    pub(super) fn multiply<const ROWS: usize>(
        self,
        tile: &[Group],
        rows: [&[[u8; 4]]; ROWS],
        mut finish: impl FnMut(usize, [i32; TILE]),
    ) {
        match self {
            Cpu::Portable => (0..ROWS).for_each(|row| finish(row, portable(tile, rows[row]))),
            #[cfg(target_arch = "x86_64")]
            Cpu::Avx2(simd) => simd.vectorize(
                #[inline(always)]
                || {
                    for (row, inputs) in rows.into_iter().enumerate() {
                        finish(row, avx2(simd, tile, inputs));
                    }
                },
            ),
            #[cfg(target_arch = "x86_64")]
            Cpu::Vnni(simd) => simd.vectorize(
                #[inline(always)]
                || {
                    for (row, sums) in vnni(simd, tile, rows).into_iter().enumerate() {
                        finish(row, sums);
                    }
                },
            ),
        }
    }
}

/// Bytes are taken out of wider lanes by shifts, and never shuffled, so that any compiler can vectorise this.
fn portable(tile: &[Group], inputs: &[[u8; 4]]) -> [i32; TILE] {
    let mut sums = [0; TILE];
    for (group, &x) in tile.iter().zip(inputs) {
        let x: [i16; 2 * TILE] = bytemuck::cast([x; TILE]);
        let weights: &[i16; 2 * TILE] = bytemuck::cast_ref(group);
        let mut pairs = [0; 2 * TILE];
        for ((pair, &w), &x) in pairs.iter_mut().zip(weights).zip(&x) {
            *pair = (w << 8 >> 8) * (x & 0xff) + (w >> 8) * (x >> 8 & 0xff);
        }
        for (sum, &both) in sums.iter_mut().zip(&bytemuck::cast::<[i16; 2 * TILE], [i32; TILE]>(pairs)) {
            *sum += (both << 16 >> 16) + (both >> 16);
        }
    }
    sums
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn avx2(simd: pulp::x86::V3, tile: &[Group], inputs: &[[u8; 4]]) -> [i32; TILE] {
    let (avx, avx2) = (simd.avx, simd.avx2);
    let ones = avx._mm256_set1_epi16(1);
    let mut sums = [avx._mm256_setzero_si256(); 8];
    for (group, &x) in tile.iter().zip(inputs) {
        let x = avx._mm256_set1_epi32(i32::from_le_bytes(x));
        let weights: &[std::arch::x86_64::__m256i; 8] = bytemuck::cast_ref(group);
        for part in 0..8 {
            let pairs = avx2._mm256_maddubs_epi16(x, weights[part]);
            sums[part] = avx2._mm256_add_epi32(sums[part], avx2._mm256_madd_epi16(pairs, ones));
        }
    }
    bytemuck::cast(sums)
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn vnni<const ROWS: usize>(simd: Vnni, tile: &[Group], rows: [&[[u8; 4]]; ROWS]) -> [[i32; TILE]; ROWS] {
    let zeros = [[simd.avx512f._mm512_setzero_si512(); 4]; ROWS];
    let (mut sums, mut others) = (zeros, zeros);
    assert!(rows.iter().all(|row| row.len() == tile.len()));
    // One row's four sums would each wait for the step before, so its two halves are summed side by side.
    let half = if ROWS == 1 { tile.len() / 2 } else { 0 };
    for step in 0..half {
        vnni_step(simd, &mut sums[0], rows[0][step], &tile[step]);
        vnni_step(simd, &mut others[0], rows[0][half + step], &tile[half + step]);
    }
    for step in 2 * half..tile.len() {
        for row in 0..ROWS {
            vnni_step(simd, &mut sums[row], rows[row][step], &tile[step]);
        }
    }
    for part in 0..4 {
        sums[0][part] = simd.avx512f._mm512_add_epi32(sums[0][part], others[0][part]);
    }
    bytemuck::cast(sums)
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn vnni_step(simd: Vnni, sums: &mut [std::arch::x86_64::__m512i; 4], x: [u8; 4], group: &Group) {
    let weights: &[std::arch::x86_64::__m512i; 4] = bytemuck::cast_ref(group);
    let x = simd.avx512f._mm512_set1_epi32(i32::from_le_bytes(x));
    for part in 0..4 {
        // SAFETY: `simd` exists only where the CPU has VNNI. pulp does not wrap this instruction, which
        // makes this path the fastest (docs/speed.md).
        sums[part] = unsafe { std::arch::x86_64::_mm512_dpbusd_epi32(sums[part], x, weights[part]) };
    }
}
