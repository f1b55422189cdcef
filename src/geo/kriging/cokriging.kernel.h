// Universal cokriging (Chiles and Delfiner 2012): any variables, drift and models, with measurement errors, and with a
// size and a frame for each target. Each lane kriges one target, and one factorisation serves all its variables.
#pragma once

#include "geo/kriging/cokriging_system.shared.h"

namespace fieldwalk::geo {

FW_FN void multiply_sides(double* products, FW_IN(double) matrix, int n, int first, int second) {
  FW_EACH_LANE {
    products[slot] = 0;
  }
  for (int i = 0; i < n; ++i) {
    FW_EACH_LANE {
      products[slot] += matrix[element_at(n + first, i) + lane] * matrix[element_at(n + second, i) + lane];
    }
  }
}

/// Solves for the first right-hand side, and so gives the weights of simple kriging.
FW_FN void store_weights(FW_OUT(double) matrix, int n, Index first, int k, FW_OUT(float) weights) {
  substitute_back(matrix, n, n);
  for (int i = 0; i < k; ++i) {
    FW_EACH_LANE {
      weights[interleaved(first, i, k) + lane] = i < n ? (float)matrix[element_at(n, i) + lane] : 0.0f;
    }
  }
}

/// A variable's own weights reproduce each function's mean over the target, and those of the others give 0.
FW_FN void set_constraints(CokrigingArgs args, const CokrigingInputs* in, const CokrigingScratch* own, Index first) {
  const int each = args.monomials + args.covariates;
  const int points = args.parts.x * args.parts.y * args.parts.z;
  for (int at = 0; at < drift_functions(args) * args.variables; ++at) {
    const int function = at / args.variables;
    const bool is_own = function / each == at % args.variables && function % each < args.monomials;
    FW_EACH_LANE {
      double sum = 0;
      for (int p = 0; is_own && p < points; ++p)
        sum += monomial(in->powers[function % each], target_point(args, in, min(first + lane, args.targets - 1), p));
      // A block is symmetric about its centre, so all that is left of an odd function is rounding.
      own->constraints[at * FW_LANES + lane] = fabs(sum) < 1e-9 ? 0.0 : sum / points;
    }
  }
}

/// Multiplies a function, and its constraints, by `kept`, and takes `taken` times another from it.
FW_FN void combine_functions(CokrigingArgs args, const CokrigingScratch* own, int function, const double* kept,
                             int other, const double* taken) {
  const int first_function = args.rows + args.variables + 1;
  for (int i = 0; i < args.rows + args.variables; ++i) {
    FW_GLOBAL double* to = i < args.rows
                               ? own->matrix + element_at(first_function + function, i)
                               : own->constraints + (Index)(function * args.variables + i - args.rows) * FW_LANES;
    FW_GLOBAL const double* from = i < args.rows
                                       ? own->matrix + element_at(first_function + other, i)
                                       : own->constraints + (Index)(other * args.variables + i - args.rows) * FW_LANES;
    FW_EACH_LANE {
      to[lane] = kept[slot] * to[lane] - taken[slot] * from[lane];
    }
  }
}

/// Makes the factored functions orthonormal, by modified Gram-Schmidt. One that the others already span is dropped. If
/// the target needs it, the drift is singular, and the constraint becomes NaN.
FW_FN void orthonormalise_drift(CokrigingArgs args, const CokrigingScratch* own) {
  const int first_side = args.variables + 1;
  for (int f = 0; f < drift_functions(args); ++f) {
    double whole[FW_SLOTS], kept[FW_SLOTS], taken[FW_SLOTS], rounding[FW_SLOTS];
    multiply_sides(whole, own->matrix, args.rows, first_side + f, first_side + f);
    FW_EACH_LANE {
      kept[slot] = 1;
      rounding[slot] = 0;
    }
    for (int earlier = 0; earlier < f; ++earlier) {
      multiply_sides(taken, own->matrix, args.rows, first_side + f, first_side + earlier);
      combine_functions(args, own, f, kept, earlier, taken);
      for (int v = 0; v < args.variables; ++v) {
        FW_EACH_LANE {
          rounding[slot] =
              max(rounding[slot],
                  1e-6 * fabs(taken[slot] * own->constraints[(earlier * args.variables + v) * FW_LANES + lane]));
        }
      }
    }
    multiply_sides(kept, own->matrix, args.rows, first_side + f, first_side + f);
    FW_EACH_LANE {
      const bool is_spanned = kept[slot] <= 1e-14 * whole[slot];
      for (int v = 0; is_spanned && v < args.variables; ++v) {
        FW_GLOBAL double* constraint = own->constraints + (Index)(f * args.variables + v) * FW_LANES + lane;
        if (fabs(*constraint) > rounding[slot]) *constraint = NAN;
      }
      kept[slot] = is_spanned ? 0.0 : 1 / sqrt(kept[slot]);
      taken[slot] = 0;
    }
    combine_functions(args, own, f, kept, f, taken);
  }
}

/// The weights are those of simple kriging, plus as much of each orthonormal function as its constraint lacks.
FW_FN void store_variable(CokrigingArgs args, const CokrigingInputs* in, const CokrigingScratch* own, Index first,
                          int variable, FW_OUT(double) estimates, FW_OUT(double) variances, FW_OUT(float) slopes) {
  double variance_reduction[FW_SLOTS], estimate[FW_SLOTS], cost_of_drift[FW_SLOTS], overlap[FW_SLOTS];
  multiply_sides(variance_reduction, own->matrix, args.rows, variable, variable);
  multiply_sides(estimate, own->matrix, args.rows, variable, args.variables);
  FW_EACH_LANE {
    cost_of_drift[slot] = overlap[slot] = 0;
  }
  for (int f = 0; f < drift_functions(args); ++f) {
    double met[FW_SLOTS], coefficient[FW_SLOTS];
    multiply_sides(met, own->matrix, args.rows, args.variables + 1 + f, variable);
    multiply_sides(coefficient, own->matrix, args.rows, args.variables + 1 + f, args.variables);
    FW_EACH_LANE {
      const double lacking = own->constraints[(f * args.variables + variable) * FW_LANES + lane] - met[slot];
      estimate[slot] += lacking * coefficient[slot];
      cost_of_drift[slot] += lacking * lacking;
      overlap[slot] += lacking * met[slot];
    }
  }
  const VariableRows rows = in->variables[variable];
  const int last_needed = rows.first_row + args.min_samples - 1;
  FW_EACH_LANE {
    if (first + lane >= args.targets) continue;
    const Index at = variable * args.targets + first + lane;
    const bool has_enough =
        args.min_samples == 0 || (last_needed < rows.end_row && own->errors[last_needed * FW_LANES + lane] >= 0);
    const bool is_estimated = has_enough && isfinite(cost_of_drift[slot]);
    const double covariance_with_target = variance_reduction[slot] + overlap[slot];
    variances[at] =
        is_estimated ? max(variances[at] - variance_reduction[slot] + cost_of_drift[slot], 0.0) : (double)NAN;
    if (!estimates) continue;
    estimates[at] = is_estimated ? rows.mean + estimate[slot] : (double)NAN;
    slopes[at] = is_estimated
                     ? (float)(covariance_with_target / (covariance_with_target + overlap[slot] + cost_of_drift[slot]))
                     : NAN;
  }
}

/// For each variable in turn, each target's.
FW_KERNEL(find_target_variances, Index item, CokrigingArgs args, FW_IN(VariableRows) variables,
          FW_IN(CovarianceTerm) terms, FW_IN(Vec3d) sizes, FW_IN(Matrix3) frames, FW_OUT(double) variances) {
  const Index variable = item / args.targets;
  const Index target = item % args.targets;
  const bool are_alike = args.parts.x * args.parts.y * args.parts.z == 1 || (!sizes && !frames);
  variances[item] = are_alike
                        ? variables[variable].target_variance
                        : mean_covariance_in_block(terms + variable * (args.variables + 1) * args.terms, args.terms,
                                                   frames ? matrix_product(frames[target], args.axes) : args.axes,
                                                   sizes ? sizes[target] : args.size, args.parts);
}

/// `variances` come in as the targets' own. With one variable and no drift, it can give the `weights` too.
FW_GROUP_KERNEL(solve_cokriging, Index group, CokrigingArgs args, FW_IN(VariableRows) variables,
                FW_IN(CovarianceTerm) terms, FW_IN(double) nuggets, FW_IN(Int3) powers, FW_IN(Vec3d) positions,
                FW_IN(double) values, FW_IN(double) errors, FW_IN(double) covariates, FW_IN(Vec3d) targets,
                FW_IN(Vec3d) sizes, FW_IN(Matrix3) frames, FW_IN(double) target_covariates, FW_IN(int) neighbours,
                FW_GLOBAL double* scratch, FW_OUT(double) estimates, FW_OUT(double) variances, FW_OUT(float) slopes,
                FW_OUT(float) weights) {
  const CokrigingInputs in = {variables,  terms,   nuggets, powers, positions,         values,    errors,
                              covariates, targets, sizes,   frames, target_covariates, neighbours};
  const int n = args.rows;
  FW_GLOBAL double* matrix = scratch + group * cokriging_scratch_size(args);
  FW_GLOBAL double* offsets = matrix + element_at(n + args.sides, 0);
  FW_GLOBAL double* constraints = offsets + 4 * (Index)n * FW_LANES;
  const CokrigingScratch own = {matrix, offsets, offsets + 3 * (Index)n * FW_LANES, constraints,
                                constraints + (Index)drift_functions(args) * args.variables * FW_LANES};
  for (Index first = group * FW_LANES; first < args.targets; first += args.groups * FW_LANES) {
    for (int v = 0; v < args.variables; ++v) {
      for (int row = variables[v].first_row; row < variables[v].end_row; ++row)
        load_row(args, &in, &own, first, v, row);
    }
    for (int v = 0; v < args.variables; ++v) {
      for (int top = variables[v].first_row; top < variables[v].end_row; top += panel_rows)
        fill_and_factor(args, &in, &own, first, v, top);
    }
    for (int top = n; top < n + args.sides; top += panel_rows) factor_panel(matrix, n, top, 0);
    set_constraints(args, &in, &own, first);
    orthonormalise_drift(args, &own);
    for (int v = 0; v < args.variables; ++v) store_variable(args, &in, &own, first, v, estimates, variances, slopes);
    if (weights) store_weights(matrix, n, first, variables[0].k, weights);
  }
}

}  // namespace fieldwalk::geo
