// Prints what the terminal would say of a result file.

#include "app/output/advice_text.hpp"
#include "app/output/format_table.hpp"
#include "app/output/summary.hpp"
#include "app/result/result_file.hpp"
#include "support/terminal.hpp"

int main(int /*argc*/, char** argv) {
  using namespace interopbench::harness;
  const Result result = load_result(argv[1]);
  print_result(result.today.empty() ? summary(result) + format_table(result.formats) : advice_text(result));
}
