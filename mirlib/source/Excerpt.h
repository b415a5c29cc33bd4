// Builds a MIR file for LLVM from selected documents of the user's file.
#pragma once

#include "mirlib/backend/Load.h"
#include "mirlib/source/SourceFile.h"

namespace mirls {

class Excerpt {
public:
  /// A function of the source file to include in the excerpt.
  struct InputFunction {
    const Section *Original = nullptr;
    /// If not null, replaces the text of Original.
    const Document *Replacement = nullptr;
  };

  enum VerificationMode {
    /// As in llc, the MIR parser aborts on a function that fails verification.
    VerifyDuringParsing,
    /// See LoadJob::Function::VerifyAfterParsing.
    VerifyAfterParsing,
  };

  /// \p Functions must be in the order of \p File. \p IR is the file's IR, a
  /// replacement for it, or null if the file has none. Large IR is sliced to
  /// what the functions need, so its line numbers differ from the file's.
  Excerpt(const SourceFile &File, const Document *IR,
          ArrayRef<InputFunction> Functions, VerificationMode Mode);

  /// Builds an excerpt of \p Function and the IR that it needs.
  Excerpt(const SourceFile &File, const Section &Function,
          VerificationMode Mode);

  /// Returns a job with the text and the first line of each function. The
  /// functions include stubs, because in a file without IR a function may
  /// reference any earlier function.
  LoadJob createLoadJob(const LlcFlags &Flags) const;
  const std::string &getText() const { return Text; }

  /// Returns the number of input functions among the first \p NumJobFunctions
  /// functions of the job.
  size_t countInputFunctions(size_t NumJobFunctions) const;
  /// Returns the index in LoadJob::Functions of the input function \p
  /// InputIndex.
  uint32_t getJobIndex(size_t InputIndex) const {
    return Segments[InputIndex].JobIndex;
  }

  struct SourceLocation {
    /// An index into the input functions, or std::nullopt for the IR.
    std::optional<size_t> InputIndex;
    /// The position relative to that document.
    Position Loc;
  };
  SourceLocation getSourceLocation(Position ExcerptPos) const;

private:
  struct Segment {
    uint32_t JobIndex = 0;
    /// The line of Text that contains the first line of the document.
    uint32_t FirstLine = 0;
    /// The document line before which `failedISel: true` was inserted.
    std::optional<uint32_t> InsertionLine;
    /// The number of bytes removed from the start of the first line.
    uint32_t NumDroppedColumns = 0;
    uint32_t Indent = 0;
  };

  Segment appendDocument(const Document &Doc, VerificationMode Mode);
  void appendText(StringRef NewText);
  void appendBareIR(const Document &IR);
  void appendStub(const Document &Function);

  std::string Text;
  uint32_t NumLines = 0;
  Segment IRSegment;
  std::vector<Segment> Segments;
  std::vector<LoadJob::Function> JobFunctions;
};

/// Returns the earlier functions that \p Function references. The result is
/// empty if \p File has IR.
SmallVector<const Section *, 2> findEarlierCallees(const SourceFile &File,
                                                   const Section &Function);

/// Combines \p Key with the names of the results of findEarlierCallees().
CacheKey hashEarlierCallees(CacheKey Key, const SourceFile &File,
                            const Section &Function);

/// Returns an empty machine function with the name of \p Function, to replace
/// an earlier callee.
std::string createFunctionStub(const Document &Function);

} // namespace mirls
