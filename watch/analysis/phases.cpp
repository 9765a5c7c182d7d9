#include "watch/analysis/phases.hpp"

namespace interopbench::harness::watch {
namespace {

double work_us(const Frame& frame) {
  return frame.spent.of(Spent::kernels, Spent::array_copies, Spent::other_cuda, Spent::drawing);
}

}  // namespace

bool Phase::takes(const Frame& frame) const {
  constexpr double slack_us = 300;
  Outline outline = frame.outline;
  // Only the GPU's records show a trip through the host.
  if (!frame.is_timed) outline.goes_through_host = outline_.goes_through_host;
  return outline == outline_ &&
         (!frame.is_timed || timed_.offered == 0 ||
          std::max(work_us(frame), usual_work_us_) < 3 * std::min(work_us(frame), usual_work_us_) + slack_us);
}

void Phase::Sample::offer(const Frame& frame) {
  constexpr std::size_t most = 512;
  if (++offered <= most) return frames.push_back(frame);
  if (const std::uint64_t place = random() % offered; place < most) frames[place] = frame;
}

void Phase::add(const Frame& frame, std::uint64_t number) {
  if (std::exchange(last_number_, number) + 1 != number) ++runs_;
  ++frames_;
  last_handles_ = frame.handles;
  (frame.is_timed ? timed_ : untimed_).offer(frame);
  if (frame.is_timed)
    usual_work_us_ += (work_us(frame) - usual_work_us_) / static_cast<double>(timed_.offered);
}

Recipe* Phase::place_for_recipe() {
  constexpr std::size_t most = 24;
  if (recipes_.size() < most) return &recipes_.emplace_back();
  const std::uint64_t place = timed_.random() % timed_.offered;
  return place < most ? &recipes_[place] : nullptr;
}

const Recipe* Phase::recipe_like(const Frame& typical) const {
  const auto distance = [&typical](const Recipe& recipe) {
    double us = std::abs(recipe.frame.length_us - typical.length_us);
    for (std::size_t i = 0; i < typical.spent.us.size(); ++i)
      us += std::abs(recipe.frame.spent.us.at(i) - typical.spent.us.at(i));
    return us;
  };
  const auto best = std::min_element(recipes_.begin(), recipes_.end(), [&](const Recipe& a, const Recipe& b) {
    return distance(a) < distance(b);
  });
  return best == recipes_.end() ? nullptr : &*best;
}

double Phase::total_us() const { return static_cast<double>(frames_) * typical_frame(sample()).length_us; }

Frame typical_frame(const std::vector<Frame>& sample) {
  std::vector<const Frame*> order;
  for (const Frame& frame : sample) order.push_back(&frame);
  std::sort(order.begin(), order.end(),
            [](const Frame* a, const Frame* b) { return a->length_us < b->length_us; });
  Frame typical = *order[order.size() / 2];
  typical.length_us = (order[(order.size() - 1) / 2]->length_us + typical.length_us) / 2;
  const auto middle = std::span(order).subspan(order.size() / 4, order.size() - order.size() / 4 * 2);
  double total_us = 0;
  for (const Frame* frame : middle) total_us += frame->length_us;
  const auto mean = [&](auto figure) {
    double sum = 0;
    for (const Frame* frame : middle) sum += std::invoke(figure, *frame);
    return total_us > 0 ? sum * typical.length_us / total_us : 0;
  };
  for (std::size_t i = 0; i < typical.spent.us.size(); ++i)
    typical.spent.us.at(i) = mean([i](const Frame& frame) { return frame.spent.us.at(i); });
  for (const auto figure : {&Frame::slept_us, &Frame::blocked_us, &Frame::map_us, &Frame::unmap_us,
                            &Frame::register_us, &Frame::work_before_acquire_us})
    typical.*figure = mean(figure);
  return typical;
}

}  // namespace interopbench::harness::watch
