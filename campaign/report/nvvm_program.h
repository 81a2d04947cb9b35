/* nvvm_program.h: libNVVM has no command, so a report brings one: a C program over nvvm.h. */
#ifndef LANESMITH_CAMPAIGN_REPORT_NVVM_PROGRAM_H
#define LANESMITH_CAMPAIGN_REPORT_NVVM_PROGRAM_H

/* Its arguments are OPTION... INPUT -o OUTPUT. */
extern const char nvvm_program_source[];

#endif
