#include "cli/geo/commands.h"
#include "cli/job.h"

namespace fieldwalk::cli {

void run_import(const Options& options, const io::GslibImport& source) {
  io::check_destination(options.output, options.overwrite);
  Job job(options);
  const std::string text = io::import_gslib(source, options.output, job.monitor());
  job.finish([&](const io::Path& file) { io::write_bytes(file, text); });
}

}  // namespace fieldwalk::cli
