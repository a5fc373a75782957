#include "../synth.h"

DEFINE_CLASS(Unit, Root);

METHOD(Unit, void, trigger, double pitch) { (void)pitch; }
METHOD(Unit, bool, is_silent) { return false; }
