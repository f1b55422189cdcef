// OpenCL C lacks namespaces, bare struct names and variadic macros. Rewriting those three here lets kernel files be
// plain C++ headers. Line numbers are kept, so the driver's errors point into the real files.
#include "compute/opencl/source.h"

#include <regex>
#include <set>
#include <sstream>

#include "base/error.h"

namespace fieldwalk::opencl {
namespace {

/// Turns a kernel's first parameter, its index, into the launch's extent and a test against it.
std::string rewrite_kernels(std::string text) {
  static const std::string rest = R"(\((\w+),(\s+)\w+ (\w+),([^{]*)\{)";
  static const std::regex item(R"(\bFW_KERNEL)" + rest);
  static const std::regex voxel(R"(\bFW_VOXEL_KERNEL)" + rest);
  static const std::regex group(R"(\bFW_GROUP_KERNEL)" + rest);
  text = std::regex_replace(text, item,
                            "__kernel void $1($2Index fw_count,$4{ "
                            "const Index $3 = get_global_id(0); if ($3 >= fw_count) return;");
  text = std::regex_replace(text, voxel,
                            "__kernel void $1($2Int3 fw_size,$4{ "
                            "const Int3 $3 = ints3(get_global_id(0), get_global_id(1), get_global_id(2)); "
                            "if (any($3 >= fw_size)) return;");
  return std::regex_replace(text, group,
                            "__kernel __attribute__((reqd_work_group_size(FW_LANES / FW_SLOTS, 1, 1))) "
                            "void $1($2Index fw_count,$4{ const Index $3 = get_group_id(0);");
}

void append_file(std::string& program, std::set<std::string>& seen, const std::string& path) {
  // The prelude stands in for the C++ headers, which are not embedded.
  if (!embedded_files().contains(path) || !seen.insert(path).second) return;
  std::istringstream lines(rewrite_kernels(std::string(embedded_files().at(path))));
  std::string body = fmt::format("#line 1 \"{}\"\n", path);
  for (std::string line; std::getline(lines, line); body += '\n') {
    if (line.starts_with("#include \"")) {
      append_file(program, seen, line.substr(10, line.rfind('"') - 10));
    } else if (line.starts_with("struct ")) {
      body += fmt::format("typedef struct {0} {0}; {1}", line.substr(7, line.find(' ', 7) - 7), line);
    } else if (!line.starts_with("namespace ") && !line.starts_with("}  // namespace") && line != "#pragma once") {
      body += line;
    }
  }
  program += body;
}

}  // namespace

std::string program_source(std::string_view kernel_file) {
  for (const auto& [path, text] : embedded_files()) {
    if (!kernel_file.ends_with(path)) continue;
    std::string program;
    std::set<std::string> seen;
    append_file(program, seen, "compute/opencl/prelude.cl");
    append_file(program, seen, "base/maths.shared.h");
    append_file(program, seen, std::string(path));
    return program;
  }
  throw RunError("the build did not embed {}", kernel_file);
}

}  // namespace fieldwalk::opencl
