//! Training a pack's networks.
