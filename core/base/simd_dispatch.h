/* Picks the kernel for this processor: SL_KERNEL(context, sl_walk) is sl_walk_avx2 or _portable. */
#ifndef SL_BASE_SIMD_DISPATCH_H
#define SL_BASE_SIMD_DISPATCH_H

#if defined(__x86_64__)
#define SL_KERNEL(context, name) ((context)->simd ? name##_avx2 : name##_portable)
#else
#define SL_KERNEL(context, name) name##_portable
#endif

#endif
