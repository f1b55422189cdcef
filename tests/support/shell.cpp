#include "support/shell.h"

#include <spawn.h>

#include <thread>

#include "support/testing.h"

namespace fieldwalk {
namespace {

/// Some OpenCL loaders cut their list of drivers apart in place, and a child would then find only the first.
std::vector<std::string> first_environment = [] {
  std::vector<std::string> entries;
  for (const char* const* entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  return entries;
}();

}  // namespace

int run_in_shell(std::string line, const std::function<bool(pid_t)>& disturb) {
  std::string shell = "sh", flag = "-c";
  const std::array<char*, 4> words{shell.data(), flag.data(), line.data(), nullptr};
  std::vector<char*> environment(first_environment.size() + 1);
  std::ranges::transform(first_environment, environment.begin(), [](std::string& entry) { return entry.data(); });
  pid_t child = 0;
  EXPECT_EQ(posix_spawnp(&child, "sh", nullptr, nullptr, words.data(), environment.data()), 0);
  int status = 0;
  for (bool is_done = !disturb; waitpid(child, &status, is_done ? 0 : WNOHANG) == 0; std::this_thread::yield())
    is_done = disturb(child);
  return status;
}

}  // namespace fieldwalk
