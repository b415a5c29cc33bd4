#pragma once

#include <cstring>
#include <optional>
#include <sys/socket.h>

namespace mirls {

/// A one-byte message for sendmsg(2) and recvmsg(2) that carries file
/// descriptors. \p Descriptors is an int, or a struct of them.
template <typename Descriptors> struct DescriptorMessage {
  char Byte = 0;
  iovec Payload = {&Byte, 1};
  alignas(cmsghdr) char Control[CMSG_SPACE(sizeof(Descriptors))] = {};
  msghdr Header = {.msg_iov = &Payload,
                   .msg_iovlen = 1,
                   .msg_control = Control,
                   .msg_controllen = sizeof(Control)};

  void setDescriptors(const Descriptors &Value) {
    const cmsghdr Rights = {CMSG_LEN(sizeof(Value)), SOL_SOCKET, SCM_RIGHTS};
    memcpy(Control, &Rights, sizeof(Rights));
    memcpy(Control + CMSG_LEN(0), &Value, sizeof(Value));
  }

  std::optional<Descriptors> getDescriptors() const {
    if (Header.msg_controllen < CMSG_LEN(0))
      return std::nullopt;
    Descriptors Value;
    memcpy(&Value, Control + CMSG_LEN(0), sizeof(Value));
    return Value;
  }
};

} // namespace mirls
