// SPDX-License-Identifier: MIT
/* The depot, held to counts that the tests keep for themselves. */
#include <pthread.h>
#include <signal.h>
#include <sys/time.h>
#include <unspool/depot.h>

#include "support/random.h"
#include "support/test.h"

#define TRACES	  500
#define MAX_DEPTH 12
#define THREADS	  4
#define ROUNDS	  40

static unspool_addr memory[16384];
static const struct unspool_depot depot = { memory, sizeof(memory), false };
static uint32_t handles[TRACES], counts[TRACES], mismatches;
static uint64_t seed;

static int set_up(void **state)
{
	(void)state;
	memset(memory, 0, sizeof(memory));
	memset(handles, 0, sizeof(handles));
	memset(counts, 0, sizeof(counts));
	return 0;
}

/* Some are the start of others, and some differ only in bits that the hash does not see. */
static size_t make_trace(unsigned number, unspool_addr *pcs)
{
	size_t depth = 1 + number % MAX_DEPTH;

	for (size_t n = 0; n < depth; n++)
		pcs[n] = 0x1000 + 16 * n + ((unspool_addr)(number / MAX_DEPTH) << 32);
	return depth;
}

static void save(unsigned number)
{
	unspool_addr pcs[MAX_DEPTH];
	uint32_t handle = unspool_depot_save(&depot, pcs, make_trace(number, pcs));
	uint32_t before = __atomic_exchange_n(&handles[number], handle, __ATOMIC_RELAXED);

	__atomic_fetch_add(&counts[number], 1, __ATOMIC_RELAXED);
	__atomic_fetch_add(&mismatches, !handle || (before && before != handle), __ATOMIC_RELAXED);
}

static void assert_all_are_there(void)
{
	assert_int_equal(mismatches, 0);
	for (unsigned number = 0; number < TRACES; number++) {
		struct unspool_saved saved = unspool_depot_get(&depot, handles[number]);
		unspool_addr pcs[MAX_DEPTH];

		assert_int_equal(saved.count, counts[number]);
		assert_int_equal(saved.depth, make_trace(number, pcs));
		assert_memory_equal(saved.pcs, pcs, saved.depth * sizeof(*pcs));
	}
}

TEST(equal_traces_share_a_handle_and_are_counted)
{
	for (unsigned n = 0; n < 20 * TRACES; n++)
		save(n < TRACES ? n : random_below(&seed, TRACES));
	assert_all_are_there();
}

TEST(no_other_number_is_a_handle)
{
	unsigned found = 0;

	for (unsigned n = 0; n < TRACES; n++)
		save(n);
	for (uint32_t handle = 0; handle < 2 * ARRAY_SIZE(memory); handle++)
		found += !!unspool_depot_get(&depot, handle).pcs;
	assert_int_equal(found, TRACES);
	assert_null(unspool_depot_get(&depot, UINT32_MAX).pcs);
}

TEST(a_full_depot_of_any_size_says_so_and_still_counts_what_it_has)
{
	for (size_t size = 0; size < 600; size++) {
		const struct unspool_depot small = { calloc(1, size + !size), size, false };
		const unspool_addr first = 1;
		uint32_t handle = unspool_depot_save(&small, &first, 1);
		unspool_addr pc = 2;

		while (unspool_depot_save(&small, &pc, 1) != UNSPOOL_DEPOT_FULL)
			assert_true(++pc < size);
		assert_true(handle || size < 64);
		assert_int_equal(unspool_depot_save(&small, &first, 1), handle);
		assert_int_equal(unspool_depot_get(&small, handle).count, handle ? 2 : 0);
		free(small.memory);
	}
}

static pthread_barrier_t start;

static void interrupt(int signal)
{
	static unsigned next;

	(void)signal;
	save(__atomic_fetch_add(&next, 1, __ATOMIC_RELAXED) % TRACES);
}

static void *save_all(void *unused)
{
	pthread_barrier_wait(&start);
	for (unsigned n = 0; n < 2 * TRACES; n++)
		save(n % TRACES);
	return unused;
}

static void interrupt_every(suseconds_t microseconds)
{
	const struct itimerval timer = { { 0, microseconds }, { 0, microseconds } };

	signal(SIGALRM, microseconds ? interrupt : SIG_IGN);
	setitimer(ITIMER_REAL, &timer, NULL);
}

/* The signals come to the main thread, in the middle of its own saves. */
TEST(threads_and_interrupts_lose_nothing)
{
	pthread_barrier_init(&start, NULL, THREADS + 1);
	for (unsigned round = 0; round < ROUNDS; round++) {
		pthread_t threads[THREADS];

		set_up(NULL);
		for (unsigned n = 0; n < THREADS; n++)
			assert_int_equal(pthread_create(&threads[n], NULL, save_all, NULL), 0);
		interrupt_every(100);
		save_all(NULL);
		for (unsigned n = 0; n < THREADS; n++)
			pthread_join(threads[n], NULL);
		interrupt_every(0);
		assert_all_are_there();
	}
}

static void discard(void *context, const char *text, size_t size)
{
	(void)context, (void)text, (void)size;
}

/* The sanitizer is the judge. */
TEST(a_trampled_depot_stays_within_its_memory)
{
	const struct unspool_depot small = { malloc(512), 512, false };
	const struct unspool_writer writer = { discard, NULL };
	const struct unspool_space space = { 0 };

	for (unsigned round = 0; round < 500; round++) {
		unspool_addr pcs[MAX_DEPTH];

		for (size_t n = 0; n < small.size / sizeof(uint32_t); n++)
			((uint32_t *)small.memory)[n] =
				(uint32_t)random_next(&seed) >> (n % 7 ? 26 : round % 32);
		unspool_depot_save(&small, pcs, make_trace(round, pcs));
		unspool_depot_print(&writer, &small, round % 80, &space);
		unspool_depot_export(&writer, &small, &space);
	}
	free(small.memory);
}

int main(int argc, char **argv)
{
	return run_all_tests(argc, argv, set_up);
}
