// The messages between mirls and a worker: JSON values, encoded as MessagePack.
#pragma once

#include "mirlib/backend/LlcFlags.h"
#include <nlohmann/json.hpp>

template <typename T> struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json &Out, const std::optional<T> &Value) {
    Out = Value ? json(*Value) : json();
  }
  static void from_json(const json &Input, std::optional<T> &Value) {
    Value = Input.is_null() ? std::nullopt : std::optional(Input.get<T>());
  }
};

namespace mirls {

using Json = nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LlcFlags::Flag, Name, Value, HasTwoDashes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LlcFlags, Entries)

struct Message {
  Json Data;
  /// A file's text, or other data that may be large.
  std::string Text;
};

std::string encodeMessagePack(const Json &Data);
/// Returns nullopt if \p Bytes is malformed or exceeds the nesting limit.
std::optional<Json> decodeMessagePack(StringRef Bytes);

} // namespace mirls
