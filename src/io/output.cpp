#include "io/output.h"

#include <unistd.h>

#include <regex>
#include <utility>

#include "base/error.h"

namespace fieldwalk::io {
namespace {

constexpr std::string_view partial_prefix = ".partial-";

/// Fails early, since a job may run for hours before it writes.
void require_writable(const Path& folder) {
  Path existing = absolute(folder.empty() ? "." : folder);
  while (!exists(existing)) existing = existing.parent_path();
  if (!is_directory(existing))
    throw InputError("{}: is a file, but the output needs a folder there", existing.string());
  if (access(existing.c_str(), W_OK) != 0)
    throw InputError("{}: cannot be written to; choose another -o", existing.string());
}

}  // namespace

PartialFile::PartialFile(Path destination) : destination_(std::move(destination)) {
  const Path folder = absolute(destination_).parent_path();
  create_directories(folder);
  path_ = folder / fmt::format("{}{}-{}", partial_prefix, getpid(), destination_.filename().string());
}

PartialFile::PartialFile(PartialFile&& other) noexcept
    : destination_(std::move(other.destination_)), path_(std::exchange(other.path_, {})) {}

PartialFile::~PartialFile() {
  std::error_code ignored;
  if (!path_.empty()) remove(path_, ignored);
}

void PartialFile::publish() {
  rename(path_, destination_);
  path_.clear();
}

void publish_bytes(const Path& path, std::string_view bytes) {
  PartialFile file(path);
  write_bytes(file.path(), bytes);
  file.publish();
}

void check_destination(const Path& path, bool overwrite) {
  if (is_directory(path) || !path.has_filename())
    throw InputError("{}: is a folder, but this command writes a file", path.string());
  if (exists(path) && !overwrite) throw InputError("{}: exists already; give --overwrite to replace it", path.string());
  if (exists(path) && !is_regular_file(path)) throw InputError("{}: is not a file that can be replaced", path.string());
  require_writable(path.parent_path());
}

ResultFolder::ResultFolder(Path path, const std::string& result_names, bool overwrite, Contents contents)
    : path_(std::move(path)) {
  require_writable(path_);
  if (!exists(path_)) return;
  const std::regex pattern(result_names + (contents == with_report ? R"(|summary\.json|report\.html)" : ""));
  for (const auto& entry : std::filesystem::directory_iterator(path_)) {
    if (std::regex_match(entry.path().filename().string(), pattern)) earlier_.push_back(entry.path());
  }
  if (!earlier_.empty() && !overwrite) {
    throw InputError("{}: holds an earlier result ({}); give --overwrite to replace it", path_.string(),
                     earlier_.front().filename().string());
  }
}

void ResultFolder::protect(const Path& input) const {
  for (const Path& file : earlier_) {
    std::error_code missing;
    if (equivalent(file, input, missing))
      throw InputError("{}: is an input, and the result would replace it; choose another -o", input.string());
  }
}

void ResultFolder::go_on() {
  earlier_.clear();
  for (const auto& entry : std::filesystem::directory_iterator(path_)) {
    if (entry.path().filename().string().starts_with(partial_prefix)) remove(entry.path());
  }
}

Path ResultFolder::stage(const std::string& name) { return staged_.emplace_back(path_ / name).path(); }

void ResultFolder::publish() {
  remove_earlier();
  publish_staged();
}

void ResultFolder::remove_earlier() {
  for (const Path& file : std::exchange(earlier_, {})) remove(file);
}

void ResultFolder::publish_staged() {
  for (PartialFile& file : staged_) file.publish();
  staged_.clear();
}

}  // namespace fieldwalk::io
