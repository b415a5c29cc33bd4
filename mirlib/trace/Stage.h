// The pipeline stages and instruction selectors that a user can request.
#pragma once

#include "mirlib/support/LLVM.h"
#include <optional>

namespace mirls {

struct PassName;

/// The enumerators are in pipeline order.
enum class Stage {
  Legalized,
  RegBank,
  Selected,
  Allocated,
  Frame,
  Expanded,
  Asm
};

enum class Selector { GlobalISel, FastISel, SelectionDAG };

inline constexpr Stage AllStages[] = {
    Stage::Legalized, Stage::RegBank,  Stage::Selected, Stage::Allocated,
    Stage::Frame,     Stage::Expanded, Stage::Asm};
inline constexpr Selector AllSelectors[] = {
    Selector::GlobalISel, Selector::FastISel, Selector::SelectionDAG};

/// Returns the command-line spelling, such as "regbank" or "fastisel".
StringRef getName(Stage S);
StringRef getName(Selector S);
std::optional<Stage> parseStage(StringRef Name);
std::optional<Selector> parseSelector(StringRef Name);

/// Returns the display title, such as "Register banks" or "FastISel".
StringRef getTitle(Stage S);
StringRef getTitle(Selector S);

/// Returns the stage that \p Pass completes, provided that it is the last pass
/// of that stage in the pipeline. Every pseudo-expansion pass maps to
/// Stage::Expanded, regardless of its position.
std::optional<Stage> getStageForPass(const PassName &Pass);

} // namespace mirls
