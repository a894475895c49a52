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
        self.specialise(
            #[inline(always)]
            |_| work(),
        )
    }

    /// The same, and the closure is handed a `Cpu` whose kind the compiler knows.
    #[inline(always)]
    pub(super) fn specialise<T>(self, work: impl FnOnce(Cpu) -> T) -> T {
        match self {
            Cpu::Portable => work(Cpu::Portable),
            #[cfg(target_arch = "x86_64")]
            Cpu::Avx2(simd) => simd.vectorize(
                #[inline(always)]
                || work(Cpu::Avx2(simd)),
            ),
            #[cfg(target_arch = "x86_64")]
            Cpu::Vnni(simd) => simd.vectorize(
                #[inline(always)]
                || work(Cpu::Vnni(simd)),
            ),
        }
    }

    /// Multiplies `TILES` tiles of weights by `ROWS` inputs, and hands `finish` the sums of each tile and row.
    /// `backwards` asks for the last weights to be read first, which changes no sum. It is fast only inside
    /// [`Cpu::specialise`].
    #[inline(always)]
    pub(super) fn multiply<const TILES: usize, const ROWS: usize>(
        self,
        tiles: [&[Group]; TILES],
        rows: [&[[u8; 4]]; ROWS],
        backwards: bool,
        mut finish: impl FnMut(usize, usize, [i32; TILE]),
    ) {
        let order = (0..TILES * ROWS).map(|n| if backwards { TILES * ROWS - 1 - n } else { n });
        let order = order.map(|n| (n / ROWS, n % ROWS));
        match self {
            Cpu::Portable => order.for_each(|(n, row)| finish(n, row, portable(tiles[n], rows[row]))),
            #[cfg(target_arch = "x86_64")]
            Cpu::Avx2(simd) => {
                for (n, row) in order {
                    finish(n, row, avx2(simd, tiles[n], rows[row]));
                }
            }
            #[cfg(target_arch = "x86_64")]
            Cpu::Vnni(simd) => {
                for (n, sums) in vnni(simd, tiles, rows, backwards).into_iter().enumerate() {
                    for (row, sums) in sums.into_iter().enumerate() {
                        finish(n, row, bytemuck::cast(sums));
                    }
                }
            }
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
fn vnni<const TILES: usize, const ROWS: usize>(
    simd: Vnni,
    tiles: [&[Group]; TILES],
    rows: [&[[u8; 4]]; ROWS],
    backwards: bool,
) -> [[[std::arch::x86_64::__m512i; 4]; ROWS]; TILES] {
    let mut sums = [[[simd.avx512f._mm512_setzero_si512(); 4]; ROWS]; TILES];
    let steps = rows[0].len();
    assert!(rows.iter().all(|row| row.len() == steps) && tiles.iter().all(|tile| tile.len() == steps));
    for step in 0..steps {
        let step = if backwards { steps - 1 - step } else { step };
        for n in 0..TILES {
            for row in 0..ROWS {
                vnni_step(simd, &mut sums[n][row], rows[row][step], &tiles[n][step]);
            }
        }
    }
    sums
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
