// SPDX-License-Identifier: MIT
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "packed.h"
#include "support/command.h"
#include "support/test.h"

static struct unspool_bytes pack_file(const char *pack, const char *path)
{
	char name[] = "build/tests/table-XXXXXX";
	const char *start;
	off_t size;
	int file;

	close(mkstemp(name));
	command_output("%s %s -o %s", pack, path, name);
	file = open(name, O_RDONLY);
	if (file < 0)
		abort();
	size = lseek(file, 0, SEEK_END);
	start = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
	assert_ptr_not_equal(start, MAP_FAILED);
	close(file);
	unlink(name);
	return (struct unspool_bytes){ start, start + size, 0 };
}

const struct unspool_space *packed_space(const struct unspool_space *space, const char *pack)
{
	struct unspool_module *modules = calloc(space->module_count, sizeof(*modules));
	static struct unspool_space copy;

	copy = *space;
	copy.modules = modules;
	for (size_t i = 0; i < space->module_count; i++) {
		Dl_info object;

		modules[i] = space->modules[i];
		assert_true(dladdr((void *)modules[i].text.start, &object));
		if (access(object.dli_fname, R_OK))
			continue; /* the vDSO */
		modules[i].packed = pack_file(pack, object.dli_fname);
		modules[i].eh_frame = modules[i].eh_frame_hdr = (struct unspool_bytes){ 0 };
	}
	return &copy;
}
