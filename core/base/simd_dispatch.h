/* Chooses between the two compilations of a table of kernels, `name_avx2` and `name_portable`. */
#ifndef SL_BASE_SIMD_DISPATCH_H
#define SL_BASE_SIMD_DISPATCH_H

#if defined(__x86_64__)
#define SL_KERNELS(context, name) ((context)->simd ? &name##_avx2 : &name##_portable)
#else
#define SL_KERNELS(context, name) (&name##_portable)
#endif

#endif
