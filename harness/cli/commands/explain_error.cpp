// `doctor --error`.

#include "cli/commands/commands.hpp"
#include "result/exit_status.hpp"
#include "result/json.hpp"
#include "route/error_causes.hpp"
#include "support/terminal.hpp"
#include "system/diagnosis.hpp"
#include "system/pasted_error.hpp"

namespace interopbench::harness {
namespace {

/// Empty unless this machine's set-up would give the error.
std::optional<Finding> set_up_behind(const std::vector<ErrorMeaning>& meanings, std::string_view call,
                                     const Options& options, const Installation& installation) {
  const auto lists = [&meanings](std::string_view code) {
    return std::any_of(meanings.begin(), meanings.end(),
                       [&](const ErrorMeaning& it) { return contains(it.causes, &cause_named(code)); });
  };
  if (!lists("set-up") && !lists("no-cuda")) return {};
  constexpr double patience_seconds = 10;
  Supervisor supervisor(installation, options.timeout.value_or(patience_seconds));
  supervisor.find_gpu(options.device.value_or(0), select_routes(options.selection));
  // With no CUDA at all the error would be another, so it came from another machine.
  if (const auto finding = diagnose_cuda(supervisor.system()))
    return lists("no-cuda") ? finding : std::nullopt;
  if (!lists("set-up")) return {};
  const std::string_view backend =
      mentions(call, "D3D") ? "d3d11" : (mentions(call, "External") ? "vulkan" : "gl");
  if (options.selection.backend.empty() || options.selection.backend == backend)
    static_cast<void>(supervisor.survey(backend));
  return diagnose_set_up(supervisor.system(), backend);
}

Json causes_json(const std::vector<ErrorMeaning>& meanings) {
  Json rows = Json::array();
  for (const ErrorMeaning& meaning : meanings) {
    Json row{{"in", name(meaning.call)}, {"meaning", meaning.meaning}};
    for (const Cause* cause : meaning.causes)
      row["causes"].push_back({{"code", cause->code}, {"cause", cause->text}, {"remedy", cause->remedy}});
    rows.push_back(std::move(row));
  }
  return rows;
}

std::string causes_text(int code, std::string_view call) {
  const std::vector<ErrorMeaning> meanings = meanings_of(code, call);
  std::string text;
  if (!call.empty() && !meaning_in(call, code))
    text += set_off(
        fmt::format("No cause is known for it in {}. These are its causes in interop's calls.", quote(call)));
  for (const ErrorMeaning& meaning : meanings) {
    const bool is_rest = meaning.call == CallKind::any;
    text += set_off(is_rest && meanings.size() == 1
                        ? std::string(meaning.meaning)
                        : fmt::format("{}{}: {}", is_rest ? "In " : "When ",
                                      is_rest ? "other calls" : name(meaning.call), meaning.meaning));
    int place = 0;
    for (const Cause* cause : meaning.causes) {
      text += paragraph(meaning.causes.size() > 1 ? fmt::format("{}. {}", ++place, cause->text)
                                                  : std::string(cause->text),
                        2) +
              paragraph(cause->remedy, meaning.causes.size() > 1 ? 5 : 2);
    }
  }
  return call.empty() && meanings.size() > 1
             ? text + set_off("Name the function with --call to see only its causes.")
             : text;
}

}  // namespace

int explain_error(const Options& options, const Installation& installation) {
  const PastedError pasted = read_pasted_error(options.error.value());
  const std::string named = read_pasted_error(options.call.value_or("")).call;
  const std::string call = named.empty() ? options.call.value_or(pasted.call) : named;
  const ErrorNames* names = pasted.code ? names_of_error(*pasted.code) : nullptr;
  if (names == nullptr) {
    const std::string text = pasted.code ? fmt::format(
                                               "Error {} is unknown: it is none of interop's, which "
                                               "docs/troubleshooting.md lists. CUDA before 10.1 had "
                                               "other numbers, so try the error's name or message.",
                                               *pasted.code)
                                         : fmt::format(
                                               "{} is unknown: it has no number, name or message of an error "
                                               "that docs/troubleshooting.md lists. Pass "
                                               "the error's number alone.",
                                               quote(*options.error));
    print_result(options.json ? json_text(Json{{"known", false}, {"code", pasted.code}}, 2) + "\n"
                              : paragraph(text));
    return exit_no_answer;
  }
  const std::vector<ErrorMeaning> meanings = meanings_of(names->code, call);
  const std::optional<Finding> here = set_up_behind(meanings, call, options, installation);
  if (options.json) {
    Json json{{"known", true},
              {"code", names->code},
              {"runtime_name", names->runtime},
              {"driver_name", names->driver},
              {"call", call},
              {"meanings", causes_json(meanings)}};
    if (here) json["set_up"] = {{"code", here->code}, {"cause", here->cause}, {"remedy", here->remedy}};
    print_result(json_text(json, 2) + "\n");
    return exit_done;
  }
  print_result(
      paragraph(fmt::format("Error {} is {}{}{}.", names->code, names->runtime,
                            names->driver.empty() ? "" : ", or in the driver's API ", names->driver)) +
      (here ? set_off("On this machine: " + here->text()) : "") + causes_text(names->code, call));
  return exit_done;
}

}  // namespace interopbench::harness
