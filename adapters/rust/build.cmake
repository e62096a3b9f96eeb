# Builds the Rust library into OUT, and writes headers there that say which OXC and ammonia are in it.
# Run with `cmake -DCARGO=... -DOUT=... -DCHECKOUT=... -P`, on every build: cargo knows what is stale.
cmake_minimum_required(VERSION 3.22)

set(crate "${CMAKE_CURRENT_LIST_DIR}")
set(locked --locked)
set(commit "")

if(EXISTS "${CHECKOUT}/Cargo.toml")
  # A copy of the crate depends on the checkout, whatever its version, and our lock file stays put.
  file(COPY "${crate}/src" DESTINATION "${OUT}/crate")
  if(NOT EXISTS "${OUT}/crate/Cargo.lock")
    file(COPY "${crate}/Cargo.lock" DESTINATION "${OUT}/crate")
  endif()
  set(package "${CHECKOUT}")
  file(GLOB members "${CHECKOUT}/*/Cargo.toml" "${CHECKOUT}/crates/*/Cargo.toml")
  foreach(member IN LISTS members)
    file(STRINGS "${member}" named REGEX "^name *= *\"oxc-css-parser\"")
    if(named)
      cmake_path(GET member PARENT_PATH package)
    endif()
  endforeach()
  file(READ "${crate}/Cargo.toml" manifest)
  string(REGEX REPLACE "oxc-css-parser = [^\n]*" "oxc-css-parser = { path = '${package}' }" manifest
                       "${manifest}")
  set(crate "${OUT}/crate")
  file(CONFIGURE OUTPUT "${crate}/Cargo.toml" CONTENT "${manifest}" @ONLY)
  set(locked "")
  execute_process(COMMAND git -C "${CHECKOUT}" describe --always --dirty --exclude=*
                  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()

# Node has an ada of its own, whose calls must not reach ours.
set(ENV{CXXFLAGS} "$ENV{CXXFLAGS} -fvisibility=hidden")

# OXC declares the newest Rust, and builds with releases some months older.
execute_process(
  COMMAND "${CARGO}" build --quiet --release ${locked} --ignore-rust-version --manifest-path
          "${crate}/Cargo.toml" --target-dir "${OUT}" COMMAND_ERROR_IS_FATAL ANY)

file(READ "${crate}/Cargo.lock" lock)
string(REGEX MATCH "name = \"oxc-css-parser\"[\r\n]+version = \"([^\"]+)\"" _ "${lock}")
file(CONFIGURE OUTPUT "${OUT}/oxc_release.h"
     CONTENT "#define OXC_VERSION \"${CMAKE_MATCH_1}\"\n#define OXC_COMMIT \"${commit}\"\n")
string(REGEX MATCH "name = \"ammonia\"[\r\n]+version = \"([^\"]+)\"" _ "${lock}")
file(CONFIGURE OUTPUT "${OUT}/ammonia_release.h" CONTENT "#define AMMONIA_VERSION \"${CMAKE_MATCH_1}\"\n")
