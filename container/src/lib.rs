//! Read and write DXContainer files, their parts, digests and PDBs.

#![forbid(unsafe_code)]
