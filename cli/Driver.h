#pragma once

namespace mirls {

/// Runs the `mirls` program and returns its exit status.
int runDriver(int Argc, char **Argv);

} // namespace mirls
