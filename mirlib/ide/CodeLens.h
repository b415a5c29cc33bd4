#pragma once

#include "mirlib/source/SourceFile.h"

namespace mirls {

struct CodeLens {
  enum ActionKind { RunTest, ShowPipeline, ToggleLiveness };

  ActionKind Kind = RunTest;
  Range Loc;
};

/// Returns one lens on the first RUN line, and lenses on each function's name.
std::vector<CodeLens> computeCodeLenses(const SourceFile &File);

} // namespace mirls
