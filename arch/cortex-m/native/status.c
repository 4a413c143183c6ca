// SPDX-License-Identifier: MIT
#include "native.h"

UNSPOOL_API void unspool_read_cause(struct unspool_cause *cause)
{
	cause->code = READ_SPECIAL(ipsr);
	cause->detail = cause->address = cause->extra = 0;
#if HAS_FAULT_STATUS
	cause->detail = SCB_CFSR;
	cause->extra = SCB_HFSR;
	if (cause->detail & (CFSR_MMARVALID | CFSR_BFARVALID))
		cause->address = cause->detail & CFSR_MMARVALID ? SCB_MMFAR : SCB_BFAR;
#if IS_SECURE_BUILD
	else
		cause->address = SCB_CFSR_NS & CFSR_MMARVALID ? SCB_MMFAR_NS : SCB_SFAR;
	cause->detail |= SCB_CFSR_NS;
	cause->extra |= SCB_SFSR << UNSPOOL_SFSR_SHIFT;
#endif
#endif
}
