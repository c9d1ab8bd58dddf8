#include "index/shade_kernels.h"

const sl_shade_kernels sl_shade_portable = {clip_to_cone, find_survivors, cast_shadows, shade_discs,
                                            find_shadows};
