#include "cli/terminal.h"
#include "program/program.h"

int main(int count, char** arguments) {
  fieldwalk::cli::catch_interruptions();
  return fieldwalk::cli::run_program({arguments + 1, arguments + count});
}
