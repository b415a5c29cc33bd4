// Includes Catch2 and defines its string conversions for the project's types.
#pragma once

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include "mirlib/support/LLVM.h"
#include "mirlib/support/Position.h"

template <> struct Catch::StringMaker<llvm::StringRef> {
  static std::string convert(llvm::StringRef Text) {
    return '"' + Text.str() + '"';
  }
};

template <> struct Catch::StringMaker<mirls::Range> {
  static std::string convert(mirls::Range R) {
    return llvm::formatv("{0}:{1}-{2}:{3}", R.Begin.Line, R.Begin.Column,
                         R.End.Line, R.End.Column);
  }
};

/// Checks that Text contains the substring, and prints both on failure.
#define CHECK_CONTAINS(Text, Part)                                             \
  do {                                                                         \
    const std::string ActualText = (Text);                                     \
    INFO(ActualText);                                                          \
    CHECK(llvm::StringRef(ActualText).contains(Part));                         \
  } while (false)

#define CHECK_NOT_CONTAINS(Text, Part)                                         \
  do {                                                                         \
    const std::string ActualText = (Text);                                     \
    INFO(ActualText);                                                          \
    CHECK_FALSE(llvm::StringRef(ActualText).contains(Part));                   \
  } while (false)
