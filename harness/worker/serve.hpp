#pragma once

namespace fftarena {

/// The worker's main loop. It answers the parent's requests until the parent hangs up.
int serve();

}  // namespace fftarena
