#pragma once

// ComPtr from DirectX-Headers, on the IUnknown of DXVK's headers, which lack these few names.

#include <unknwn.h>

// NOLINTBEGIN(bugprone-reserved-identifier): they are Microsoft's.
#define _In_
#define _In_opt_
#define _Inout_
#define _Out_
#define _Outptr_
#define _Outptr_result_maybenull_
#define _Outptr_result_nullonfailure_
#define _Success_(condition)
#define _Analysis_assume_(condition)
// NOLINTEND(bugprone-reserved-identifier)
#define InlineIsEqualGUID(a, b) ((a) == (b))
struct IInspectable;

#include <wsl/wrladapter.h>
