# The libFuzzer targets, which `npm run libfuzzer` builds with Clang and runs.
cmake_minimum_required(VERSION 3.22)
project(css-fuzzer-libfuzzer LANGUAGES CXX)
cmake_path(SET root NORMALIZE "${PROJECT_SOURCE_DIR}/../..")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
find_package(nlohmann_json 3.11 REQUIRED)

set(sanitizers address,undefined,float-cast-overflow)
add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link,${sanitizers} -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,${sanitizers})
# ASan cannot see a read past the end of a view into a larger text.
add_compile_definitions(_GLIBCXX_ASSERTIONS)

# Only the parsers and what they call.
set(patterns
  archive/markdown_document archive/readme archive/result_cell archive/sidecar
  base/files base/json base/text css/* generate/dictionary generate/seeds grammar/*
  meaning/normal* meaning/tree_difference* reduce/*passes referee/* report/gate report/markdown
  sanitize/hazards sanitize/markup_pieces sanitize/policy sanitize/seed_*)
list(TRANSFORM patterns REPLACE ".+" "${root}engine/\\0.cc")
file(GLOB sources CONFIGURE_DEPENDS ${patterns})
add_library(parsers STATIC ${sources})
target_include_directories(parsers PUBLIC ${root})
target_link_libraries(parsers PUBLIC nlohmann_json::nlohmann_json
                      ${root}build/cmake/rust/release/libcss_fuzzer_rust.a)

file(GLOB targets CONFIGURE_DEPENDS *.cc)
foreach(source IN LISTS targets)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_compile_definitions(${name} PRIVATE SOURCE_DIR="${root}")
  target_link_libraries(${name} PRIVATE parsers)
endforeach()
