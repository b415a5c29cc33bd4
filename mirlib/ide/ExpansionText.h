// The wording of an expansion, which hovers, views and reports share.
#pragma once

#include "mirlib/trace/ChangeKind.h"

namespace mirls {

/// Describes why \p Source has no derived instructions in \p Code, such as
/// "folded into line 15".
std::string describeRemoval(const Expansion &Exp, const Listing &Code,
                            Origin Source);

/// Returns "line 15" or "lines 15, 17 and 18", with one-based line numbers.
std::string formatSourceLines(const Expansion &Exp, ArrayRef<Origin> Sources);

/// Returns text such as "fell back to SelectionDAG because of line 7", or an
/// empty string if FastISel did not fall back on \p Source.
std::string describeFallback(const Expansion &Exp, Origin Source);

/// Formats the instructions of \p Code whose origin is \p InstrOrigin. Each
/// assembly line has its encoding as a comment.
std::vector<std::string> formatDerivedInstrs(const FunctionTrace &Trace,
                                             const Listing &Code,
                                             Origin InstrOrigin);
/// Like formatDerivedInstrs(), for the instructions \p Indexes.
std::vector<std::string> formatInstrs(const FunctionTrace &Trace,
                                      const Listing &Code,
                                      ArrayRef<uint32_t> Indexes);

/// Returns text such as "  (inferred; also for line 7)" to append to
/// instruction \p Index of \p Code, or an empty string.
std::string formatOriginNote(const Expansion &Exp, const Listing &Code,
                             uint32_t Index);

/// Returns the labels, with colons, between instruction \p Index of \p Code and
/// the previous one. Omits the function's own and those of debug information.
SmallVector<std::string, 1> getLabelsBefore(const FunctionTrace &Trace,
                                            const Listing &Code,
                                            uint32_t Index);

/// Adds origin notes, and the labels inside the expansion, to \p Lines, which
/// has one line for each instruction of \p Code with origin \p InstrOrigin.
void annotateDerivedInstrs(const Expansion &Exp, const Listing &Code,
                           Origin InstrOrigin, std::vector<std::string> &Lines,
                           bool AddOriginNotes = true);
/// Returns formatDerivedInstrs() with annotateDerivedInstrs() applied.
std::vector<std::string> formatAnnotatedInstrs(const Expansion &Exp,
                                               const Listing &Code,
                                               Origin InstrOrigin);

} // namespace mirls
