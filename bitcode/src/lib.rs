//! Read, write and print LLVM 3.7 bitcode without LLVM.

#![forbid(unsafe_code)]
