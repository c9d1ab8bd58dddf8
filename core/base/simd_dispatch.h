/* Picks the kernel for this processor: SL_KERNEL(context, sl_walk) is sl_walk_avx2 or _portable. */
#ifndef SL_INDEX_SIMD_H
#define SL_INDEX_SIMD_H

#if defined(__x86_64__)
#define SL_KERNEL(context, name) ((context)->simd ? name##_avx2 : name##_portable)
#else
#define SL_KERNEL(context, name) name##_portable
#endif

#endif
