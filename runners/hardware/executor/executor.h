/* executor.h: an executor is a process that runs compiled code on hardware. A kernel that hangs,
 * faults or corrupts the driver then costs only that process.
 *
 *     Runner -> session -> [broker ->] monitor -> executor -> Device
 *
 * The session (session.h) is in the caller's process. The monitor (monitor.h) starts and replaces
 * the executor. Where many processes share a GPU, the monitor is in a broker process (broker.h).
 *
 * An executor is this same program, started as the hidden command `lanesmith worker KIND ...`, and
 * dies with the process that started it. So the `main` of every program that opens a hardware
 * runner or asks for GPUs must begin with
 *     if (argc > 1 && string_equal(argv[1], "worker"))
 *         return executor_main(argc - 1, argv + 1); */
#ifndef LANESMITH_RUNNERS_HARDWARE_EXECUTOR_EXECUTOR_H
#define LANESMITH_RUNNERS_HARDWARE_EXECUTOR_EXECUTOR_H

/* argv[0] is "worker". Returns the exit status. */
int executor_main(int argc, char **argv);
/* The CPU time that executors have used for this process: its own, ended or still running,
 * and its part of a shared executor's. It starts from zero after a fork. */
double executor_cpu_seconds(void);

#endif
