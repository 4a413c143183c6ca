/* SPDX-License-Identifier: MIT */
/* Calls that are inlined two deep, from a header, and partly into code that is seldom run. */
extern volatile int reading;

__attribute__((cold)) void complain(int value);
int read_meter(int scale);

static inline __attribute__((always_inline)) void store(int value)
{
	if (value > 1000) {
		complain(value);
		reading = -reading;
	}
	reading = value;
}

static inline __attribute__((always_inline)) void store_twice(int value)
{
	store(value);
	store(value + reading);
}
