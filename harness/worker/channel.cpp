#include "harness/worker/channel.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>

#include <fftarena/phases.hpp>

namespace fftarena {

void Channel::send(const Json& message) const {
  const std::string line = to_text(message) + '\n';
  for (std::string_view rest = line; !rest.empty();) {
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
  while (pending_.find('\n') == std::string::npos) {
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
  const auto end = pending_.find('\n');
  Json message = Json::parse(pending_.substr(0, end), nullptr, false);
  pending_.erase(0, end + 1);
  if (!message.is_object()) {
    return Silence::closed;
  }
  return message;
}

}  // namespace fftarena
