# shellcheck shell=bash
# What scripts/run and scripts/test share. Set `root` and source packages.sh first.

build_dir=$(realpath -m "${INTEROPBENCH_BUILD_DIR:-${root:?}/build}")

# shellcheck disable=SC2034 # Read by the scripts that source this.
{
  build_packages=(g++ cmake ninja-build glslang-tools python3-glad python3-jinja2 libcli11-dev libegl-dev
    libfmt-dev libgl-dev libglfw3-dev libutfcpp-dev libvulkan-dev libvulkan-volk-dev nlohmann-json3-dev)
  mesa_packages=(libegl-mesa0 libgl1-mesa-dri mesa-vulkan-drivers)
  report_packages=(python3-jinja2 python3-jsonschema python3-matplotlib python3-scipy)
}

# has_cuda FOLDER: whether that build found a toolkit. CMake looks in CUDA_HOME, on PATH and in /usr/local/cuda.
has_cuda() { grep -qs '^INTEROPBENCH_NVCC:' "$1/CMakeCache.txt"; }

# configure FOLDER [CMAKE FLAG...] keeps the generator and the options of an earlier build.
configure() {
  local folder=$1
  shift
  [[ -f $folder/CMakeCache.txt ]] || set -- -G Ninja "$@"
  # CMake would otherwise remember a toolkit that was too old, and never find the new one.
  has_cuda "$folder" || set -- -U 'CUDAToolkit_*' -U 'CUDA_*' "$@"
  cmake -S "$root" -B "$folder" --log-level=WARNING "$@"
}

# translation_units FOLDER prints the C++ files that the build there compiles, apart from embedded data. Most of
# them include all the files of one source folder.
translation_units() {
  jq --raw-output '.[].file' "$1/compile_commands.json" | grep -E '\.(cpp|cxx)$' |
    grep -vE '/embedded/|/unity_embedded|/(spirv|version)\.cpp$' | sort -u
}

warn_without_cuda() {
  has_cuda "$build_dir" || cat >&2 <<'MESSAGE'

This build has no CUDA: no toolkit of version 12.8 or later was found in CUDA_HOME, on PATH or in
/usr/local/cuda. Only the staged routes run, with the CPU in CUDA's place, which says nothing about CUDA interop.
For the other routes, install the toolkit from https://developer.nvidia.com/cuda-downloads, set CUDA_HOME to
its folder, and run this again.

MESSAGE
}
