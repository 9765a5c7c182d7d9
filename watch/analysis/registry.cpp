#include "watch/analysis/registry.hpp"

namespace interopbench::harness::watch {
namespace {

// A program that leaks must not make this grow, or slow down, without end.
constexpr std::size_t max_entries = 1 << 14;
constexpr std::size_t max_listed = 1024;
constexpr std::size_t max_given_for_one = 64;

}  // namespace

std::shared_ptr<const SharedObject> Registry::add(const tracer::Shared& event) {
  remove(event.handle);
  ++handles_;
  if (entries_.size() <= max_listed) inventory_.reset();
  if (entries_.size() == max_entries) {
    remove(entries_.begin()->first);
    ++handles_;
  }
  Entry& entry = entries_[event.handle];
  if (event.sharing == tracer::Sharing::semaphore) return {};
  // Buffers, textures and renderbuffers each have names of their own.
  const tracer::Object object = event.shape.object;
  const std::uint64_t kind =
      object == tracer::Object::buffer ? 1 : (object == tracer::Object::renderbuffer ? 2 : 3);
  const bool is_imported = event.sharing != tracer::Sharing::gl_object;
  entry.surface = std::make_shared<SharedObject>(
      SharedObject{4 * (is_imported ? ++imports_ : event.gl_name) + (is_imported ? 0 : kind), event.shape,
                   event.gl_name, is_imported});
  return entry.surface;
}

std::shared_ptr<const SharedObject> Registry::remove(std::uint64_t handle) {
  auto entry = entries_.extract(handle);
  if (!entry) return {};
  for (const std::uint64_t given : entry.mapped().given) given_.erase(given);
  --handles_;
  if (entries_.size() <= max_listed) inventory_.reset();
  return entry.mapped().surface;
}

void Registry::note(const tracer::Promised& event) {
  if (const Entry* entry = with_handle(event.handle)) entry->surface->promise = event.promise;
}

void Registry::note(const tracer::Exposed& event) {
  const auto parent = given_.find(event.handle);
  const std::uint64_t handle = parent == given_.end() ? event.handle : parent->second.handle;
  Entry* entry = with_handle(handle);
  if (entry == nullptr) return;
  if (event.shape.object != tracer::Object::unknown) entry->surface->shape = event.shape;
  if (entry->surface->shape.object == tracer::Object::buffer && entry->surface->shape.bytes == 0)
    entry->surface->shape.bytes = event.bytes;
  if (!given_.insert_or_assign(event.given, Given{handle, event.bytes}).second) return;
  entry->given.push_back(event.given);
  if (entry->given.size() <= max_given_for_one) return;
  given_.erase(entry->given.front());
  entry->given.erase(entry->given.begin());
}

Registry::Entry* Registry::with_handle(std::uint64_t handle) {
  const auto found = entries_.find(handle);
  return found == entries_.end() || !found->second.surface ? nullptr : &found->second;
}

Registry::Entry* Registry::holding(std::uint64_t array_or_address) {
  auto found = given_.upper_bound(array_or_address);
  if (found == given_.begin()) return nullptr;
  --found;
  const bool is_inside = array_or_address - found->first < std::max<std::uint64_t>(found->second.bytes, 1);
  return is_inside ? with_handle(found->second.handle) : nullptr;
}

std::shared_ptr<const SharedObjects> Registry::inventory() {
  if (inventory_) return inventory_;
  SharedObjects now;
  for (auto entry = entries_.begin(); entry != entries_.end() && now.size() < max_listed; ++entry) {
    if (entry->second.surface) now.push_back(entry->second.surface);
  }
  return inventory_ = std::make_shared<const SharedObjects>(std::move(now));
}

}  // namespace interopbench::harness::watch
