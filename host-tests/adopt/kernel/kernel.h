/* SPDX-License-Identifier: MIT */
#include <stddef.h>

extern char stack_bottom[], stack_top[];

void console_write(const char *text, size_t size);
void mount_root(void);
int main(void);
