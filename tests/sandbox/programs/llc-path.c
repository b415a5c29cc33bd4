// A shared library for run-llc.c.
const char *getLlcPath(void) { return LLC; }
