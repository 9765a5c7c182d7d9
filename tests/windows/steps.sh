#!/usr/bin/env bash
# Runs one test of the Windows programs under Wine. CMakeLists.txt names the function and sets the upper-case
# variables.
set -euo pipefail
brief=(--size 67x35 --rounds 1 --min-time 0.001 --max-time 0.01 --out run.json)

fail() {
  echo "failed: $*" >&2
  exit 1
}

skip_without_cuda() {
  [[ $HAS_CUDA != ON ]] || return 0
  echo "skipped: it needs the CUDA toolkit's headers, which this build lacks"
  exit 77
}

# Wine's desktop process may inherit a program's output, and would hold a pipe open until the last test ends.
logged_wine() {
  local status=0
  wine "$@" >log 2>&1 || status=$?
  cat log
  return "$status"
}

interopbench() { logged_wine "$BUILD_DIR/bin/interopbench.exe" "$@"; }

# require JQ_FILTER: it must be true of run.json.
require() { jq --exit-status "$1" run.json >/dev/null || fail "this is not true of $PWD/run.json: $1"; }

# require_right ROUTE COMPUTE: a timed run of it checks every pixel, and says what stood for CUDA.
require_right() {
  interopbench run --route "$1" --workload produce,consume,postprocess --method surface,memcpy "${brief[@]}"
  require ".complete and .environment.compute == \"$2\""
  require '.cases | length == 6 and all(.status == "ok" and .verified_frames >= 3 and .metrics.frame_us.p50 > 0)'
  require '.environment.backends.d3d11 | tostring | contains("Wine")'
}

staged_run() { require_right d3d11/staged cpu; }

stand_in_run() {
  skip_without_cuda
  CUDA_PATH=$STAND_IN require_right d3d11/register stand-in
  if grep 'stand-in violation' log; then fail "the program broke a rule of CUDA's"; fi
}

missing_runtime() {
  local status=0
  interopbench run --route d3d11/register --method surface "${brief[@]}" || status=$?
  [[ $status == 3 ]] || fail "the exit status is $status, not 3"
  local cause='has no CUDA'
  [[ $HAS_CUDA != ON ]] || cause='cudart64_.*is missing'
  require ".cases | length == 1 and all(.status == \"unavailable\" and (.reason | test(\"$cause\")))"
}

# Whether Wine finds an OpenGL or Vulkan device depends on the host. Each must work, or say why not.
other_backends() {
  local status=0
  interopbench run --route gl/staged,vulkan/staged --method surface "${brief[@]}" || status=$?
  [[ $status == [03] ]] || fail "the exit status is $status"
  require '.cases | length == 2 and all(.status == "ok" or (.status == "unavailable" and .reason != ""))'
}

example() {
  cmake --install "$BUILD_DIR" --prefix prefix >/dev/null
  cmake -S prefix/share/doc/interopbench/examples/d3d11 -B build --toolchain "$SOURCE_DIR/cmake/mingw-w64.cmake" \
    "-DCMAKE_FIND_ROOT_PATH=$PWD/prefix" "-DCMAKE_PREFIX_PATH=$PWD/prefix" -DINTEROPBENCH_CUDA_ARCHITECTURES=75 \
    "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror"
  cmake --build build
  skip_without_cuda
  CUDA_PATH=$STAND_IN logged_wine build/d3d11_register.exe
  grep -q 'all 66600 pixels are inverted' log || fail "the example did not finish"
}

# As its user would: unpacked into a folder with a space and an accent, and started with one file.
zip() {
  cmake --build "$BUILD_DIR" --target windows_zip >/dev/null
  local folder='Mes données/interopbench' status=0
  unzip -q "$BUILD_DIR/interopbench-windows.zip" -d 'Mes données'
  # The suites run whole in other tests.
  export GTEST_FILTER='*.AnEmptyKernel*/d3d11_*' LC_ALL=C.UTF-8
  mv "$folder/bin/interopbench_conformance_gl.exe" .
  logged_wine "$folder/measure-this-pc.exe" --route d3d11/staged --method surface "${brief[@]::8}" || status=$?
  [[ $status == 1 ]] || fail "with no CUDA the exit status is $status, not 1"
  [[ $HAS_CUDA != ON ]] || tr -s ' \r\n' ' ' <log | grep -q 'cudart64_.*dll, is missing.*nvidia.com' ||
    fail "it does not say which DLL is missing, and where to get it"
  unzip -q "$folder"/interopbench-results-*.zip -d without
  grep -qx 'doctor: exit status 3' without/summary.txt || fail "doctor's failure is not in the summary"
  grep -q '^conformance-gl: .* cannot start' without/summary.txt || fail "the missing program is not in the summary"
  grep -qx 'run: exit status 0' without/summary.txt || fail "the measurement did not follow the failures"
  mv interopbench_conformance_gl.exe "$folder/bin"

  skip_without_cuda
  rm "$folder"/interopbench-results-*.zip
  cp "$STAND_IN"/bin/cudart64_*.dll "$folder/bin"
  logged_wine "$folder/measure-this-pc.exe" --route d3d11/register --method surface "${brief[@]::8}"
  unzip -q "$folder"/interopbench-results-*.zip
  grep -q 'PASSED  . 2 tests' conformance-d3d11.txt || fail "the conformance tests did not run"
  mv result.json run.json
  require '.complete and (.cases | length == 1 and all(.status == "ok"))'
}

rm -rf "${WORK_DIR:?}/$1"
mkdir -p "$WORK_DIR/$1"
cd "$WORK_DIR/$1"
"$1"
