#include "cli/Driver.h"

int main(int Argc, char **Argv) { return mirls::runDriver(Argc, Argv); }
