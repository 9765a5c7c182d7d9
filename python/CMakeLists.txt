# The wheel's contents. Only scikit-build-core comes here, from pyproject.toml.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind 2.10 CONFIG REQUIRED)

# Our warnings are for our files, and nanobind compiles its own in this folder.
get_directory_property(our_options COMPILE_OPTIONS)
set_directory_properties(PROPERTIES COMPILE_OPTIONS "")
nanobind_add_module(_native STABLE_ABI NB_SUPPRESS_WARNINGS native/arrays.cpp native/module.cpp native/sharing.cpp)
target_compile_options(_native PRIVATE ${our_options})
target_link_libraries(_native PRIVATE interopbench::gl)
# PyTorch brings a CUDA runtime of its own, which ours must not meet.
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)

install(TARGETS _native DESTINATION interopbench COMPONENT wheel)
install(FILES ../LICENSE DESTINATION "${SKBUILD_METADATA_DIR}/licenses" COMPONENT wheel)
foreach(program interopbench interopbench-gl interopbench-vulkan interopbench-watch)
  install(TARGETS ${program} DESTINATION interopbench/bin COMPONENT wheel)
endforeach()
if(TARGET interopbench_tracer)
  install(TARGETS interopbench_tracer DESTINATION interopbench/lib/interopbench COMPONENT wheel)
  install(FILES ../watch/tracer/vulkan/layer.json DESTINATION interopbench/lib/interopbench COMPONENT wheel)
endif()
install(DIRECTORY ../report/interopbench_report DESTINATION . COMPONENT wheel
  PATTERN __pycache__ EXCLUDE PATTERN launch.sh EXCLUDE)
install(FILES ../results/result.schema.json ../results/watch.schema.json DESTINATION interopbench_report COMPONENT wheel)
