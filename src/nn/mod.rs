//! The neural toolkit: embeddings, BiLSTM, CRF and their int8 kernels.
