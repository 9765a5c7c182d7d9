#include "cli/commands/commands.hpp"
#include "support/usage_error.hpp"

namespace interopbench::harness {

int watch_command(const Options& /*options*/, const Installation& /*installation*/) {
  throw UsageError("watch is Linux only. Here, describe your frame to 'interopbench advise'");
}

}  // namespace interopbench::harness
