/* SPDX-License-Identifier: MIT */
/*
 * The struct link_layout of port/panic/layout.h. A script whose code is not all in .text sets
 * unspool_text_start and unspool_text_end before it includes the fragment.
 */
unspool_link_layout = .;
QUAD(ABSOLUTE(unspool_link_layout))
QUAD(DEFINED(unspool_text_start) ? ABSOLUTE(unspool_text_start) : ABSOLUTE(ADDR(.text)))
QUAD(DEFINED(unspool_text_end) ? ABSOLUTE(unspool_text_end) : ABSOLUTE(ADDR(.text)) + SIZEOF(.text))
QUAD(ABSOLUTE(__unspool_eh_frame_start))
QUAD(ABSOLUTE(__unspool_eh_frame_end))
QUAD(ABSOLUTE(__unspool_eh_frame_hdr_start))
QUAD(ABSOLUTE(__unspool_eh_frame_hdr_end))
QUAD(DEFINED(__unspool_debug_frame_start) ? ABSOLUTE(__unspool_debug_frame_start) : 0)
QUAD(DEFINED(__unspool_debug_frame_end) ? ABSOLUTE(__unspool_debug_frame_end) : 0)
QUAD(ABSOLUTE(__unspool_exidx_start))
QUAD(ABSOLUTE(__unspool_exidx_end))
QUAD(ABSOLUTE(__unspool_extab_start))
QUAD(ABSOLUTE(__unspool_extab_end))
QUAD(ABSOLUTE(__unspool_build_id_start))
QUAD(ABSOLUTE(__unspool_build_id_end))
