# WebAssembly with Clang and wasi-libc, run by Node.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER clang)
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
# With the stack below the data, a call that outgrows its 64 KiB traps.
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,--stack-first,--strip-debug)
# Node 20 crashes on a fast call into WASI once the memory has grown.
set(CMAKE_CROSSCOMPILING_EMULATOR node --no-warnings --no-turbo-fast-api-calls
    --experimental-wasi-unstable-preview1 ${CMAKE_CURRENT_LIST_DIR}/run-wasi.mjs)
