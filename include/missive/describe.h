/* Descriptions of structs and classes. */
#ifndef MISSIVE_DESCRIBE_H
#define MISSIVE_DESCRIBE_H

#include "change.h"

#endif
