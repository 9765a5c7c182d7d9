// The program's side of tests/consistency/rankings.json. The report's is in tests/report/test_rankings.py.

#include <fstream>

#include "advice/ranking.hpp"
#include "result/json.hpp"
#include "support.hpp"

namespace interopbench::harness {
namespace {

CaseResult way_of_table(const Json& way, const std::string& load) {
  CaseResult result{parse_case_id(fmt::format("produce/surface/{}/texture2d/rgba8/1920x1080{}{}",
                                              way.value("route", ""), way.value("tuning", ""), load))};
  result.outcome.verified_frames = 8;
  Json times = Json::object();
  if (!load.empty()) times = {{"cuda_only_us", {4000, 4000, 4000}}, {"graphics_only_us", {2000, 2000, 2000}}};
  times.update(way);
  for (auto time = times.begin(); time != times.end(); ++time) {
    if (time->is_array())
      result.metrics[time.key()] = {.p50 = time->at(1), .ci95 = {time->at(0), time->at(2)}, .counts = {25}};
  }
  return result;
}

TEST(Ranking, IsAsTheSharedTableSays) {
  const Json table = Json::parse(std::ifstream(platform::own_executable().parent_path() / "rankings.json"));
  for (const Json& row : table) {
    SCOPED_TRACE(row.value("rule", ""));
    std::vector<CaseResult> ways;
    for (const Json& way : row.at("ways")) ways.push_back(way_of_table(way, row.value("load", "")));
    Json faster = Json::array();
    for (std::size_t a = 0; a < ways.size(); ++a) {
      for (std::size_t b = 0; b < ways.size(); ++b) {
        if (is_faster(ways[a], ways[b])) faster.push_back({a, b});
      }
    }
    EXPECT_EQ(faster.dump(), row.at("faster").dump());
    const Cases order = rank(ways).at(0);
    const auto leads = [](const CaseResult* way) { return may_lead({}, way->spec); };
    EXPECT_EQ(order.front() - ways.data(), row.value("winner", -1));
    EXPECT_EQ(*std::find_if(order.begin(), order.end(), leads) - ways.data(), row.value("leader", -1));
  }
}

}  // namespace
}  // namespace interopbench::harness
