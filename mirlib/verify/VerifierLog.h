// Parses the output of LLVM's machine verifier: a listing of each invalid
// function, followed by its reports. The output uses LLVM's numbering and has
// no source lines.
#pragma once

#include "mirlib/verify/FileVerifier.h"
#include "llvm/ADT/StringMap.h"

namespace mirls {

class VerifierLog {
public:
  /// \p Log must outlive this object.
  explicit VerifierLog(StringRef Log);

  /// Returns the errors for the function in \p Doc, which must be the exact
  /// text that LLVM parsed.
  std::vector<LlvmError> getErrors(const Document &Doc) const;

  struct Report {
    StringRef Message;
    std::optional<uint32_t> BlockNumber;
    /// The instruction as printed, preceded by its slot index if it has one.
    StringRef InstrText;
    std::optional<uint32_t> OperandIndex;
    /// The operand or register that the report refers to.
    StringRef OperandText;
    SmallVector<StringRef, 2> Details;

    /// Returns OperandText without its register flags.
    StringRef getOperandName() const;
    std::string formatDetails() const;
  };

  struct FunctionLog {
    /// The printed instructions of each block.
    std::vector<std::vector<StringRef>> Listing;
    /// The number of each block, which after a pass need not be its index.
    std::vector<uint32_t> BlockNumbers;
    std::vector<Report> Reports;
  };

  struct IndexedReport : Report {
    /// The index of the reported instruction in the function, in layout order.
    std::optional<uint32_t> Index;
  };

  /// The reports on the function \p Name, which passes may have changed. The
  /// reports that no listing precedes have an empty \p Name.
  std::vector<IndexedReport> getIndexedReports(StringRef Name) const;

private:
  llvm::StringMap<FunctionLog> Functions;
};

} // namespace mirls
