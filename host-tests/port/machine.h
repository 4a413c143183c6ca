/* SPDX-License-Identifier: MIT */
/*
 * A process as a machine: threads are its CPUs, signals its traps, and a shared buffer its console.
 * Each boot is a child process, so a test may panic, fault or spin for ever.
 */
#ifndef PORT_MACHINE_H
#define PORT_MACHINE_H

#include <unspool/panic.h>

#include "../../port/panic/state.h"
#include "support/test.h"

#define MAX_CPUS   4
#define STORE_SIZE 4096

/* The library's unspool_port, which a test may change before it boots the machine. */
extern struct unspool_port port __asm__("unspool_port");

/* Like the console, these outlive a boot. */
struct retained {
	_Alignas(32) char store[STORE_SIZE];
	unspool_addr returns[3]; /* of three_deep(), innermost first */
	unsigned feeds, faults;
	_Atomic size_t used;
	char console[1 << 20];
};

extern struct retained *retained;

/* Returns the console's text. It ends in "<halt>", "<spinning>" or "<returned>". */
const char *boot(void (*kernel)(void));

void console_write(const char *text, size_t size);
void fault(void);

/* Calls @innermost from three functions, which note their return addresses. */
void three_deep(void (*innermost)(void));
/* Those addresses are on consecutive frame lines of @text. */
void assert_three_deep(const char *text);

unsigned this_cpu(void);
void start_cpu(unsigned cpu, void (*run)(void));
void join_cpu(unsigned cpu);
/* The handler calls unspool_stopped(). */
void interrupt_cpu(unsigned cpu);

unsigned occurrences(const char *text, const char *part);
bool matches(const char *text, const char *pattern);

#endif
