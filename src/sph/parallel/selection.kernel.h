// Walks a rank's tree against the regions of the others. A group has one part of the tree and one rank, and its lanes
// test 32 of that rank's regions at a time.
#pragma once

#include "sph/gravity/opening.shared.h"
#include "sph/parallel/regions.shared.h"
#include "sph/particles/node_batch.shared.h"

namespace fieldwalk::sph {

/// `reaches` is null unless neighbours are wanted, and the arrays after it unless gravity is.
struct OfferedTree {
  FW_GLOBAL const Node* nodes;
  FW_GLOBAL const float* reaches;
  FW_GLOBAL const Multipole* poles;
  FW_GLOBAL const float* third_moment_bound;
  FW_GLOBAL const float* widest;
  FW_GLOBAL const float* narrowest;
};

struct SelectionArgs {
  GravityArgs gravity;
  Vec3 sides;  ///< Of a periodic box, or 0.
  int parts;   ///< Of the tree's outline.
};

FW_FN Vec3 offset_from_region(FW_IN(RegionBatch) regions, int lane, Place place) {
  const Place centre = {vec3(regions->high[0][lane], regions->high[1][lane], regions->high[2][lane]),
                        vec3(regions->low[0][lane], regions->low[1][lane], regions->low[2][lane])};
  return offset_between(centre, place);
}

FW_FN Vec3 region_extent(FW_IN(RegionBatch) regions, int lane) {
  return vec3(regions->extent[0][lane], regions->extent[1][lane], regions->extent[2][lane]);
}

/// A pair acts if either particle reaches the other.
FW_FN void test_reaches(int* opens, FW_IN(RegionBatch) regions, Node node, float node_reach, Vec3 sides) {
  const Vec3 per_side = sides.x > 0 ? 1.0f / sides : sides;
  FW_EACH_LANE {
    const Vec3 offset = offset_from_region(regions, lane, centre_place(node));
    const Vec3 boxes = offset * per_side + 0.5f;
    const Vec3 nearest = offset - vec3(floor(boxes.x), floor(boxes.y), floor(boxes.z)) * sides;
    const float reach = max(regions->reach[lane], node_reach);
    opens[slot] |= (int)(box_gap_squared(nearest, region_extent(regions, lane) + unpack(node.extent)) < reach * reach);
  }
}

FW_FN void test_gravity(int* opens, FW_IN(RegionBatch) regions, OfferedTree tree, int at, GravityArgs args) {
  const Multipole pole = tree.poles[at];
  const int is_small = tree.nodes[at].count <= pseudo_particles_per_node;
  // The pseudo-particles may lie farther out than any particle.
  const float radius =
      max(pole.radius, sqrt(3 * max(pole.squares.x + pole.squares.y + pole.squares.z, 0.0f) / pole.mass));
  const float widest = widest_support(args, tree.widest, at);
  const float narrowest = narrowest_support(args, tree.narrowest, at);
  const float bound = tree.third_moment_bound[at];
  FW_EACH_LANE {
    const float gap =
        box_gap_squared(offset_from_region(regions, lane, mass_place(pole)), region_extent(regions, lane));
    // They must stay out of the sums over neighbours.
    const float clearance = 1.01f * (radius + regions->reach[lane]);
    opens[slot] |= is_small | ((int)(regions->reach[lane] >= 0) & (int)(gap <= clearance * clearance)) |
                   (int)must_open(args, gap, radius, widest, narrowest, bound * regions->opening_tolerance[lane]);
  }
}

/// A mask's bit stands for every 32nd batch. Returns those of `asking` that open a node: all, or only the first.
FW_FN Uint32 batches_that_open(FW_LOCAL Votes* votes,
                               FW_IN(RegionBatch) regions, int batches, Uint32 asking, bool wants_all,
                               OfferedTree tree, int at, SelectionArgs args) {
  Uint32 opening = 0;
  for (; asking && (wants_all || !opening); asking &= asking - 1) {
    int opens[FW_SLOTS] = {0};
    for (int batch = lowest_bit(asking); batch < batches; batch += FW_LANES) {
      if (tree.reaches) test_reaches(opens, regions + batch, tree.nodes[at], tree.reaches[at], args.sides);
      if (tree.poles && tree.poles[at].mass > 0) test_gravity(opens, regions + batch, tree, at, args.gravity);
    }
    if (ballot(votes, opens)) opening |= 1U << lowest_bit(asking);
  }
  return opening;
}

/// Counts each group's points and closed nodes, or, given `points`, lists them from those starts.
FW_GROUP_KERNEL(select_nodes, Index group, SelectionArgs args, FW_IN(Node) nodes, FW_IN(int) order, FW_IN(int) outline,
                FW_IN(float) node_reaches, FW_IN(Multipole) poles, FW_IN(float) third_moment_bound, FW_IN(float) widest,
                FW_IN(float) narrowest, FW_IN(int) first_batches, FW_IN(RegionBatch) all_regions,
                FW_OUT(int) point_starts, FW_OUT(int) closed_starts, FW_OUT(int) points, FW_OUT(int) closed) {
  FW_SHARED Votes votes;
  const OfferedTree tree = {nodes, node_reaches, poles, third_moment_bound, widest, narrowest};
  const int rank = (int)(group / args.parts);
  const int part = outline[group % args.parts];
  FW_IN(RegionBatch) regions = all_regions + first_batches[rank];
  const int batches = first_batches[rank + 1] - first_batches[rank];
  if (batches == 0) return;

  // Only the regions that open a node are asked about its children. Half a node's number is that of one of its leaves.
  Uint32 asking = first_lanes(min(batches, FW_LANES));
  int at = 0;
  while ((asking = batches_that_open(&votes, regions, batches, asking, true, tree, at, args)) && at != part)
    at = nodes[at].more + (part / 2 > nodes[at].more / 2 ? 1 : 0);
  // A closed node above the outline is left to its last part.
  const int stop = nodes[part].next;
  if (nodes[at].next != stop) return;

  int next_point = points ? point_starts[group] : 0;
  int next_closed = points ? closed_starts[group] : 0;
  do {
    const Node node = nodes[at];
    const bool is_open = batches_that_open(&votes, regions, batches, asking, false, tree, at, args) != 0;
    if (is_open && is_leaf(node)) {
      FW_EACH_LANE_IN(points ? first_lanes(node.count) : 0) points[next_point + lane] = order[first_point(node) + lane];
      next_point += node.count;
    } else if (!is_open && poles && poles[at].mass > 0) {
      FW_EACH_LANE_IN(points ? 1 : 0) closed[next_closed] = at;
      ++next_closed;
    }
    at = is_open && !is_leaf(node) ? node.more : node.next;
  } while (at != stop);
  FW_EACH_LANE_IN(points ? 0 : 1) {
    point_starts[group] = next_point;
    closed_starts[group] = next_closed;
  }
}

}  // namespace fieldwalk::sph
