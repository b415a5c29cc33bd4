#include "mirlib/support/Spelling.h"

namespace mirls {

static bool isTransposition(StringRef A, StringRef B) {
  if (A.size() != B.size())
    return false;
  size_t I = llvm::mismatch(A, B).first - A.begin();
  return I + 1 < A.size() && A[I] == B[I + 1] && A[I + 1] == B[I] &&
         A.substr(I + 2) == B.substr(I + 2);
}

std::optional<std::string>
findClosestSpelling(StringRef Word, ArrayRef<std::string> Candidates) {
  const unsigned MaxDistance =
      std::clamp<unsigned>((Word.size() + 1) / 3, 1, 4);
  const std::string *BestCandidate = nullptr;
  // Compare case-insensitive distances first, and break ties with
  // case-sensitive distances.
  std::pair<unsigned, unsigned> BestDistance = {MaxDistance, ~0U};
  for (const std::string &Candidate : Candidates) {
    if (Candidate == Word)
      continue;
    bool IsTransposed = isTransposition(Word, Candidate);
    unsigned CaseInsensitiveDistance =
        IsTransposed
            ? 1
            : Word.edit_distance_insensitive(Candidate, true, MaxDistance);
    if (CaseInsensitiveDistance > BestDistance.first)
      continue;
    std::pair Distance = {CaseInsensitiveDistance,
                          IsTransposed ? 0 : Word.edit_distance(Candidate)};
    if (Distance < BestDistance) {
      BestCandidate = &Candidate;
      BestDistance = Distance;
    }
  }
  return BestCandidate ? std::optional(*BestCandidate) : std::nullopt;
}

std::string formatSpellingHint(StringRef Word,
                               ArrayRef<std::string> Candidates) {
  const std::optional<std::string> Suggestion =
      findClosestSpelling(Word, Candidates);
  return Suggestion ? "; did you mean '" + *Suggestion + "'?" : "";
}

} // namespace mirls
