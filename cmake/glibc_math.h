/* Comes first in every file that nvcc compiles on Linux. From glibc 2.41, math.h declares sinpi and its like
   in a way that CUDA's own headers contradict, unless it is read once without those extensions. The last
   step of nvcc compiles text that is already preprocessed, and does not define __CUDACC__. */
#ifdef __CUDACC__
#include <features.h>
#if (__GLIBC_PREREQ(2, 41) && __CUDACC_VER_MAJOR__ < 13) || \
    (__GLIBC_PREREQ(2, 42) && __CUDACC_VER_MAJOR__ == 13 && __CUDACC_VER_MINOR__ < 2)
/* math.h includes it, and its extensions do no harm. */
#include <stdlib.h>
#pragma push_macro("__USE_GNU")
#pragma push_macro("__GLIBC_USE_ISOC23")
#undef __USE_GNU
#undef __GLIBC_USE_ISOC23
#define __GLIBC_USE_ISOC23 0
#include <math.h>
#pragma pop_macro("__GLIBC_USE_ISOC23")
#pragma pop_macro("__USE_GNU")
#endif
#endif
