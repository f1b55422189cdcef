// Loops of a group over a row of voxels. On a CPU they are plain loops, which need no masks at the row's end.
#pragma once

#include "compute/lanes.shared.h"

// Only the CPU's own compiler has this hint.
#ifndef FW_INDEPENDENT
#define FW_INDEPENDENT
#endif

/// FW_LANES_BELOW is as FW_EACH_LANE, for at most FW_LANES. FW_ALONG_ROW shares any count of items among the lanes.
#if FW_SLOTS == 1
#define FW_LANES_BELOW(count) FW_EACH_LANE if (lane < (count))
#define FW_ALONG_ROW(x, count) FW_EACH_LANE for (int x = lane; x < (count); x += FW_LANES)
#else
#define FW_LANES_BELOW(count) FW_INDEPENDENT for (int slot = 0, lane = 0; slot < (count); ++slot, ++lane)
#define FW_ALONG_ROW(x, count) FW_INDEPENDENT for (int x = 0; x < (count); ++x)
#endif
