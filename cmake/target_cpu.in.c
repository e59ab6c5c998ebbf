/* Never compiles: CMake reads the error. */
#if defined(__wasm__)
#error target_cpu=wasm
#elif __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#error target_cpu=big_endian
#elif defined(__x86_64__) && !defined(_M_ARM64EC)
#error target_cpu=x86_64
#elif defined(__aarch64__)
#error target_cpu=arm64
#elif defined(__i386__)
#error target_cpu=x86
#else
#error target_cpu=other
#endif
