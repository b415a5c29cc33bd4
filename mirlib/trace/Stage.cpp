#include "mirlib/trace/Stage.h"
#include "mirlib/backend/PassRoles.h"

namespace mirls {

StringRef getName(Stage S) {
  static constexpr StringRef Names[] = {"legalized", "regbank", "selected",
                                        "allocated", "frame",   "expanded",
                                        "asm"};
  return Names[size_t(S)];
}

StringRef getTitle(Stage S) {
  static constexpr StringRef Titles[] = {
      "Legalized",     "Register banks", "Selected", "Allocated",
      "Frame lowered", "Expanded",       "Assembly"};
  return Titles[size_t(S)];
}

StringRef getName(Selector S) {
  static constexpr StringRef Names[] = {"globalisel", "fastisel",
                                        "selectiondag"};
  return Names[size_t(S)];
}

StringRef getTitle(Selector S) {
  static constexpr StringRef Titles[] = {"GlobalISel", "FastISel",
                                         "SelectionDAG"};
  return Titles[size_t(S)];
}

template <typename T>
static std::optional<T> findByName(StringRef Name, ArrayRef<T> Candidates) {
  for (T Candidate : Candidates)
    if (getName(Candidate) == Name)
      return Candidate;
  return std::nullopt;
}

std::optional<Stage> parseStage(StringRef Name) {
  return findByName<Stage>(Name, AllStages);
}

std::optional<Selector> parseSelector(StringRef Name) {
  return findByName<Selector>(Name, AllSelectors);
}

std::optional<Stage> getStageForPass(const PassName &Pass) {
  static constexpr std::pair<PassRole, Stage> StageByRole[] = {
      {PassRole::Legalizer, Stage::Legalized},
      {PassRole::RegBankSelect, Stage::RegBank},
      {PassRole::InstructionSelect, Stage::Selected},
      {PassRole::RegisterRewriting, Stage::Allocated},
      {PassRole::PrologEpilogInserter, Stage::Frame},
      {PassRole::PseudoExpansion, Stage::Expanded}};
  for (const auto &[Role, CompletedStage] : StageByRole)
    if (hasPassRole(Pass, Role))
      return CompletedStage;
  return std::nullopt;
}

} // namespace mirls
