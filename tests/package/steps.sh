#!/usr/bin/env bash
# Runs one test of the package. CMakeLists.txt names the function and sets the upper-case variables.
set -euo pipefail
prefix="$WORK_DIR/moved prefix"

fail() {
  echo "failed: $*" >&2
  exit 1
}

enter_new_folder() {
  rm -rf "${WORK_DIR:?}/$1"
  mkdir -p "$WORK_DIR/$1"
  cd "$WORK_DIR/$1"
}

install_and_move() {
  enter_new_folder install
  rm -rf "$prefix"
  cmake --install "$BUILD_DIR" --prefix "$PWD/first"
  mv first "$prefix"
  if grep -rF -e "$SOURCE_DIR" -e "$BUILD_DIR" "$prefix/$LIB_DIR/cmake"; then
    fail "the CMake package names the checkout or the build"
  fi
  [[ -z $(find "$prefix" -name __pycache__) ]] || fail "Python's cache was installed"
  [[ ! -e $prefix/include/interopbench/route ]] || fail "the private headers were installed"
}

measure_and_report() {
  enter_new_folder measure
  "$prefix/bin/interopbench" run --route gl/staged,vulkan/staged --method surface --size 32x32 --rounds 1 \
    --max-time 0.01 --out run.json
  PYTHONDONTWRITEBYTECODE=1 "$prefix/bin/interopbench-report" run.json --html run.html --csv run.csv
  for route in gl/staged vulkan/staged; do
    grep -q "$route.*,ok," run.csv || fail "$route is not ok in the report's table"
    grep -qF "$route" run.html || fail "$route is not in the report's page"
  done
}

advise_and_trace() {
  enter_new_folder advise
  "$prefix/bin/interopbench" advise --today gl/staged --cuda-ms 1 --graphics-ms 1 --hz 200 --size 32x32 \
    --format rgba16f+r32f --rounds 1 --max-time 0.01 --out advice.json --trace trace.json >advice.txt ||
    [[ $? == 3 ]] # One short round can be too noisy to judge.
  grep -q '^On gl/staged.*, going through the host' advice.txt || fail "there is no advice: $(cat advice.txt)"
  PYTHONDONTWRITEBYTECODE=1 "$prefix/bin/interopbench-report" advice.json --html advice.html
  grep -q 'hz=200' advice.html || fail "the report does not name the pace"
  "$prefix/bin/interopbench" run --in-process --route vulkan/staged --method surface --size 32x32 --rounds 1 \
    --max-time 0.01 --out run.json --trace in-process.json
  for trace in trace.json in-process.json; do
    for track in CPU CUDA graphics; do
      jq --exit-status "any(.traceEvents[]; .args.name == \"$track\")" "$trace" || fail "$trace lacks $track"
    done
  done
}

# require_none LIBRARY PATTERN: no symbol that it defines or needs may match.
require_none() {
  local symbols
  symbols=$(nm --demangle --extern-only --format=just-symbols "$prefix/$LIB_DIR/libinteropbench_$1.a")
  grep -q '^interopbench::' <<<"$symbols" || fail "nm finds none of the library's own symbols in $1"
  if grep -E "$2" <<<"$symbols"; then fail "those symbols do not belong in $1"; fi
}

symbols() {
  local foreign='^(e?gl[A-Z]|glfw|glad|GLAD|vk[A-Z]|volk)|nlohmann::|fmt::|CLI::|interopbench::(harness|d3d11)::'
  require_none core "$foreign|interopbench::(gl|vulkan)::"
  require_none gl "$foreign|interopbench::vulkan::"
  require_none vulkan "$foreign|interopbench::gl::"
  require_none gl_external "$foreign"
}

archive() {
  enter_new_folder archive
  cpack --config "$BUILD_DIR/CPackConfig.cmake" -B .
  mkdir unpacked
  tar -xzf interopbench-*.tar.gz -C unpacked --strip-components=1
  diff <(cd unpacked && find . | sort) <(cd "$prefix" && find . | sort)
  unpacked/bin/interopbench --version
}

missing_component() {
  enter_new_folder component
  printf '%s\n' 'cmake_minimum_required(VERSION 3.22)' 'project(user LANGUAGES CXX)' \
    'find_package(interopbench REQUIRED COMPONENTS gl_external d3d11)' >CMakeLists.txt
  if cmake -B build "-DCMAKE_PREFIX_PATH=$prefix" >log 2>&1; then fail "d3d11 was found on Linux"; fi
  grep 'built without .d3d11' log || fail "the message does not name the part: $(cat log)"
}

require_cuda() {
  [[ $HAS_CUDA == ON ]] || { echo "skipped: it needs the CUDA toolkit, which this build lacks" && exit 77; }
}

# For a project that enables CUDA itself, with the flags that the manual gives for glibc 2.41 and later.
configure_own_cuda() {
  CUDAFLAGS="\"-I$prefix/$LIB_DIR/cmake/interopbench\" -Xcompiler=-include,glibc_math.h" \
    cmake "-DCMAKE_PREFIX_PATH=$prefix" "$@"
}

users_kernels() {
  require_cuda
  enter_new_folder kernels
  configure_own_cuda -S "$SOURCE_DIR/tests/package/kernels" -B . \
    -DCMAKE_BUILD_TYPE=Release "-DCMAKE_CUDA_COMPILER=${CUDAToolkit_ROOT:?}/bin/nvcc"
  cmake --build .
  ./app
}

build_examples() {
  enter_new_folder examples
  cmake -S "$prefix/share/doc/interopbench/examples" -B . "-DCMAKE_PREFIX_PATH=$prefix" \
    "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Wno-missing-field-initializers -Werror"
  cmake --build .
}

example() {
  [[ ! -f $SOURCE_DIR/examples/$1.cu ]] || require_cuda
  "$WORK_DIR/examples/$1"
}

# Unpacks that release into a new folder.
enter_release() {
  git -C "$SOURCE_DIR" cat-file -e "$2^{commit}" || { echo "skipped: it needs the commit $2" && exit 77; }
  enter_new_folder "$1-$2"
  git -C "$SOURCE_DIR" archive "$2" docs examples results | tar -x
}

released_programs() {
  enter_release programs "$1"
  configure_own_cuda -S examples -B build
  cmake --build build
  build/staged_on_cpu
  for source in examples/{gl,vulkan}_*; do
    local program
    program=build/$(basename "${source%.*}")
    [[ ! -x $program ]] || "$program" || [[ $? == 77 ]] || fail "$program"
  done
}

released_files() {
  enter_release files "$1"
  export PYTHONDONTWRITEBYTECODE=1
  for result in results/h*.json; do
    if jq -e .traceEvents "$result" >/dev/null; then continue; fi
    if ! jq -e .cases "$result" >/dev/null; then
      "$prefix/bin/interopbench-report" "$result" >summary
      for code in $(jq -r '.findings[].code' "$result"); do
        grep -qF "$code" summary || fail "$result lost its finding $code"
      done
      continue
    fi
    diff <(jq -r '.cases[].id' "$result" | sort) <("$prefix/bin/interopbench" list --plan "$result" | sort)
    "$prefix/bin/interopbench-report" "$result" --csv "$result.csv" --html "$result.html"
    [[ $(($(wc -l <"$result.csv") - 1)) == $(jq '.cases | length' "$result") ]] || fail "$result lost cases"
    "$prefix/bin/interopbench-report" compare "$result" "$result"
  done
  awk '/^```/ { inside = /jsonc/; next } inside' docs/file-formats.md >plan.json
  "$prefix/bin/interopbench" list --plan plan.json >ids
  for id in copy/memcpy/gl/register/texture2d/rgba8/3840x2160 display/upload/gl/staged/texture2d/rgba8/1920x1080/window \
    produce/surface/vulkan/timeline/texture2d/rgba8/1920x1080/in-flight=3; do
    grep -qxF "$id" ids || fail "the release's plan lacks $id"
  done
}

fetch_content() {
  enter_new_folder fetch
  # A repository of the working tree, since the checkout's own lacks what is not committed yet.
  git init --quiet --initial-branch=main origin
  cp -r "$SOURCE_DIR"/{CMakeLists.txt,LICENSE,backends,cmake,core,examples} origin
  git -C origin add .
  git -C origin -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false \
    commit --quiet --message sources
  CMAKE_BUILD_TYPE='' cmake -S "$SOURCE_DIR/tests/package/fetch" -B build "-DURL=file://$PWD/origin" \
    "-DINTEROPBENCH_CUDA=$HAS_CUDA" -DINTEROPBENCH_CUDA_ARCHITECTURES=75
  cmake --build build --target staged_on_cpu
  build/staged_on_cpu
  [[ $HAS_CUDA != ON ]] || grep -q '\.entry invert' build/invert.ptx || fail "the user's kernel was not built"
}

"$@"
