#include "selectors/sandbox/Message.h"
#include "mirlib/support/Limits.h"

namespace mirls {

std::string encodeMessagePack(const Json &Data) {
  std::string Bytes;
  Json::to_msgpack(Data, Bytes);
  return Bytes;
}

namespace {

/// A worker that processed an untrusted file may send arbitrary data, and the
/// library's parser recurses once per nesting level.
struct NestingValidator : Json::json_sax_t {
  unsigned Depth = 0;

  bool start_object(size_t) override {
    return ++Depth <= limits::MaxNestingDepth;
  }
  bool start_array(size_t) override {
    return ++Depth <= limits::MaxNestingDepth;
  }
  bool end_object() override { return Depth-- > 0; }
  bool end_array() override { return Depth-- > 0; }
  bool null() override { return true; }
  bool boolean(bool) override { return true; }
  bool number_integer(number_integer_t) override { return true; }
  bool number_unsigned(number_unsigned_t) override { return true; }
  bool number_float(number_float_t, const string_t &) override { return true; }
  bool string(string_t &) override { return true; }
  bool binary(binary_t &) override { return true; }
  bool key(string_t &) override { return true; }
  bool parse_error(size_t, const std::string &,
                   const Json::exception &) override {
    return false;
  }
};

} // namespace

std::optional<Json> decodeMessagePack(StringRef Bytes) {
  NestingValidator Validator;
  if (!Json::sax_parse(Bytes.begin(), Bytes.end(), &Validator,
                       Json::input_format_t::msgpack))
    return std::nullopt;
  return Json::from_msgpack(Bytes.begin(), Bytes.end());
}

} // namespace mirls
