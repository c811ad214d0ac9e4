/* Real time. The simulation never reads it: its time comes from the input record. */
#pragma once

/* Seconds since some fixed moment. Never goes back. */
double orr_clock_now(void);
void orr_clock_sleep(double seconds);
/* The local date and time, as in 20261231-235959. */
void orr_clock_stamp(char out[32]);
