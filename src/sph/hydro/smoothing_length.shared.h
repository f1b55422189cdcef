// Solves for one particle's smoothing length H, which is the kernel's full support, by Newton's method within a
// bracket.
#pragma once

#include "sph/hydro/smoothing_kernel.shared.h"
#include "sph/particles/period.shared.h"

namespace fieldwalk::sph {

struct DensityArgs {
  int shape;
  float neighbours, min_h;
  float max_h;  ///< Without a box, the kernel raises it to suit the gas, so that the host need not look.
  int has_box;
  int by_number;  ///< Each neighbour counts with the mass of the particle itself.
};

enum { max_refinements = 200 };

/// Single precision must hold 1 / H^4, however far a particle has run away.
FW_FN float longest_smoothing_length(DensityArgs args, Node root) {
  return args.has_box ? args.max_h : clamp(max(args.max_h, 8 * length(unpack(root.extent))), 1.0f, 1e8f);
}

/// The search for the H at which `weight`, the sum of mass times profile, reaches its target.
struct SmoothingSearch {
  float smoothing_length, too_small, too_large;
  float weight, omega;  ///< Omega corrects the forces for the gradient of H. It is 0 where H is capped.
  bool is_done;
};

/// A step of Newton's method on the logarithms, or of bisection if that would leave the bracket. `growth` is the
/// derivative of the weight by ln H.
FW_FN void refine_smoothing_length(SmoothingSearch* search, DensityArgs args, float mass, float weight, float growth) {
  weight *= args.by_number ? mass : 1.0f;
  growth *= args.by_number ? mass : 1.0f;
  const float target = args.neighbours * mass / own_neighbours(args.shape);
  const float smoothing_length = search->smoothing_length;
  const float step = clamp(log(target / weight) * weight / max(growth, 1e-6f * weight), -0.7f, 0.7f);
  const bool must_grow = weight < target;
  search->weight = weight;
  search->omega = growth / (3 * weight);
  if (fabs(step) < 0.004f && growth > 0.1f * weight) {
    // So short a step is exact to 1e-4, and needs no walk to confirm it.
    search->smoothing_length = min(smoothing_length * exp(step), args.max_h);
    search->weight = target;
    search->is_done = true;
    return;
  }
  if (must_grow) {
    search->too_small = smoothing_length;
  } else {
    search->too_large = smoothing_length;
  }
  const bool is_capped = must_grow ? smoothing_length >= args.max_h : smoothing_length <= args.min_h;
  if (is_capped) search->omega = 0;
  search->is_done = is_capped || search->too_large < search->too_small * 1.00001f;
  if (search->is_done) return;
  float next = smoothing_length * exp(step);
  if (!(next > search->too_small && next < search->too_large)) next = 0.5f * (search->too_small + search->too_large);
  search->smoothing_length = clamp(next, args.min_h, args.max_h);
}

FW_FN SmoothingSearch begin_search(DensityArgs args, float guess) {
  const SmoothingSearch search = {clamp(guess, args.min_h, args.max_h), 0, 4 * args.max_h, 0, 0, false};
  return search;
}

FW_FN void add_weight(int shape, Vec4 body, Vec3 own, float inverse_h, float* weight, float* growth) {
  const Vec3 offset = xyz(body) - own;
  const float q = fast_sqrt(dot(offset, offset)) * inverse_h;
  *weight += body.w * profile(shape, q);
  *growth += body.w * q * minus_dw_dq(shape, q);
}

FW_FN void store_search(SmoothingSearch search, int shape, int i, FW_OUT(float) smoothing_lengths,
                        FW_OUT(float) densities, FW_OUT(float) omegas) {
  smoothing_lengths[i] = search.smoothing_length;
  densities[i] = search.weight /
                 (profile_volume(shape) * search.smoothing_length * search.smoothing_length * search.smoothing_length);
  omegas[i] = search.omega;
}

}  // namespace fieldwalk::sph
