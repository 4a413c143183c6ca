// SPDX-License-Identifier: MIT
/* The whole of user space: loads the module, and restarts the machine. */
#include <fcntl.h>
#include <sys/reboot.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(void)
{
	syscall(SYS_finit_module, open("/tracer.ko", O_RDONLY), "", 0);
	return reboot(RB_AUTOBOOT);
}
