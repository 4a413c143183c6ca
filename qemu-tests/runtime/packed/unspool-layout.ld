/* SPDX-License-Identifier: MIT */
/* Hides the fragment of this name, so that a packed image has no other table. */
