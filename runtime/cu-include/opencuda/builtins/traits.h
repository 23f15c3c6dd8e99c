// What the built-ins need of <type_traits>, in a form that C++03 has too.
#pragma once

namespace __opencuda {

template <bool, class> struct If {};
template <class T> struct If<true, T> {
  typedef T type;
};

/// Keeps a parameter from deciding a template's argument.
template <class T> struct Same {
  typedef T type;
};

} // namespace __opencuda
