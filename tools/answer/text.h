/* A report for people: the board, the verdict in words, what the limits do to it, and the moves. */
#ifndef SIT_TOOLS_ANSWER_TEXT_H
#define SIT_TOOLS_ANSWER_TEXT_H

#include "tools/answer/position_report.h"

void answer_text_print(const position_report *report);

#endif
