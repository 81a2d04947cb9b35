/* repeat.h: judge.h declares judge_repeatedly and Reruns. */
#include "oracle/judge/judge.h"
