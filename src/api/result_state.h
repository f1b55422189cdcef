#pragma once

#include <fieldwalk/result.h>

#include "api/context.h"
#include "cli/job.h"
#include "cli/result.h"

namespace fieldwalk::v1::detail {

/// A job that has run. Each tool adds what its result refers to.
struct ResultState {
  ResultState(Context& owner, std::string call, const char* file_names)
      : context(owner), job(owner.device(), std::move(call)), files(file_names) {
    context.watch(job.monitor());
  }

  Context& context;
  cli::Job job;
  const char* files;  ///< Matches the names of those that it may write.
  std::vector<io::Path> inputs;
  cli::Result result;
  std::optional<report::Page> page;
};

}  // namespace fieldwalk::v1::detail
