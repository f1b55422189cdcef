// From simulated scores to the grades of blocks, and their statistics.
#pragma once

#include "base/statistics.shared.h"
#include "compute/dialect.h"
#include "geo/block_statistics.shared.h"

namespace fieldwalk::geo {

/// A row of the table from scores to grades, which rises in both.
struct Quantile {
  float score, grade;
} __attribute__((aligned(8)));

/// Linear between the rows, and constant past the ends. An empty table changes nothing.
FW_FN float back_transform(FW_IN(Quantile) table, int rows, float score) {
  if (rows == 0) return score;
  int at = 0;
  for (int left = rows; left > 1; left -= left / 2) at += table[at + left / 2].score <= score ? left / 2 : 0;
  const Quantile below = table[at];
  const Quantile above = table[min(at + 1, rows - 1)];
  if (score <= below.score || score >= above.score) return below.grade;
  return min(above.grade,
             below.grade + (score - below.score) / (above.score - below.score) * (above.grade - below.grade));
}

FW_KERNEL(average_grades, Index item, int points_each, int rows, FW_IN(Quantile) table, FW_IN(float) scores,
          FW_OUT(float) grades) {
  double sum = 0;
  for (int point = 0; point < points_each; ++point)
    sum += back_transform(table, rows, scores[item * points_each + point]);
  grades[item] = (float)(points_each > 1 ? sum / points_each : sum);
}

/// Batcher's merge exchange. Its comparisons do not depend on the values, so the lanes stay in step.
FW_FN void sort_columns(FW_OUT(float) columns, Index stride, int lanes, int rows) {
  int top = 1;
  while (2 * top < rows) top *= 2;
  for (int p = top; p > 0; p /= 2) {
    for (int q = top, r = 0, d = p; d > 0; d = q - p, q /= 2, r = p) {
      for (int i = 0; i + d < rows; ++i) {
        if ((i & p) != r) continue;
        FW_EACH_LANE {
          if (lane >= lanes) continue;
          const float a = columns[i * stride + lane];
          const float b = columns[(i + d) * stride + lane];
          columns[i * stride + lane] = min(a, b);
          columns[(i + d) * stride + lane] = max(a, b);
        }
      }
    }
  }
}

FW_FN float column_percentile(FW_IN(float) column, Index stride, int rows, double percent) {
  const PercentilePlace place = percentile_place(rows, percent);
  return (float)percentile_between(place, column[place.below * stride], column[place.above * stride]);
}

/// Sorts each block's grades where they lie.
FW_GROUP_KERNEL(summarise_blocks, Index group, Index blocks, int rows, FW_OUT(float) grades,
                FW_OUT(BlockStatistics) statistics) {
  const Index first = group * FW_LANES;
  const int lanes = (int)min((Index)FW_LANES, blocks - first);
  sort_columns(grades + first, blocks, lanes, rows);
  FW_EACH_LANE {
    if (lane >= lanes) continue;
    FW_IN(float) column = grades + first + lane;
    double sum = 0;
    double squares = 0;
    for (int row = 0; row < rows; ++row) {
      const double excess = (double)column[row * blocks] - column[0];
      sum += excess;
      squares += excess * excess;
    }
    const BlockStatistics block = {
        (float)(column[0] + sum / rows), (float)(max(squares - sum * sum / rows, 0.0) / rows),
        column_percentile(column, blocks, rows, 10), column_percentile(column, blocks, rows, 50),
        column_percentile(column, blocks, rows, 90)};
    statistics[first + lane] = block;
  }
}

}  // namespace fieldwalk::geo
