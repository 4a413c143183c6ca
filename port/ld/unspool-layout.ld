/*
 * The struct link_layout of port/panic/image.c. A script whose code is not all in .text sets
 * unspool_text_start and unspool_text_end before it includes the fragment.
 */
unspool_link_layout = .;
QUAD(ABSOLUTE(unspool_link_layout))
LONG((DEFINED(unspool_text_start) ? ABSOLUTE(unspool_text_start) : ABSOLUTE(ADDR(.text))) -
	ABSOLUTE(unspool_link_layout))
LONG((DEFINED(unspool_text_end) ? ABSOLUTE(unspool_text_end) :
	ABSOLUTE(ADDR(.text)) + SIZEOF(.text)) - ABSOLUTE(unspool_link_layout))
LONG(ABSOLUTE(__unspool_build_id_start) - ABSOLUTE(unspool_link_layout))
LONG(ABSOLUTE(__unspool_build_id_end) - ABSOLUTE(unspool_link_layout))
LONG(ABSOLUTE(__unspool_eh_frame_start) - ABSOLUTE(unspool_link_layout))
LONG(ABSOLUTE(__unspool_eh_frame_end) - ABSOLUTE(unspool_link_layout))
LONG(ABSOLUTE(__unspool_eh_frame_hdr_start) - ABSOLUTE(unspool_link_layout))
LONG(ABSOLUTE(__unspool_eh_frame_hdr_end) - ABSOLUTE(unspool_link_layout))
LONG(DEFINED(__unspool_debug_frame_start) ?
	ABSOLUTE(__unspool_debug_frame_start) - ABSOLUTE(unspool_link_layout) : 0)
LONG(DEFINED(__unspool_debug_frame_end) ?
	ABSOLUTE(__unspool_debug_frame_end) - ABSOLUTE(unspool_link_layout) : 0)
LONG(ABSOLUTE(__unspool_exidx_start) - ABSOLUTE(unspool_link_layout))
LONG(ABSOLUTE(__unspool_exidx_end) - ABSOLUTE(unspool_link_layout))
LONG(ABSOLUTE(__unspool_extab_start) - ABSOLUTE(unspool_link_layout))
LONG(ABSOLUTE(__unspool_extab_end) - ABSOLUTE(unspool_link_layout))
