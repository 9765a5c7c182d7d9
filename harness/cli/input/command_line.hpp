#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/input/selection.hpp"

namespace interopbench::harness {

enum class Command : std::uint8_t { show_text, advise, doctor, formats, list, run, watch };

struct CommandInfo {
  std::string_view name;
  Command command;
  std::string_view summary;
  std::string_view examples;  ///< The flags of each, a line each.
};

inline constexpr auto commands = std::to_array<CommandInfo>({
    {"advise", Command::advise,
     "Says what your frame loses to sharing, where, and what each change would save.",
     "--like watch.json\n"
     "--cuda-ms 4 --graphics-ms 2 --hz 144 --size 1440p --format rgba16f+r32f\n"
     "--workload postprocess --cuda-ms 1.5 --graphics-ms 6 --today vulkan/timeline\n"
     "--from old.json --out judged.json"},
    {"doctor", Command::doctor, "Finds the devices, tries each route, and says why one fails and what to do.",
     "\n--device 1 --json\n--error 999 --call cudaGraphicsGLRegisterImage"},
    {"formats", Command::formats, "Tries which formats each route can share, and what CUDA sees of them.",
     "--resource texture2d\n--format rgb8,rgb10a2 --json"},
    {"list", Command::list, "Prints the id of each case that 'run' would measure with the same flags.",
     "--suite full --workload copy\n--plan mine.json"},
    {"run", Command::run, "Measures and verifies cases, writes a result file and ranks the routes.",
     "\n--method surface --format rgba8,rgba16f --size 1080p,4k\n--method surface --in-flight 1,3 --batch "
     "1,8\n"
     "--plan mine.json --out result.json"},
    {"watch", Command::watch, "Runs your own program unchanged, and says what it loses to sharing, and why.",
     "-- ./viewer scene.ply\n--seconds 10 --out watch.json --trace trace.json -- python3 demo.py"},
});

/// What was typed, checked. Settings that were left out stay empty, since --resume takes them from the file.
struct Options {
  Command command = Command::show_text;
  std::string text;                   ///< The help or the version.
  std::string program;                ///< As it was typed.
  std::vector<std::string> recorded;  ///< The command line with paths cut to file names, which name no user.
  Selection selection;
  std::optional<std::filesystem::path> like;
  std::optional<std::filesystem::path> from;
  std::optional<std::filesystem::path> out;
  std::optional<std::filesystem::path> trace;
  std::optional<std::string> error;
  std::optional<std::string> call;
  std::optional<std::uint32_t> device;
  std::optional<std::uint32_t> rounds;
  std::optional<double> min_time;
  std::optional<double> max_time;
  std::optional<double> timeout;
  std::vector<std::string> watch_words;  ///< For interopbench-watch, which reads them itself.
  bool resume = false;
  bool in_process = false;
  bool json = false;
};

/// `arguments` start with the program's name; `backend` is empty for the front program. Throws UsageError.
[[nodiscard]] Options parse_command_line(const std::vector<std::string>& arguments, std::string_view backend);

}  // namespace interopbench::harness
