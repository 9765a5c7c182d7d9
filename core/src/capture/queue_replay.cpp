// Turns the nodes of a captured graph into launches in a Vulkan queue.

#include <cstring>
#include <interopbench/embedded/core_kernels.hpp>
#include <unordered_set>

#include "kernels/copy.hpp"
#include "kernels/memset.hpp"
#include "route/platform.hpp"
#include "src/capture/graph.hpp"
#include "src/capture/ptx_arguments.hpp"

namespace interopbench {
namespace {

using Word = std::uint64_t;

[[noreturn]] void refuse_in_queue(const std::string& what, const std::string& cause) {
  throw Error(ErrorKind::unsupported, what + " cannot run in a Vulkan queue, since " + cause);
}

std::string kernel_title(const std::string& mangled) { return "kernel " + plain_name(mangled); }

/// No pointer of CUDA's or the host's lies in the first 4 GB, or above the 47 bits of a process's addresses.
bool could_be_pointer(Word word) { return word >> 32 != 0 && word >> 47 == 0; }

bool is_cudas_own(Word address) {
  cudaPointerAttributes attributes{};
  if (cudaPointerGetAttributes(&attributes, reinterpret_cast<const void*>(address)) == cudaSuccess)
    return attributes.type != cudaMemoryTypeUnregistered;
  static_cast<void>(cudaGetLastError());
  return false;
}

/// One file's kernels, loaded when the first of them is needed.
class PtxFile {
 public:
  explicit PtxFile(Capture::Ptx ptx)
      : index({reinterpret_cast<const char*>(ptx.data()), ptx.size()}), ptx_(ptx) {}

  const void* kernel(Compute& compute, const std::string& name) {
    if (!module_) module_ = compute.load({.ptx = ptx_});
    const void*& handle = kernels_[name];
    if (handle == nullptr) handle = module_->kernel<void>(name).handle;
    return handle;
  }

  PtxIndex index;

 private:
  Capture::Ptx ptx_;
  std::unique_ptr<Module> module_;
  std::map<std::string, const void*> kernels_;
};

struct Step {
  Launch launch;
  detail::CapturedLaunch captured;
  std::vector<bool> is_address =
      std::vector<bool>(captured.arguments.size() / sizeof(Word));  ///< By word of the arguments.

  /// By word of the arguments, what the kernel takes it for.
  std::map<std::size_t, std::set<WordUse::As>> uses = {};

  [[nodiscard]] Word word(std::size_t index) const {
    Word value = 0;
    std::memcpy(&value, &captured.arguments[index * sizeof value], sizeof value);
    return value;
  }
};

class QueueReplay final : public detail::Replay {
 public:
  QueueReplay(KernelQueue& queue, std::span<const Capture::Ptx> files)
      : queue_(queue), files_(files.begin(), files.end()) {
    static_cast<void>(make_cuda_compute_for(queue));
  }

  void record(const std::function<void(cudaStream_t)>& enqueue) override {
    const cuda::Graph graph = cuda::capture_graph([&](cudaStream_t stream) {
      const detail::AliasScope aliases(queue_);
      enqueue(stream);
    });
    std::vector<Step> steps;
    for (cudaGraphNode_t node : cuda::nodes_in_order(graph.get())) {
      const std::string place = steps.empty() || steps.back().captured.name.empty()
                                    ? ""
                                    : " after " + kernel_title(steps.back().captured.name);
      switch (cuda::type_of(node)) {
        case cudaGraphNodeTypeEmpty: break;
        case cudaGraphNodeTypeKernel: steps.push_back(kernel_step(node)); break;
        case cudaGraphNodeTypeMemset: steps.push_back(memset_step(node, "the memset" + place)); break;
        case cudaGraphNodeTypeMemcpy: steps.push_back(copy_step(node, "the copy" + place)); break;
        case cudaGraphNodeTypeHost:
          refuse_in_queue("the host function" + place,
                          "a command buffer cannot call the CPU: call it outside the recording");
        case cudaGraphNodeTypeMemAlloc:
        case cudaGraphNodeTypeMemFree:
          refuse_in_queue("the cudaMallocAsync or cudaFreeAsync" + place,
                          "the queue cannot reach CUDA's memory: use KernelMemory");
        default:
          refuse_in_queue("the event, semaphore or nested graph" + place,
                          "only kernels, memsets and copies have commands there");
      }
    }
    steps_ = std::move(steps);
    checked_at_ = queue_.buffers_destroyed();
  }

  [[nodiscard]] std::size_t launch_count() const override { return steps_.size(); }
  [[nodiscard]] const detail::CapturedLaunch& launch_at(std::size_t index) const override {
    return steps_[index].captured;
  }

  void set(const detail::ArgumentPlace& place, std::span<const std::byte> value) override {
    Step& step = steps_[place.launch];
    write_argument(step, place.offset, value, true);
    const std::size_t word = place.offset / sizeof(Word);
    if (place.is_pointer) step.is_address[word] = queue_.queue_address(step.word(word)) != 0;
  }

  void launch() override {
    if (checked_at_ != queue_.buffers_destroyed()) require_live_addresses();
    for (const Step& step : steps_) require_reachable(step);
    for (const Step& step : steps_) queue_.record(step.launch, step.captured.arguments);
  }

 private:
  /// A pointer can lie anywhere in a struct, so each aligned word that has the value of one is taken for one.
  void write_argument(Step& step, std::size_t offset, std::span<const std::byte> value,
                      bool was_checked) const {
    const auto for_each_word = [&](auto visit) {
      for (std::size_t at = (0 - offset) % sizeof(Word); at + sizeof(Word) <= value.size();
           at += sizeof(Word)) {
        Word word = 0;
        std::memcpy(&word, &value[at], sizeof word);
        visit((offset + at) / sizeof(Word), word);
      }
    };
    for_each_word([&](std::size_t index, Word word) {
      if (!could_be_pointer(word) || (was_checked && word == step.word(index)) ||
          queue_.queue_address(word) != 0 || !is_cudas_own(word))
        return;
      refuse_in_queue(kernel_title(step.captured.name),
                      "an argument holds a pointer from cudaMalloc or its like, which is no address there: "
                      "use KernelMemory");
    });
    std::memcpy(&step.captured.arguments[offset], value.data(), value.size());
    for_each_word([&](std::size_t index, Word word) {
      const Word address = queue_.queue_address(word);
      // A Vulkan address is so small that a pair of numbers can look like one.
      step.is_address[index] = address != 0 && address != word;
      if (address != 0) std::memcpy(&step.captured.arguments[index * sizeof word], &address, sizeof address);
    });
  }

  /// Zero passes, since a kernel may take it to mean that it has no such argument.
  void require_reachable(const Step& step) const {
    using enum WordUse::As;
    for (const auto& [index, uses] : step.uses) {
      const Word word = step.word(index);
      const bool is_object = uses.contains(surface) || uses.contains(texture);
      if (word == 0 || (uses.contains(address) && queue_.queue_address(word) != 0) ||
          (uses.contains(surface) && queue_.has_handle(word, false)) ||
          (uses.contains(texture) && queue_.has_handle(word, true)))
        continue;
      if (uses.contains(address) && could_be_pointer(word) && is_host_address(word)) {
        refuse_in_queue(
            kernel_title(step.captured.name),
            "an argument points to the host's memory, which is no address there: use KernelMemory");
      }
      if (!is_object) continue;
      refuse_in_queue(
          kernel_title(step.captured.name),
          "an argument holds a texture or surface object that is not of one of this device's images, "
          "such as one made with CUDA: take it from lease.texture or lease.view");
    }
  }

  /// The passed file that the kernel was compiled in, or else one that must have the same code.
  PtxFile& file_of(const cuda::KernelNode& kernel) {
    const std::string& name = kernel.captured.name;
    for (PtxFile& file : files_) {
      const std::string marker(file.index.marker());
      if (file.index.has_kernel(name) && !marker.empty() && kernel.is_beside(marker)) return file;
    }
    for (PtxFile& file : files_) {
      if (file.index.has_shared_kernel(name)) return file;
    }
    refuse_in_queue(
        kernel_title(name),
        "the Capture has no PTX of it. Build its file with interopbench_add_cuda and pass that PTX; "
        "for a precompiled library such as cuBLAS or cuDNN, use vulkan/timeline");
  }

  void require_live_addresses() {
    for (const Step& step : steps_) {
      for (std::size_t i = 0; i < step.is_address.size(); ++i) {
        if (!step.is_address[i] || queue_.queue_address(step.word(i)) != 0) continue;
        throw Error(ErrorKind::misuse,
                    (step.captured.name.empty() ? "a memset or copy" : kernel_title(step.captured.name)) +
                        " uses memory that has been destroyed: set that argument, or record again");
      }
    }
    checked_at_ = queue_.buffers_destroyed();
  }

  Step kernel_step(cudaGraphNode_t node) {
    const cuda::KernelNode kernel(node);
    const std::string& name = kernel.captured.name;
    PtxFile& file = file_of(kernel);
    for (const Refusal& refusal : {file.index.why_tied_to_cuda(name), kernel.why_special()}) {
      if (refusal) refuse_in_queue(kernel_title(name), *refusal);
    }
    Step step{kernel.shape(), kernel.captured};
    for (const auto [offset, bytes] : kernel.captured.parameters)
      write_argument(step, offset, std::span(kernel.captured.arguments).subspan(offset, bytes), false);
    for (const WordUse& use : uses_of_arguments(file.index, name)) {
      const std::size_t offset = kernel.captured.parameters.at(use.parameter).offset + use.offset;
      if (offset % sizeof(Word) == 0 && offset / sizeof(Word) < step.is_address.size())
        step.uses[offset / sizeof(Word)].insert(use.as);
    }
    require_reachable(step);
    step.launch.kernel = file.kernel(queue_, name);
    return step;
  }

  /// `size.width` counts bytes.
  [[nodiscard]] View bytes_at(const std::string& what, const void* first, cudaExtent size,
                              std::size_t row_pitch, std::size_t slice_rows) const {
    constexpr std::size_t most_blocks = 65535;
    if (size.width > 0x7fffffff || size.height > most_blocks * copy_block_height || size.depth > most_blocks)
      refuse_in_queue(what, "it is larger than a kernel's grid: split it");
    const Extent extent{static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height),
                        static_cast<std::uint32_t>(size.depth)};
    View view = View::linear(first, Format::r8, extent, size.height * size.depth > 1 ? row_pitch : 0,
                             size.depth > 1 ? row_pitch * slice_rows : 0);
    const Word span = (size.depth - 1) * view.slice_pitch + (size.height - 1) * view.row_pitch + size.width;
    const Word address = queue_.queue_address(view.handle);
    if (address == 0 || queue_.queue_address(view.handle + span) != address + span)
      refuse_in_queue(
          what, "it touches more than KernelMemory and shared buffers: fill memory with KernelMemory::write");
    view.handle = address;
    return view;
  }

  /// `Arguments` starts with `views` Views, the first of which is written.
  template <class Arguments>
  Step own_step(const Arguments& arguments, std::size_t views) {
    if (!own_kernels_) own_kernels_.emplace(embedded::core_kernels_ptx());
    const Extent block =
        arguments.to.extent.height == 1 ? Extent{256} : Extent{copy_block_width, copy_block_height};
    const auto bytes = std::as_bytes(std::span(&arguments, 1));
    Step step{{own_kernels_->kernel(queue_, std::string(Arguments::kernel_name)),
               Grid{chunk_threads(arguments.to), {}, block}.blocks(), block},
              {.arguments = {bytes.begin(), bytes.end()}}};
    for (std::size_t i = 0; i < views; ++i)
      step.is_address[(i * sizeof(View) + offsetof(View, handle)) / sizeof(Word)] = true;
    return step;
  }

  Step memset_step(cudaGraphNode_t node, const std::string& what) {
    const cudaMemsetParams fill = cuda::memset_of(node);
    const std::uint32_t word = fill.elementSize == 1   ? (fill.value & 0xffU) * 0x01010101U
                               : fill.elementSize == 2 ? (fill.value & 0xffffU) * 0x00010001U
                                                       : fill.value;
    return own_step(
        MemsetArguments{
            bytes_at(what, fill.dst, {fill.width * fill.elementSize, fill.height, 1}, fill.pitch, 0), word},
        1);
  }

  Step copy_step(cudaGraphNode_t node, const std::string& what) {
    const cudaMemcpy3DParms copy = cuda::copy_of(node);
    if (copy.srcArray != nullptr || copy.dstArray != nullptr)
      refuse_in_queue(what, "it has a CUDA array: use CopyKernels::copy outside the recording");
    const auto side = [&](const cudaPitchedPtr& memory, cudaPos at) {
      const std::byte* first =
          static_cast<const std::byte*>(memory.ptr) + (at.z * memory.ysize + at.y) * memory.pitch + at.x;
      return bytes_at(what, first, copy.extent, memory.pitch, memory.ysize);
    };
    return own_step(CopyArguments{side(copy.dstPtr, copy.dstPos), side(copy.srcPtr, copy.srcPos)}, 2);
  }

  KernelQueue& queue_;
  std::vector<PtxFile> files_;
  std::optional<PtxFile> own_kernels_;
  std::vector<Step> steps_;
  std::uint64_t checked_at_ = 0;
};

}  // namespace

void detail::refuse_cuda_pointers(const KernelQueue& queue, std::span<const std::byte> bytes,
                                  std::uint64_t offset) {
  constexpr int page_bits = 21;  // CUDA maps memory in pages of 2 MB, so one question settles a page.
  std::unordered_set<Word> asked;
  for (std::size_t at = (0 - offset) % sizeof(Word); at + sizeof(Word) <= bytes.size(); at += sizeof(Word)) {
    Word word = 0;
    std::memcpy(&word, &bytes[at], sizeof word);
    if (!could_be_pointer(word) || queue.queue_address(word) == word) continue;
    const bool is_alias = queue.queue_address(word) != 0;
    if (!is_alias && !(asked.insert(word >> page_bits).second && is_cudas_own(word))) continue;
    throw Error(
        ErrorKind::unsupported,
        "byte " + std::to_string(offset + at) + " of this KernelMemory would hold a pointer " +
            (is_alias
                 ? "from as<T>(), which is no address in a Vulkan queue: store as_stored<T>()"
                 : "from cudaMalloc or its like, which is no address in a Vulkan queue: use KernelMemory") +
            ". If it only looks like a pointer, pass Contents::no_pointers");
  }
}

std::unique_ptr<detail::Replay> detail::make_queue_replay(KernelQueue& queue,
                                                          std::span<const Capture::Ptx> files) {
  return std::make_unique<QueueReplay>(queue, files);
}

}  // namespace interopbench
