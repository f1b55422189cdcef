#include "image/report/summary.h"

#include "base/statistics.h"
#include "image/stage/surface_stages.h"

namespace fieldwalk::image {
namespace {

Json unless_empty(const std::string& text) { return text.empty() ? Json() : Json(text); }

template <class T>
Json one_or_many(const std::vector<T>& values) {
  if (values.empty()) return {};
  return values.size() == 1 ? Json(values[0]) : Json(values);
}

void add_field_measures(Json& record, const std::optional<Overlap>& overlap, const JacobianStatistics& jacobian) {
  if (overlap) record.update({{"dice_before", overlap->before}, {"dice_after", overlap->after}});
  record.update({{"jacobian_min", jacobian.min},
                 {"jacobian_max", jacobian.max},
                 {"folded_fraction", jacobian.folded_fraction},
                 {"log_jacobian_sd", jacobian.log_sd}});
}

Json label_mean(const std::vector<LabelScore>& labels, Agreement LabelScore::* when, double Agreement::* measure) {
  std::vector<double> values;
  for (const LabelScore& label : labels) {
    if (label.is_in_both && isfinite(label.*when.*measure)) values.push_back(label.*when.*measure);
  }
  return values.empty() ? Json() : Json(mean(values));
}

}  // namespace

Json registration_settings_json(const RegistrationFiles& files, const Settings& settings) {
  Json record{{"fixed", unless_empty(files.fixed.path)},
              {"moving", one_or_many(files.moving)},
              {"fixed_mask", unless_empty(files.fixed_mask)},
              {"moving_mask", one_or_many(files.moving_masks)},
              {"fixed_series", unless_empty(files.fixed.series)},
              {"moving_series", one_or_many(files.moving_series)},
              {"fixed_series_number", files.fixed.series_number ? Json(*files.fixed.series_number) : Json()},
              {"moving_series_number", one_or_many(files.moving_series_numbers)},
              {"fixed_phase", files.fixed.phase ? Json(*files.fixed.phase) : Json()},
              {"pairs", unless_empty(files.pairs)}};
  record.update(settings_json(settings));
  record["surface_scales"] = surface_scales;
  return record;
}

Json results_json(const Registration& result) {
  const Quality& quality = result.quality;
  Json record{{"looks_bad", !quality.warnings.empty()}, {"local_correlation", or_null(quality.local_correlation)}};
  add_field_measures(record, quality.overlap, quality.jacobian);
  record.update({{"preset", result.preset.name},
                 {"preset_reason", result.preset.reason},
                 {"metric", unless_empty(result.metric.name)},
                 {"metric_reason", unless_empty(result.metric.reason)}});
  if (!quality.lungs) return record;
  record.update(
      {{"fixed_lung_litres", quality.lungs->fixed_litres}, {"moving_lung_litres", quality.lungs->moving_litres}});
  for (const LungRegion& region : quality.lungs->regions)
    record["lung_regions"].push_back(
        {{"name", region.name}, {"litres", region.litres}, {"volume_change", region.volume_change}});
  return record;
}

Json evaluation_settings_json(const EvaluationFiles& files) {
  Json record = settings_json(files);
  record["field"] = one_or_many(files.chain);
  return record;
}

Json results_json(const Scores& scores) {
  Json record = Json::object();
  if (scores.landmarks) {
    const LandmarkErrors& errors = *scores.landmarks;
    record = {{"landmarks", errors.after.size()},
              {"landmarks_outside", std::ranges::count(errors.was_outside, true)},
              {"landmark_error_before", mean(errors.before)},
              {"landmark_error_mean", mean(errors.after)},
              {"landmark_error_median", percentile(errors.after, 50)},
              {"landmark_error_max", percentile(errors.after, 100)}};
  }
  if (scores.labels.empty()) return record;
  record["labels"] = std::ranges::count(scores.labels, true, &LabelScore::is_in_both);
  for (const auto& [name, measure] : agreement_measures) {
    record[fmt::format("label_{}_before", name)] = label_mean(scores.labels, &LabelScore::before, measure);
    record[fmt::format("label_{}_after", name)] = label_mean(scores.labels, &LabelScore::after, measure);
  }
  return record;
}

Json results_json(const Evaluation& result) {
  Json record = results_json(static_cast<const Scores&>(result));
  add_field_measures(record, result.overlap, result.statistics);
  return record;
}

}  // namespace fieldwalk::image
