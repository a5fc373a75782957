/* How a static link learns that a program has a use for msv_receive, for message.h: that selector's declaration names a
 * function of the runtime's where it would have no probe. The runtime's own declaration must not. */
MSV_API msv_type_probe msv_link_receiving;
#pragma push_macro("MSV_NO_PROBE")
#ifndef MSV_NO_REGISTRATION
#undef MSV_NO_PROBE
#define MSV_NO_PROBE msv_link_receiving
#endif
