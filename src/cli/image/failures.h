#pragma once

#include "cli/job.h"

namespace fieldwalk::cli {

/// What went wrong in some of many registrations, of which the rest go on.
class Failures {
 public:
  /// Does `work`, and returns its record, or one that says why it failed.
  Json attempt(const std::string& name, const std::function<Json()>& work);

  /// Makes them the first rank's warnings.
  void gather(Job& job);

  /// The first rank ends with the fault. `folder` is where the good results were published, if there were any.
  void raise(const io::Path& folder = {}) const;

 private:
  Json failures_ = Json::array();
};

}  // namespace fieldwalk::cli
