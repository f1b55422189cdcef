// The `settings` and `results` of summary.json, for a registration and for an evaluation.
#pragma once

#include "image/io/registration_files.h"
#include "run/json.h"

namespace fieldwalk::image {

Json registration_settings_json(const RegistrationFiles& files, const Settings& settings);
Json evaluation_settings_json(const EvaluationFiles& files);

Json results_json(const Registration& result);
Json results_json(const Evaluation& result);
Json results_json(const Scores& scores);

}  // namespace fieldwalk::image
