#include "program/program.h"

#include <fieldwalk/program.h>

#include "base/error.h"
#include "cli/terminal.h"

namespace fieldwalk::cli {

int run_program(const std::vector<std::string>& arguments) {
  const auto fail = [](int status, std::string_view message) {
    fmt::print(stderr, "error: {}\n", message);
    return status;
  };
  try {
    run_command(arguments);
    return 0;
  } catch (const InputError& error) {
    return fail(2, error.what());
  } catch (const std::bad_alloc&) {
    return fail(1, "the job needs more memory than this machine has");
  } catch (const std::exception& error) {
    return fail(1, error.what());
  }
}

}  // namespace fieldwalk::cli

std::string fieldwalk::v1::version() { return FIELDWALK_VERSION; }

int fieldwalk::v1::run_program(const std::vector<std::string>& arguments) {
  cli::catch_interruptions();
  return cli::run_program(arguments);
}
