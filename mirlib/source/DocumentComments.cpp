#include "mirlib/source/DocumentComments.h"
#include "mirlib/support/Search.h"

namespace mirls {

CheckDirectives getCheckDirectives(const Document &Doc,
                                   const CheckPrefixes &Prefixes) {
  return Doc.getCache().getOrCompute<std::vector<CheckDirective>>(
      CacheKey(Prefixes),
      [&] { return findCheckDirectives(Doc.getText(), Prefixes); });
}

CheckDirectives getDirectiveLikeComments(const Document &Doc) {
  return Doc.getCache().getOrCompute<std::vector<CheckDirective>>(
      {}, [&] { return findDirectiveLikeComments(Doc.getText()); });
}

SmallVector<StringRef, 1> findUnclosedComments(const Document &Function) {
  SmallVector<StringRef, 1> Comments;
  if (containsRareSubstring(Function.getText(), "/*"))
    for (const Token &Comment : Function.getBody().Comments)
      if (Comment.is(TokenKind::UnclosedComment))
        Comments.push_back(Comment.Text);
  return Comments;
}

} // namespace mirls
