#pragma once

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "io/file.h"
#include "program/program.h"
#include "support/testing.h"

namespace fieldwalk::cli {

using nlohmann::json;

class CommandTest : public DeviceTest {
 protected:
  /// A word that begins with @ names a file in the test's folder.
  void run(const std::string& line) const {
    std::vector<std::string> words;
    for (const std::string_view word : split_words(line))
      words.push_back(word[0] == '@' ? (folder / std::string(word.substr(1))).string() : std::string(word));
    words.insert(words.end(), {"--device", GetParam(), "--quiet"});
    run_command(words);
  }

  json summary() const { return json::parse(io::read_text(folder / "out/summary.json")); }

  ScratchFolder folder;
};

}  // namespace fieldwalk::cli
