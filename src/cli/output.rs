//! Writing results to a pipe or a file.
