// SPDX-License-Identifier: MIT
/* A thread draws the line, so the time goes on counting through one long step. */
#include "progress.h"

#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

#include <glib.h>

#define FIRST_DELAY (1 * G_TIME_SPAN_SECOND)
#define PERIOD	    (G_TIME_SPAN_SECOND / 5)

static GMutex lock;
static GCond stopped;
static GThread *painter;

static struct {
	const char *what;
	size_t done, total;
	gint64 start, next_time;
	int width; /* of what is on the screen */
	bool is_running, has_outer_count;
} state;

static void erase(void)
{
	if (state.width)
		fprintf(stderr, "\r%*s\r", state.width, "");
	state.width = 0;
}

static void draw(gint64 now)
{
	g_autoptr(GString) line = g_string_new(state.what ? state.what : "working");

	if (state.done || state.total)
		g_string_append_printf(line, ": %" G_GSIZE_FORMAT, (gsize)state.done);
	if (state.total)
		g_string_append_printf(line, " of %" G_GSIZE_FORMAT, (gsize)state.total);
	g_string_append_printf(line, " (%d s)", (int)((now - state.start) / G_TIME_SPAN_SECOND));
	state.width = MAX(state.width, (int)line->len);
	fprintf(stderr, "\r%-*s", state.width, line->str);
	fflush(stderr);
}

static void *paint(void *unused)
{
	g_mutex_lock(&lock);
	while (state.is_running) {
		gint64 now = g_get_monotonic_time();

		if (now >= state.next_time) {
			draw(now);
			state.next_time = now + PERIOD;
		}
		g_cond_wait_until(&stopped, &lock, state.next_time);
	}
	erase();
	g_mutex_unlock(&lock);
	return unused;
}

void progress_start(void)
{
	if (painter || !isatty(fileno(stderr)) || !g_strcmp0(g_getenv("TERM"), "dumb"))
		return;
	state.start = g_get_monotonic_time();
	state.next_time = state.start + FIRST_DELAY;
	state.is_running = true;
	painter = g_thread_new("progress", paint, NULL);
}

void progress_of_step(const char *what, size_t done, size_t total)
{
	if (!painter || state.has_outer_count)
		return;
	g_mutex_lock(&lock);
	state.what = what;
	state.done = done;
	state.total = total;
	g_mutex_unlock(&lock);
}

void progress(const char *what, size_t done, size_t total)
{
	state.has_outer_count = false;
	progress_of_step(what, done, total);
	state.has_outer_count = total > 1;
}

void progress_hide(void)
{
	if (!painter)
		return;
	g_mutex_lock(&lock);
	erase();
	state.next_time = MAX(state.next_time, g_get_monotonic_time() + PERIOD);
	g_mutex_unlock(&lock);
}

void progress_stop(void)
{
	if (!painter)
		return;
	g_mutex_lock(&lock);
	state.is_running = false;
	g_cond_signal(&stopped);
	g_mutex_unlock(&lock);
	g_thread_join(g_steal_pointer(&painter));
}
