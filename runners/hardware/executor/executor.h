/* executor.h: the processes in which compiled code really runs.
 * A worker is this same program, started by exec as `lanesmith worker KIND ...`, so
 * every program that opens a hardware runner or asks for GPUs must begin with
 *     if (argc > 1 && string_equal(argv[1], "worker"))
 *         return executor_main(argc - 1, argv + 1);
 * A worker dies with the process that started it. */
#ifndef LANESMITH_RUNNERS_HARDWARE_EXECUTOR_EXECUTOR_H
#define LANESMITH_RUNNERS_HARDWARE_EXECUTOR_EXECUTOR_H

/* argv[0] is "worker". Returns the exit status. */
int executor_main(int argc, char **argv);
/* The CPU time that workers have used for this process: its own, ended or still running,
 * and its part of a shared worker's. It starts from zero after a fork. */
double executor_cpu_seconds(void);

#endif
