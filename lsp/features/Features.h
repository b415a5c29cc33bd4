// Each function registers the request handlers and capabilities of one file in
// this directory.
#pragma once

#include "lsp/Server.h"

namespace mirls::lsp {

void registerCompare(Server &S);
void registerLiveness(Server &S);
void registerReduce(Server &S);
void registerPipeline(Server &S);
void registerNavigation(Server &S);
void registerEditing(Server &S);
void registerExpansion(Server &S);
void registerQuickFixes(Server &S);
void registerRefactoring(Server &S);
void registerStatus(Server &S);
void registerStructure(Server &S);
void registerTesting(Server &S);
void registerWhy(Server &S);

inline void registerFeatures(Server &S) {
  for (auto *RegisterFeature :
       {registerNavigation, registerEditing, registerExpansion,
        registerQuickFixes, registerRefactoring, registerStatus,
        registerStructure, registerTesting, registerWhy, registerCompare,
        registerLiveness, registerPipeline, registerReduce})
    RegisterFeature(S);
}

} // namespace mirls::lsp
