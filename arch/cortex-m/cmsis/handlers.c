// SPDX-License-Identifier: MIT
/*
 * The fault handlers under their CMSIS names. Link this as an object: from an archive it would
 * lose, without a word, to the weak handlers of a vendor's start-up file.
 */
#include <unspool/trap.h>

UNSPOOL_FAULT_HANDLER(HardFault_Handler);

#if __ARM_ARCH_ISA_THUMB >= 2
UNSPOOL_FAULT_HANDLER(MemManage_Handler);
UNSPOOL_FAULT_HANDLER(BusFault_Handler);
UNSPOOL_FAULT_HANDLER(UsageFault_Handler);
#if __ARM_ARCH >= 8
UNSPOOL_FAULT_HANDLER(SecureFault_Handler);
#endif
#endif
