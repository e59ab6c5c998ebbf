/* What VBMI and VNNI add, from Ice Lake and Zen 4 on. */
#ifndef GRAZE_SIMD_AVX512_EXTENSIONS_H
#define GRAZE_SIMD_AVX512_EXTENSIONS_H

#define HAS_ADD_PRODUCTS
ALWAYS_INLINE vint add_products(vint sums, vu16 a, vu16 b) {
    return (vint)_mm512_dpwssd_epi32((native)sums, (native)a, (native)b);
}

#define HAS_BYTE_TABLES
ALWAYS_INLINE vint look_up_bytes(const uint8_t table[256], vint bytes) {
    native index = (native)bytes;
    __mmask64 from_128 = _mm512_movepi8_mask(index);
    __mmask64 odd_quarter = _mm512_movepi8_mask(_mm512_add_epi8(index, index));
    native found = _mm512_permutexvar_epi8(index, _mm512_loadu_si512(table));
    found = _mm512_mask_permutexvar_epi8(found, odd_quarter, index, _mm512_loadu_si512(table + 64));
    found = _mm512_mask_permutexvar_epi8(found, from_128, index, _mm512_loadu_si512(table + 128));
    return (vint)_mm512_mask_permutexvar_epi8(found, _kand_mask64(from_128, odd_quarter), index,
                                              _mm512_loadu_si512(table + 192));
}

/* The 16-bit values whose low and high bytes are in the front or the back of each group. */
ALWAYS_INLINE vu16 join_bytes(vint low, vint high, bool takes_back) {
    return (vu16)(takes_back ? _mm512_unpackhi_epi8((native)low, (native)high)
                             : _mm512_unpacklo_epi8((native)low, (native)high));
}

#endif
