//! Training the taggers.
