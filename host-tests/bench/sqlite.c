// SPDX-License-Identifier: MIT
/* A real program: SQLite, traced at each allocation as a heap profiler would. */
#include <err.h>
#include <glib.h>
#include <sqlite3.h>

#include "bench.h"

static sqlite3_mem_methods plain;

static void *traced_malloc(int size)
{
	take_trace();
	return plain.xMalloc(size);
}

static void hook_allocations(void)
{
	sqlite3_mem_methods traced;

	sqlite3_config(SQLITE_CONFIG_GETMALLOC, &plain);
	traced = plain;
	traced.xMalloc = traced_malloc;
	sqlite3_config(SQLITE_CONFIG_MALLOC, &traced);
	sqlite3_config(SQLITE_CONFIG_LOOKASIDE, 0, 0);
}

static void execute(sqlite3 *db, const char *sql)
{
	if (sqlite3_exec(db, sql, NULL, NULL, NULL) != SQLITE_OK)
		errx(1, "%s", sqlite3_errmsg(db));
}

void run_sqlite(unsigned depth, unsigned round)
{
	sqlite3 *db;

	(void)depth;
	probe.repeats = 1;
	if (!plain.xMalloc)
		hook_allocations();
	sqlite3_open(":memory:", &db);
	execute(db, "CREATE TABLE part(id INTEGER PRIMARY KEY, name TEXT, kind INTEGER);"
		    "CREATE TABLE stock(part INTEGER REFERENCES part, place TEXT, count INTEGER);"
		    "CREATE INDEX stock_part ON stock(part);"
		    "CREATE VIEW totals AS SELECT part, sum(count) AS n FROM stock GROUP BY part;"
		    "CREATE TRIGGER stocked AFTER INSERT ON part BEGIN"
		    "  INSERT INTO stock VALUES (new.id, upper(new.name), new.kind); END");
	for (unsigned n = 0; n <= 20 / haste; n++) {
		g_autofree char *sql = g_strdup_printf(
			"INSERT INTO part(name, kind) VALUES ('bolt' || %u, %u %% 7);"
			"SELECT name, n FROM part JOIN totals ON id = part"
			"  WHERE kind IN (SELECT count FROM stock WHERE place LIKE 'B%%') ORDER BY n;"
			"WITH RECURSIVE up(k) AS (VALUES (1) UNION ALL SELECT k + 1 FROM up LIMIT 5)"
			"  SELECT group_concat(k), max(k) OVER () FROM up;"
			"UPDATE stock SET count = count + 1 WHERE part = %u",
			n, n + round, n / 2);

		execute(db, sql);
	}
	sqlite3_close(db);
	sqlite3_shutdown();
}
