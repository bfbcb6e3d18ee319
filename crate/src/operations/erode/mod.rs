//! Operations that wear the land as water and gravity do.
