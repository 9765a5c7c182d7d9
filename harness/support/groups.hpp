#pragma once

#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace interopbench::harness {

/// Items under headings, which keep the order in which they first came.
template <class Item>
class Groups {
 public:
  void add(const std::string& heading, Item item) {
    const auto [place, is_new] = places_.try_emplace(heading, groups_.size());
    if (is_new) groups_.emplace_back(heading, std::vector<Item>{});
    groups_[place->second].second.push_back(std::move(item));
  }

  [[nodiscard]] auto begin() const { return groups_.begin(); }
  [[nodiscard]] auto end() const { return groups_.end(); }

 private:
  std::vector<std::pair<std::string, std::vector<Item>>> groups_;
  std::unordered_map<std::string, std::size_t> places_;
};

}  // namespace interopbench::harness
