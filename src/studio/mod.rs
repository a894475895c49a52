//! The local web workbench.
