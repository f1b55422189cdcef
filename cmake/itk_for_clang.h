// Debian's ITK knows only the compiler that built it. For Clang, this reads its detection as GCC would.
#if __has_include(<itk_compiler_detection.h>)
#pragma clang system_header
#pragma push_macro("__clang__")
#pragma push_macro("__GNUC__")
#undef __clang__
#undef __GNUC__
#define __GNUC__ 12
#include <itk_compiler_detection.h>
#pragma pop_macro("__GNUC__")
#pragma pop_macro("__clang__")
#endif
