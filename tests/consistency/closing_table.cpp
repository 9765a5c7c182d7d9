// Prints what the terminal would say of a result file.

#include "advice/advice_text.hpp"
#include "cli/output/format_table.hpp"
#include "cli/output/summary.hpp"
#include "result/result_file.hpp"
#include "support/terminal.hpp"

int main(int /*argc*/, char** argv) {
  using namespace interopbench::harness;
  const Result result = load_result(argv[1]);
  print_result(result.today.empty() ? summary(result) + format_table(result.formats) : advice_text(result));
}
