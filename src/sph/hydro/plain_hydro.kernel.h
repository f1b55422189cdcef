// The sums over neighbours with one thread for each particle. An item is a lane of a leaf.
#pragma once

#include "sph/hydro/pair.shared.h"
#include "sph/hydro/smoothing_length.shared.h"

namespace fieldwalk::sph {

FW_FN int next_leaf_for_one(FW_IN(Node) nodes, FW_IN(float) node_reaches, int at, Place origin, Vec3 own, float reach) {
  while (at >= 0) {
    const Node node = nodes[at];
    const bool is_near = is_near_target(vec4(own, reach * reach), offset_between(origin, centre_place(node)),
                                        unpack(node.extent), node_reaches ? node_reaches[at] : 0.0f);
    if (is_near && is_leaf(node)) break;
    at = is_near ? node.more : node.next;
  }
  return at;
}

FW_KERNEL(solve_density_plainly, Index item, Period period, DensityArgs args, FW_IN(Node) nodes, FW_IN(int) leaves,
          FW_IN(int) order, FW_IN(Vec4) bodies, FW_IN(Uint32) targets, FW_OUT(float) smoothing_lengths,
          FW_OUT(float) densities, FW_OUT(float) omegas) {
  if (!has_lane(targets[item / FW_LANES], (int)(item % FW_LANES))) return;
  const Node target_leaf = nodes[leaves[item / FW_LANES]];
  const int i = first_point(target_leaf) + (int)(item % FW_LANES);
  const Vec3 own = xyz(bodies[i]);
  args.max_h = longest_smoothing_length(args, nodes[0]);
  SmoothingSearch search = begin_search(args, smoothing_lengths[order[i]]);
  for (int iteration = 0; iteration < max_refinements && !search.is_done; ++iteration) {
    const float inverse_h = 1 / search.smoothing_length;
    float weight = 0;
    float growth = 0;
    for (int image = 0; image < period.images; ++image) {
      const Place origin = image_of(target_leaf, period, image);
      for (int at = 0; (at = next_leaf_for_one(nodes, 0, at, origin, own, search.smoothing_length)) >= 0;
           at = nodes[at].next) {
        const Node leaf = nodes[at];
        const Vec3 shift = offset_between(origin, centre_place(leaf));
        for (int j = first_point(leaf); j < first_point(leaf) + leaf.count; ++j) {
          const Vec4 body = vec4(xyz(bodies[j]) + shift, args.by_number ? 1.0f : bodies[j].w);
          add_weight(args.shape, body, own, inverse_h, &weight, &growth);
        }
      }
    }
    refine_smoothing_length(&search, args, bodies[i].w, weight, growth);
  }
  store_search(search, args.shape, order[i], smoothing_lengths, densities, omegas);
}

FW_KERNEL(sum_pressure_plainly, Index item, Period period, PressureArgs args, FW_IN(Node) nodes,
          FW_IN(float) node_reaches, FW_IN(int) leaves, FW_IN(int) order, FW_IN(Vec4) bodies, FW_IN(Uint32) targets,
          FW_IN(HydroParticle) particles, FW_IN(float) smoothing_lengths, FW_OUT(GasRates) rates,
          FW_OUT(int) is_woken) {
  if (!has_lane(targets[item / FW_LANES], (int)(item % FW_LANES))) return;
  const Node target_leaf = nodes[leaves[item / FW_LANES]];
  const int i = first_point(target_leaf) + (int)(item % FW_LANES);
  LaneHydro own;
  begin_sums(&own, 0, bodies[i], particles[i]);
  for (int image = 0; image < period.images; ++image) {
    const Place origin = image_of(target_leaf, period, image);
    for (int at = 0;
         (at = next_leaf_for_one(nodes, node_reaches, at, origin, xyz(bodies[i]), smoothing_lengths[i])) >= 0;
         at = nodes[at].next) {
      const Node leaf = nodes[at];
      const Vec3 shift = offset_between(origin, centre_place(leaf));
      for (int j = first_point(leaf); j < first_point(leaf) + leaf.count; ++j) {
        const Vec4 body = shifted(bodies[j], shift);
        if (!is_neighbour(&own, 0, body, particles[j])) continue;
        add_pair(args.shape, &own, 0, body, particles[j], args);
        if (wakes(&own, 0, body, particles[j])) is_woken[order[j]] = 1;
      }
    }
  }
  rates[order[i]] = finished_rates(&own, 0);
}

}  // namespace fieldwalk::sph
