cmake_minimum_required(VERSION 3.22)
file(READ package.json manifest)
string(JSON version GET "${manifest}" version)
project(css-fuzzer VERSION ${version} LANGUAGES CXX)

set(OXC_CSS_PARSER_DIR "" CACHE PATH "An oxc-css-parser checkout to link (default: ../oxc-css-parser)")

option(ADDON_ONLY "Build only the addon, which needs no libnode" OFF)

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
find_package(CLI11 2.1 REQUIRED)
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
  COMMENT "Building the Rust library"
  BYPRODUCTS ${rust_dir}/release/libcss_fuzzer_rust.a ${rust_dir}/oxc_release.h ${rust_dir}/ammonia_release.h
  VERBATIM)

# Most of the time of compiling or linting a file goes to templates that its neighbours use too, so
# the files of a folder are compiled together, a few at a time. Their private names must differ.
function(compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    math(EXPR seen_${folder} "0${seen_${folder}} + 1")
    math(EXPR part "(${seen_${folder}} - 1) / 9")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder}${part})
  endforeach()
endfunction()

# The engine.
function(add_engine target)
  add_library(${target} STATIC ${ARGN})
  compile_by_folder(${target})
  add_dependencies(${target} rust)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  target_include_directories(${target} SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
  target_link_libraries(${target} PUBLIC nlohmann_json::nlohmann_json ${rust_dir}/release/libcss_fuzzer_rust.a)
  target_precompile_headers(${target} PRIVATE <algorithm> <filesystem> <functional> <nlohmann/json.hpp>)
endfunction()
file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS engine/*.cc)
add_engine(engine ${engine_sources})
# It brings names into scope that mean something else to its neighbours.
set_source_files_properties(engine/meaning/browser_judge.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# What the program reads at run time is always in build/, wherever CMake's own files are.
set(products "${PROJECT_SOURCE_DIR}/build")

function(find_npm_package variable name)
  execute_process(COMMAND ${NODE} -p "path.dirname(require.resolve('${name}'))"
                  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE folder
                  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(NOT folder)
    message(FATAL_ERROR "${name} is not installed: run `npm ci`")
  endif()
  set(${variable} ${folder} PARENT_SCOPE)
endfunction()
find_npm_package(webref_dir @webref/css)
find_npm_package(addon_api_dir node-addon-api)
find_npm_package(api_headers_dir node-api-headers)

add_custom_command(OUTPUT ${products}/grammar.json
  COMMAND ${NODE} ${PROJECT_SOURCE_DIR}/scripts/extract-grammar.js ${products}/grammar.json
  DEPENDS scripts/extract-grammar.js ${webref_dir}/css.json
  VERBATIM)
add_custom_target(grammar ALL DEPENDS ${products}/grammar.json)

# The adapters and the command line know Node only through Node-API.
file(GLOB_RECURSE adapter_sources CONFIGURE_DEPENDS adapters/*.cc)
add_library(adapters STATIC ${adapter_sources})
target_include_directories(adapters SYSTEM PUBLIC ${addon_api_dir} ${api_headers_dir}/include
                           PRIVATE ${rust_dir})
# In a worker thread that is being terminated, any call can fail and no error can be thrown. Unless
# told to swallow it, node-addon-api aborts the process.
target_compile_definitions(adapters PUBLIC NAPI_VERSION=8 NODE_ADDON_API_CPP_EXCEPTIONS NODE_ADDON_API_CPP_EXCEPTIONS_ALL
                           NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS)
target_link_libraries(adapters PUBLIC engine)
compile_by_folder(adapters)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cc)
list(FILTER cli_sources EXCLUDE REGEX "/main\\.cc$")
add_library(cli STATIC ${cli_sources})
compile_by_folder(cli)
target_link_libraries(cli PUBLIC engine)
target_include_directories(cli SYSTEM PRIVATE $<TARGET_PROPERTY:CLI11::CLI11,INTERFACE_INCLUDE_DIRECTORIES>)
target_precompile_headers(cli REUSE_FROM engine)
configure_file(cli/version.h.in generated/version.h)
target_include_directories(cli PRIVATE ${PROJECT_BINARY_DIR}/generated)

# The addon. It takes nothing from the build environment with it, and shares no symbol with Node's C++.
execute_process(COMMAND ${NODE} -p process.arch OUTPUT_VARIABLE arch OUTPUT_STRIP_TRAILING_WHITESPACE)
file(GLOB binding_sources CONFIGURE_DEPENDS bindings/*.cc)
add_library(addon MODULE ${binding_sources})
target_link_libraries(addon PRIVATE cli adapters)
target_link_options(addon PRIVATE -static-libstdc++ -static-libgcc $<$<CONFIG:Release>:-s>
                    LINKER:--exclude-libs,ALL LINKER:--gc-sections)
# Node unloads an addon with the last worker thread that uses it, which would strand the warm lanes.
target_link_options(addon PRIVATE LINKER:-z,nodelete)
set_target_properties(addon PROPERTIES PREFIX "" SUFFIX ".node" OUTPUT_NAME css-fuzzer-${arch}
                      LIBRARY_OUTPUT_DIRECTORY ${products} SKIP_BUILD_RPATH ON)
add_custom_command(OUTPUT ${PROJECT_SOURCE_DIR}/types/options.d.cts
  COMMAND ${NODE} ${PROJECT_SOURCE_DIR}/scripts/write-option-types.js ${PROJECT_SOURCE_DIR}/types/options.d.cts
  DEPENDS addon scripts/write-option-types.js
  VERBATIM)
add_custom_target(option-types ALL DEPENDS ${PROJECT_SOURCE_DIR}/types/options.d.cts)
if(ADDON_ONLY)
  return()
endif()

# The program, which embeds Node.
find_path(NODE_INCLUDE_DIR node.h PATH_SUFFIXES node REQUIRED)
find_library(NODE_LIBRARY NAMES libnode.so.137 node REQUIRED)
find_library(UV_LIBRARY uv REQUIRED)
add_library(embed STATIC embed/embed.cc)
target_include_directories(embed PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(embed SYSTEM PRIVATE ${NODE_INCLUDE_DIR})
target_link_libraries(embed PUBLIC ${NODE_LIBRARY} ${UV_LIBRARY})
# libnode may need a newer libstdc++ than the compiler has. The run path finds the one beside it.
target_link_options(embed INTERFACE LINKER:--allow-shlib-undefined)
add_executable(css-fuzzer cli/main.cc)
target_link_libraries(css-fuzzer PRIVATE cli adapters embed)
set_target_properties(css-fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${products})

# Only so that they are compiled and linted. tests/libfuzzer/CMakeLists.txt makes programs of them.
file(GLOB harness_sources CONFIGURE_DEPENDS tests/libfuzzer/*.cc)
add_library(harnesses OBJECT EXCLUDE_FROM_ALL ${harness_sources})
target_link_libraries(harnesses PRIVATE engine)
target_compile_definitions(harnesses PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(harnesses PRIVATE -O0)

find_package(GTest)
if(GTest_FOUND)
  # The engine once more, under ASan and UBSan, less the folders that only the Node tests reach.
  list(FILTER engine_sources EXCLUDE REGEX "/engine/(commands|merge)/[^/]+$")
  add_engine(engine-sanitized EXCLUDE_FROM_ALL ${engine_sources})
  # UBSan's checks of every pointer take a fifth of the build, and ASan stops most of what they would.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all
                 -fno-sanitize=null,alignment,vptr,pointer-overflow,object-size)
  target_compile_options(engine-sanitized PUBLIC ${sanitizers} PRIVATE -Og -g1)
  # Before GCC 14, ASan's memory can collide with a program that the kernel places at random.
  target_link_options(engine-sanitized PUBLIC ${sanitizers} -no-pie)
  # ASan cannot see a read past the end of a view into a larger text.
  target_compile_definitions(engine-sanitized PUBLIC _GLIBCXX_ASSERTIONS)

  file(GLOB test_sources CONFIGURE_DEPENDS tests/engine/*.cc)
  add_executable(engine-tests EXCLUDE_FROM_ALL ${test_sources})
  compile_by_folder(engine-tests)
  add_dependencies(engine-tests grammar)
  target_compile_definitions(engine-tests PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_compile_options(engine-tests PRIVATE -O0)
  target_precompile_headers(engine-tests PRIVATE <gtest/gtest.h> <nlohmann/json.hpp>)
  target_link_libraries(engine-tests PRIVATE engine-sanitized GTest::gtest)
  target_link_options(engine-tests PRIVATE LINKER:--allow-shlib-undefined)
endif()
