#pragma once

#include "support/command_test.h"

namespace fieldwalk::cli {

/// Starts the program under mpirun. OpenCL would compile its kernels anew in each rank, so it runs only on a GPU.
class RanksTest : public CommandTest {
 protected:
  void SetUp() override {
    CommandTest::SetUp();
    if (IsSkipped()) return;
    if (GetParam() == "opencl" && !device().info().is_gpu) GTEST_SKIP() << "OpenCL has no GPU here";
    if (!exists(io::Path(program).replace_filename("libfieldwalk_mpi.so.1")) &&
        !exists(program.parent_path() / "../lib/libfieldwalk_mpi.so.1"))
      GTEST_SKIP() << "this build has no MPI";
  }

  static std::string mpirun(int ranks) {
    // While it looks for GPUs, mpirun may cut short the list of OpenCL drivers that it passes on. And Open MPI leaks.
    return fmt::format(
        "env ASAN_OPTIONS=detect_leaks=0 HWLOC_COMPONENTS=-opencl mpirun --oversubscribe --allow-run-as-root --timeout "
        "300 -n {}",
        ranks);
  }

  int status_on(int ranks, const std::string& arguments) const { return WEXITSTATUS(spawn(mpirun(ranks), arguments)); }
  void run_on(int ranks, const std::string& arguments) const {
    ASSERT_EQ(status_on(ranks, arguments), 0) << bytes("errors");
  }

  /// The lines that the program began with "error:".
  std::vector<std::string> errors() const {
    const std::string text = bytes("errors");
    std::vector<std::string> lines;
    for (const std::string_view line : split_words(text, "\n")) {
      if (line.starts_with("error: ")) lines.emplace_back(line);
    }
    return lines;
  }
};

}  // namespace fieldwalk::cli
