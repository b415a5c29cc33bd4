#pragma once

#include "mirlib/source/SourceFile.h"

namespace mirls {

struct OutlineEntry {
  enum EntryKind { Module, Function, Global, Block };

  EntryKind Kind = Function;
  std::string Name;
  std::string Detail;
  Range FullRange;
  Range NameRange;
  std::vector<OutlineEntry> Children;
};

/// Returns an entry for the IR module, with its functions and globals, followed
/// by an entry for each machine function, with its blocks.
std::vector<OutlineEntry> computeOutline(const SourceFile &File);

} // namespace mirls
