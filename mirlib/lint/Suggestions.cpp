#include "mirlib/lint/Suggestions.h"
#include "mirlib/support/Spelling.h"

namespace mirls {

std::vector<std::string> findClosestNames(StringRef Word,
                                          ArrayRef<std::string> Candidates,
                                          StringRef Sigil) {
  constexpr size_t MaxSuggestions = 3;
  const std::optional<std::string> BestMatch =
      findClosestSpelling(Word, Candidates);
  if (!BestMatch)
    return {};
  std::vector<std::string> Suggestions = {Sigil.str() + *BestMatch};
  // A match that differs only in letter case or order is the only suggestion.
  if (Word.equals_insensitive(*BestMatch) ||
      std::is_permutation(Word.begin(), Word.end(), BestMatch->begin(),
                          BestMatch->end()))
    return Suggestions;
  const unsigned Distance = Word.edit_distance_insensitive(*BestMatch);
  for (const std::string &Name : Candidates)
    if (Suggestions.size() < MaxSuggestions && Name != Word &&
        Word.edit_distance_insensitive(Name, true, Distance) == Distance &&
        !llvm::is_contained(Suggestions, Sigil.str() + Name))
      Suggestions.push_back(Sigil.str() + Name);
  return Suggestions;
}

} // namespace mirls
