# SPDX-License-Identifier: MIT
# The Zephyr module. docs/zephyr.md is the manual.
if(NOT CONFIG_UNSPOOL)
	return()
endif()

set(UNSPOOL_ARCH cortex-m CACHE STRING "")
include("${CMAKE_CURRENT_LIST_DIR}/../cmake/unspool.cmake")

zephyr_library_named(unspool_zephyr)
zephyr_library_sources(entry.S fatal.c threads.c)
zephyr_library_sources_ifdef(CONFIG_UNSPOOL_SHELL shell.c)
zephyr_include_directories("${UNSPOOL_SOURCE_DIR}/core/include" "${UNSPOOL_SOURCE_DIR}/port/include"
	"${UNSPOOL_SOURCE_DIR}/arch/cortex-m/include")
zephyr_linker_sources(ROM_START SORT_KEY z_unspool thread-entry.ld)
zephyr_link_libraries(-Wl,--wrap=z_arm_fault,--wrap=z_do_kernel_oops,--wrap=z_fatal_error)

# Where CONFIG_UNSPOOL is defined, each other option is off unless it is defined too. The link leaves
# out those that the image does not use.
foreach(option PACKED EXPRESSIONS ENTRIES STUBS HOOKS FILTERS SCAN FRAME_POINTERS CODE_CHECKS)
	target_compile_definitions(unspool_zephyr PRIVATE CONFIG_UNSPOOL_${option}=1)
endforeach()

# Zephyr makes its images only after its modules. So the library takes this target's flags, and
# each image is later given the link command that was made for it.
unspool_embed(unspool_zephyr)

function(_unspool_embed_in_zephyr)
	get_property(launcher TARGET unspool_zephyr PROPERTY C_LINKER_LAUNCHER)
	get_property(inputs TARGET unspool_zephyr PROPERTY LINK_DEPENDS)
	foreach(image zephyr_pre0 zephyr_pre1 zephyr_final)
		if(TARGET ${image})
			set_target_properties(${image} PROPERTIES UNSPOOL_EMBEDDED TRUE
				C_LINKER_LAUNCHER "${launcher}" CXX_LINKER_LAUNCHER "${launcher}")
			set_property(TARGET ${image} APPEND PROPERTY LINK_DEPENDS ${inputs})
		endif()
	endforeach()
endfunction()
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _unspool_embed_in_zephyr)

set_property(GLOBAL APPEND PROPERTY extra_post_build_commands COMMAND "${CMAKE_COMMAND}"
	"-DNM=${CMAKE_NM}" "-DFINAL=${ZEPHYR_BINARY_DIR}/${CONFIG_KERNEL_BIN_NAME}.elf"
	"-DEARLIER=$<TARGET_FILE:$<IF:$<TARGET_EXISTS:zephyr_pre1>,zephyr_pre1,zephyr_pre0>>"
	-P "${CMAKE_CURRENT_LIST_DIR}/check-layout.cmake")
