# shellcheck shell=bash
# What scripts/test-windows and scripts/package-windows share. Source packages.sh, build.sh and debian.sh first.

# It has a Wine whose HLSL compiler takes all our shaders, and a Mesa that DXVK accepts.
windows_suite=trixie
# shellcheck disable=SC2034 # Read by the scripts that source this.
mingw_packages=("${build_packages[@]:?}" debian-archive-keyring directx-headers-dev g++-mingw-w64-x86-64-posix
  googletest libz-mingw-w64-dev)

# configure_mingw FOLDER [CMAKE FLAG...] also fetches the sources of what no distribution has built for MinGW.
configure_mingw() {
  local folder=$1 sources=${build_dir:?}/mingw
  shift
  unpack_source "$windows_suite" "$sources/glfw-source" glfw3
  unpack_source "$windows_suite" "$sources/zlib-source" zlib
  configure "$folder" --toolchain "${root:?}/cmake/mingw-w64.cmake" -DINTEROPBENCH_TESTS=ON \
    "-DINTEROPBENCH_GLFW_SOURCE=$sources/glfw-source" "-DINTEROPBENCH_ZLIB_SOURCE=$sources/zlib-source" "$@"
}

# fetch_wine FOLDER leaves a `wine` and a `wineserver` in FOLDER/bin, which run with that suite's own libraries.
fetch_wine() {
  local folder=$1 libraries=$1/usr/lib/x86_64-linux-gnu program
  unpack_packages "$windows_suite" "$folder" wine64 dxvk-wine64 mesa-vulkan-drivers libvulkan1 libgl1 libglx-mesa0 \
    libgl1-mesa-dri libegl1
  # Debian's server looks for its tables one folder too deep, and then only in the system's own Wine.
  mkdir -p "$folder/usr/share/wine/wine"
  ln -sfn ../nls "$folder/usr/share/wine/wine/nls"
  [[ ! $folder/bin/wine -nt $folder/packages ]] || return 0

  # The package's own script would mark zlib as one of Wine's DLLs, by these words at byte 64.
  cp "$folder/usr/x86_64-w64-mingw32/lib/zlib1.dll" "$libraries/wine/x86_64-windows"
  printf '%-32s' 'Wine_builtin_DLL' | tr ' _' '\0 ' |
    dd of="$libraries/wine/x86_64-windows/zlib1.dll" bs=1 seek=64 conv=notrunc status=none
  # Wine starts this one by itself, and the package's is a script that names the system's.
  ln -sf wineserver64 "$folder/usr/lib/wine/wineserver"
  mkdir -p "$folder/bin"
  for program in wineserver wine; do
    patchelf --set-interpreter "$libraries/ld-linux-x86-64.so.2" "$folder/usr/lib/wine/${program}64"
    printf '#!/usr/bin/env bash\nLD_LIBRARY_PATH=%q VK_DRIVER_FILES=%q LIBGL_DRIVERS_PATH=%q exec %q "$@"\n' "$libraries" \
      "$folder/usr/share/vulkan/icd.d/lvp_icd.json" "$libraries/dri" "$folder/usr/lib/wine/${program}64" \
      >"$folder/bin/$program"
    chmod +x "$folder/bin/$program"
  done
}
