/* Messages as data. */
#ifndef MISSIVE_MESSAGE_H
#define MISSIVE_MESSAGE_H

#include "change.h"

#endif
