cmake_minimum_required(VERSION 3.22)
file(READ package.json manifest)
string(JSON version GET "${manifest}" version)
project(css-fuzzer VERSION ${version} LANGUAGES CXX)

set(OXC_CSS_PARSER_DIR "" CACHE PATH "An oxc-css-parser checkout to link (default: ../oxc-css-parser)")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# GCC 12 sees overlaps in std::string that are not there (GCC bug 105329).
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)

find_package(nlohmann_json 3.11 REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_program(CARGO cargo REQUIRED)
find_program(NODE node REQUIRED)

# The Rust library.
if(NOT OXC_CSS_PARSER_DIR)
  cmake_path(SET OXC_CSS_PARSER_DIR NORMALIZE "${PROJECT_SOURCE_DIR}/../oxc-css-parser")
elseif(NOT EXISTS "${OXC_CSS_PARSER_DIR}/Cargo.toml")
  message(FATAL_ERROR "OXC_CSS_PARSER_DIR names no checkout: ${OXC_CSS_PARSER_DIR} has no Cargo.toml")
endif()
set(rust_dir "${PROJECT_BINARY_DIR}/rust")
add_custom_target(rust
  COMMAND ${CMAKE_COMMAND} -DCARGO=${CARGO} -DOUT=${rust_dir} -DCHECKOUT=${OXC_CSS_PARSER_DIR}
          -P ${PROJECT_SOURCE_DIR}/adapters/rust/build.cmake
  BYPRODUCTS ${rust_dir}/release/libcss_fuzzer_rust.a ${rust_dir}/oxc_release.h
  VERBATIM)

# The engine.
file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS engine/*.cc)
add_library(engine STATIC ${engine_sources})
add_dependencies(engine rust)
target_include_directories(engine PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(engine SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(engine PUBLIC nlohmann_json::nlohmann_json ${rust_dir}/release/libcss_fuzzer_rust.a)
