#pragma once

#include <sys/wait.h>

#include <functional>
#include <string>

namespace fieldwalk {

int run_in_shell(std::string line, const std::function<bool(pid_t)>& disturb = {});

}  // namespace fieldwalk
