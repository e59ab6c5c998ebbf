# clang-cl and Microsoft's ABI on Debian, with Wine's C runtime in place of Microsoft's.
set(CMAKE_SYSTEM_NAME Windows)
file(REAL_PATH /usr/bin/clang clang)
cmake_path(GET clang PARENT_PATH llvm)
set(CMAKE_C_COMPILER ${llvm}/clang-cl)
set(CMAKE_MT ${llvm}/llvm-mt)
set(CMAKE_C_FLAGS_INIT "/imsvc/usr/include/wine/wine/msvcrt /imsvc/usr/include/wine/wine/windows -D_UCRT /Zl /GS-")
set(CMAKE_TRY_COMPILE_CONFIGURATION Release)
set(wine /usr/lib/x86_64-linux-gnu/wine/x86_64-windows)
set(CMAKE_C_STANDARD_LIBRARIES "${wine}/libucrtbase.a ${wine}/libwinecrt0.a ${wine}/libkernel32.a ${wine}/libntdll.a"
    CACHE STRING "")
set(CMAKE_EXE_LINKER_FLAGS_INIT /manifest:no)
set(CMAKE_SHARED_LINKER_FLAGS_INIT "/manifest:no /noentry")
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
