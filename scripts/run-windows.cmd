@echo off
rem Builds with MSVC, runs the tests, and measures into windows.json. Arguments go to `interopbench run`.
rem Start it in an "x64 Native Tools Command Prompt". docs\windows.md lists what it needs.
setlocal
cd /d "%~dp0.."
if not defined VCPKG_ROOT (
  echo VCPKG_ROOT is not set: install Visual Studio's vcpkg component, or set it to a checkout of vcpkg. 1>&2
  exit /b 2
)
cmake --preset msvc || exit /b 1
cmake --build --preset msvc || exit /b 1

rem A failed test does not stop the measurement, which checks its own pixels.
set status=0
ctest --preset msvc --output-log windows-tests.log || set status=1
build\bin\interopbench run --out windows.json %* || set status=1
exit /b %status%
