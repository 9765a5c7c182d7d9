// fmt's functions, compiled once. Distributions ship them only as a shared library, and not for MinGW, while
// our programs are to run where fmt is not installed.

#include <fmt/format-inl.h>

// The templates that fmt's headers declare and leave to its library.
FMT_BEGIN_NAMESPACE
#if FMT_VERSION >= 120000
template locale_ref::locale_ref(const std::locale&);
template std::locale locale_ref::get<std::locale>() const;
#endif
namespace detail {
#if FMT_VERSION < 120000
template locale_ref::locale_ref(const std::locale&);
template std::locale locale_ref::get<std::locale>() const;
#endif
template dragonbox::decimal_fp<float> dragonbox::to_decimal(float) noexcept;
template dragonbox::decimal_fp<double> dragonbox::to_decimal(double) noexcept;
template thousands_sep_result<char> thousands_sep_impl(locale_ref);
template char decimal_point_impl(locale_ref);
#if FMT_VERSION < 100000
template void vformat_to(buffer<char>&, string_view, format_args, locale_ref);
#elif FMT_VERSION < 110100
template void vformat_to(buffer<char>&, string_view, vformat_args<>::type, locale_ref);
#endif
}  // namespace detail
FMT_END_NAMESPACE
