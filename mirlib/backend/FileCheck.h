// The job that is equivalent to running the FileCheck program.
#pragma once

#include "mirlib/backend/JobFailure.h"
#include "mirlib/backend/LlcFlags.h"
#include "mirlib/support/Position.h"

namespace mirls {

struct FileCheckJob {
  /// The FileCheck flags; `-DX=1` is stored as the flag "D". `-input-file` is
  /// ignored.
  LlcFlags Flags;
  std::string CheckText;
  std::string Input;
  bool RecordMatches = false;
};

struct FileCheckMatch {
  /// The zero-based line of the directive in CheckText. A line has at most one
  /// directive.
  uint32_t Line = 0;
  /// The matched range in the original input, before FileCheck canonicalizes
  /// whitespace.
  Range InputRange;
};

struct FileCheckError {
  /// A FileCheck note, such as "scanning from here" or "possible intended match
  /// here".
  struct Note {
    /// The zero-based line in the input.
    uint32_t Line = 0;
    std::string Message;
  };

  /// The zero-based line in CheckText, or std::nullopt for an error in the
  /// flags or the input.
  std::optional<uint32_t> Line;
  std::string Message;
  std::vector<Note> Notes;
};

struct FileCheckResult {
  /// Unless Failure is set, this is empty if and only if FileCheck would exit
  /// with 0.
  std::vector<FileCheckError> Errors;
  std::optional<JobFailure> Failure;
  /// Populated if RecordMatches is set, in directive order. A COUNT directive
  /// has one entry per match.
  std::vector<FileCheckMatch> Matches;
};

} // namespace mirls
