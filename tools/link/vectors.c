// SPDX-License-Identifier: MIT
/* unhandled_interrupts(), from the one architecture whose library has a fault entry to give them.
 */
#include "../../arch/cortex-m/link-vectors.c" // NOLINT(bugprone-suspicious-include)
