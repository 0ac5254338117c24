#include "harness/worker/channel.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstring>

#include <fftarena/phases.hpp>

namespace fftarena {
namespace {

using Length = std::uint32_t;

/// Any four bytes of text, which a variant may write by mistake, say more than this.
constexpr Length max_message_bytes = 64 * mebibyte;

}  // namespace

void Channel::send(const Json& message) const {
  std::string bytes(sizeof(Length), '\0');
  Json::to_cbor(message, bytes);
  const auto length = static_cast<Length>(bytes.size() - sizeof(Length));
  std::memcpy(bytes.data(), &length, sizeof length);
  for (std::string_view rest = bytes; !rest.empty();) {
    const auto sent = ::send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent >= 0) {
      rest.remove_prefix(static_cast<std::size_t>(sent));
    } else if (errno != EINTR) {
      return;
    }
  }
}

std::variant<Json, Silence> Channel::receive(double seconds) {
  const Stopwatch watch;
  Length length = 0;
  while (true) {
    if (pending_.size() >= sizeof length) {
      std::memcpy(&length, pending_.data(), sizeof length);
      if (length > max_message_bytes) {
        return Silence::closed;
      }
      if (pending_.size() >= sizeof length + length) {
        break;
      }
    }
    const double left = std::clamp(seconds - watch.seconds(), 0.0, 3600.0);
    pollfd readable{.fd = socket_.get(), .events = POLLIN, .revents = 0};
    const int ready = poll(&readable, 1, static_cast<int>(std::ceil(left * 1000)));
    if (ready == 0 && watch.seconds() >= seconds) {
      return Silence::timed_out;
    }
    if (ready <= 0) {
      continue;
    }
    std::array<char, 16384> piece{};
    const auto received = recv(socket_.get(), piece.data(), piece.size(), 0);
    if (received > 0) {
      pending_.append(piece.data(), static_cast<std::size_t>(received));
    } else if (received == 0 || errno != EINTR) {
      return Silence::closed;
    }
  }
  Json message = Json::from_cbor(pending_.substr(sizeof length, length), true, false);
  pending_.erase(0, sizeof length + length);
  if (!message.is_object()) {
    return Silence::closed;
  }
  return message;
}

}  // namespace fftarena
