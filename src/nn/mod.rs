//! Layers on candle, the int8 kernel and weight files.
