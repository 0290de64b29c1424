/* An exact int8 GEMM, in blocks that fit the caches and that threads take in turn. */
#ifndef TTOPS_HAL_CPU_GEMM_H
#define TTOPS_HAL_CPU_GEMM_H

#include "hal/cpu/kernel.h"
#include "hal/device/device.h"

/* The block of the output that a thread takes, and how much of k it goes through at a time. */
ttops_gemm_shape ttops_cpu_block(ttops_gemm_shape shape, unsigned threads);
/* Uses fewer threads if the work is small, or if no more can be started. */
void ttops_cpu_gemm(const ttops_gemm *gemm, const ttops_cpu_kernel *kernel, unsigned threads);

#endif
