#include "../dict.h"

DEFINE_CLASS(Key, Root);
