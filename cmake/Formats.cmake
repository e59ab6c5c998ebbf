# Tells the library's sources which texel formats to compile.
if(GRAZE_FORMATS STREQUAL "all")
  return()
endif()

# In the order of graze_format.
set(known_formats rgba8 rgba16 r8 rg8 bgra8 rgba16f rgba32f r32f)
set(format_mask 0)
foreach(name ${GRAZE_FORMATS})
  string(TOLOWER ${name} format)
  # The two share their code.
  string(REPLACE bgra8 rgba8 format ${format})
  list(FIND known_formats ${format} bit)
  if(bit LESS 0)
    list(JOIN known_formats ", " names)
    message(FATAL_ERROR "GRAZE_FORMATS has '${name}'. It takes all, or a list of ${names}, with semicolons between them.")
  endif()
  math(EXPR format_mask "${format_mask} | (1 << ${bit})")
endforeach()
if(format_mask EQUAL 0)
  message(FATAL_ERROR "GRAZE_FORMATS is empty. It takes all, or a list such as rgba8;r8.")
endif()
message(STATUS "graze's formats: ${GRAZE_FORMATS}")
add_compile_definitions(GRAZE_FORMAT_MASK=${format_mask})
