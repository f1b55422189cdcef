#include <fieldwalk/program.h>

int main(int count, char** arguments) { return fieldwalk::v1::run_program({arguments + 1, arguments + count}); }
