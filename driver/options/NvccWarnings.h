// The warnings that nvcc gives unasked, and Clang's groups that find no more than each does.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace opencuda {

struct NvccWarning {
  /// The number and the name in nvcc's front end; empty for a warning of its host compiler alone.
  llvm::StringRef number, name;
  /// Separated by spaces. One that starts with "no-" is a part of another that is left out.
  llvm::StringRef groups;
  /// Whether g++ gives it too, and so in sources that are not CUDA.
  bool isHostsToo = true;

  bool isCalled(llvm::StringRef word) const {
    return !word.empty() && (word == number || word == name);
  }
};

/// Our mends give some of nvcc's warnings themselves. A flag names one by this and its number, as
/// in -Wno-nvcc-20011, or all of them by this alone. Clang passes over such a flag.
inline constexpr llvm::StringRef groupOfMends = "nvcc-";

inline constexpr NvccWarning nvccWarnings[] = {
    {"39", "divide_by_zero", "division-by-zero"},
    {"61", "", "integer-overflow"},
    {"62", "negative_shift_count", "shift-count-negative"},
    {"63", "shift_count_too_large", "shift-count-overflow"},
    {"174", "expr_has_no_effect", "unused-comparison", false},
    {"177", "declared_but_not_referenced", "unused-variable no-unused-const-variable", false},
    {"192", "unrecognized_char_escape", "unknown-escape-sequence"},
    {"224", "too_few_printf_args", "format-insufficient-args", false},
    {"225", "too_many_printf_args", "format-extra-args", false},
    {"414", "delete_of_incomplete_class", "delete-incomplete"},
    {"940", "implicit_return_from_non_void_function", "return-type no-return-type-c-linkage"},
    {"1056", "returning_ptr_to_local_variable", "return-stack-address"},
    {"1215", "deprecated_entity", "deprecated-declarations"},
    {"1422", "multi_char_literal", "multichar"},
    {"1444", "deprecated_entity_with_custom_message", "deprecated-declarations"},
    {"1622", "null_argument_for_nonnull_parameter", "nonnull", false},
    {"2464", "deprecated_string_conv_gen", "writable-strings"},
    {"2809", "nodiscard_routine", "unused-result"},
    {"", "", "#warnings #pragma-messages attribute-warning extra-tokens macro-redefined"},
    // These are about C.
    {"", "",
     "implicit-function-declaration implicit-int int-conversion incompatible-pointer-types "
     "no-incompatible-pointer-types-discards-qualifiers"},
};

} // namespace opencuda
