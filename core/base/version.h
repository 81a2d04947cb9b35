/* version.h: lanesmith's own version. */
#ifndef LANESMITH_BASE_VERSION_H
#define LANESMITH_BASE_VERSION_H

#define LANESMITH_VERSION "0.1.0"

#endif
