// interopbench_record_events FILE MOST PROGRAM... writes the first events of a watched program as they are.

#include <fstream>

#include "support/platform.hpp"
#include "watch/session.hpp"

int main(int argc, char** argv) {
  using namespace interopbench;
  if (argc < 4) return 2;
  harness::watch::Session session(
      {argv + 3, argv + argc},
      harness::watch::find_tracer(harness::platform::own_executable().parent_path()));
  std::ofstream file(argv[1], std::ios::binary);
  long left = std::stol(argv[2]);
  session.record(600, [&](const tracer::Event& event) {
    if (left-- > 0) file.write(reinterpret_cast<const char*>(&event), sizeof event);
  });
  return session.wait();
}
