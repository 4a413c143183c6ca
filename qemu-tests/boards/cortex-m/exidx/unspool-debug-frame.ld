/* SPDX-License-Identifier: MIT */
/* Stands in for the real fragment, so that .ARM.exidx is the only table. */
