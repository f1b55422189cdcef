// Sums the smoothing kernels over tiles of pixels, each of which walks the tree as a group.
#pragma once

#include "sph/hydro/smoothing_kernel.shared.h"
#include "sph/particles/node_batch.shared.h"
#include "sph/particles/period.shared.h"

namespace fieldwalk::sph {

enum { tile_columns = 8, tile_rows = FW_LANES / tile_columns };

struct RenderArgs {
  Period period;
  int columns, rows, is_slice;
};

/// The integral of the profile along a line that passes the centre at this squared distance, by the midpoint rule.
FW_FN float column_profile(float q_squared) {
  const float step = 0.25f * fast_sqrt(max(1 - q_squared, 0.0f));
  float sum = 0;
  FW_UNROLL for (int k = 0; k < 4; ++k) {
    const float along = ((float)k + 0.5f) * step;
    sum += profile(cubic, fast_sqrt(q_squared + along * along));
  }
  return 2 * step * sum;
}

FW_FN void add_to_pixels(float* sums, const LaneVectors* pixels, Vec4 body, float smoothing_length, bool is_slice) {
  const float inverse_area = 1 / (smoothing_length * smoothing_length);
  const float weight = body.w * inverse_area / profile_volume(cubic) / (is_slice ? smoothing_length : 1.0f);
  float squares[FW_SLOTS];
  FW_EACH_LANE {
    const Vec3 offset = xyz(body) - lane_vector(pixels, slot);
    squares[slot] = dot(offset, offset) * inverse_area;
  }
  if (is_slice) {
    FW_EACH_LANE {
      sums[slot] += weight * profile(cubic, fast_sqrt(squares[slot]));
    }
  } else {
    FW_EACH_LANE {
      sums[slot] += weight * column_profile(squares[slot]);
    }
  }
}

/// A bit for each body of a leaf that reaches a tile of this extent.
FW_FN Uint32 bodies_in_reach(FW_LOCAL Votes* votes, OpenedLeaf leaf, Vec3 extent, FW_IN(Vec4) bodies,
                             FW_IN(float) smoothing_lengths) {
  LaneBodies loaded;
  load_bodies(&loaded, leaf, bodies);
  int is_near[FW_SLOTS];
  FW_EACH_LANE {
    const float reach = smoothing_lengths[leaf.first + lane];
    is_near[slot] = box_gap_squared(lane_vector(&loaded.offset, slot), extent) < reach * reach;
  }
  return ballot(votes, is_near) & first_lanes(leaf.count);
}

/// A group is a tile of pixels. Lengths are in pixels, from the middle of the map.
FW_GROUP_KERNEL(render_density, Index group, RenderArgs args, FW_IN(Node) nodes, FW_IN(float) node_reaches,
                FW_IN(Vec4) bodies, FW_IN(float) smoothing_lengths, FW_OUT(float) map) {
  FW_SHARED Votes votes;
  const int across = (int)ceil_div(args.columns, tile_columns);
  const int left = (int)(group % across) * tile_columns;
  const int bottom = (int)(group / across) * tile_rows;
  const Vec3 extent = vec3((float)(tile_columns - 1), (float)(tile_rows - 1), 0) * 0.5f;
  const Vec3 corner = vec3((float)(2 * left + 1 - args.columns), (float)(2 * bottom + 1 - args.rows), 0) * 0.5f;
  const Node tile = {pack(corner + extent), 0, {0, 0, 0}, 0, pack(extent), 0};
  LaneVectors pixels;
  float sums[FW_SLOTS];
  FW_EACH_LANE {
    const int row = lane / tile_columns;
    set_lane_vector(&pixels, slot, vec3((float)(lane % tile_columns), (float)row, 0) - extent);
    sums[slot] = 0;
  }

  for (int image = 0; image < args.period.images; ++image) {
    const Place origin = image_of(tile, args.period, image);
    for (int at = 0; at >= 0;) {
      const Node node = nodes[at];
      const OpenedLeaf leaf = opened_leaf(node, origin);
      const bool is_near =
          box_gap_squared(unpack(leaf.shift), unpack(node.extent) + extent) < node_reaches[at] * node_reaches[at];
      at = is_near && !is_leaf(node) ? node.more : node.next;
      if (!is_near || !is_leaf(node)) continue;
      for (Uint32 near = bodies_in_reach(&votes, leaf, extent, bodies, smoothing_lengths); near; near &= near - 1) {
        const int i = leaf.first + lowest_bit(near);
        add_to_pixels(sums, &pixels, shifted(bodies[i], unpack(leaf.shift)), smoothing_lengths[i], args.is_slice);
      }
    }
  }

  FW_EACH_LANE {
    const int column = left + lane % tile_columns;
    const int row = bottom + lane / tile_columns;
    if (column < args.columns && row < args.rows) map[(Index)row * args.columns + column] = sums[slot];
  }
}

}  // namespace fieldwalk::sph
