//! Giving way to the browser. A hidden tab draws no frames and has slow timers, so it never waits.

use futures::{channel::oneshot, future::select};
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;

/// The longest wait for a frame, which a tab that is hidden meanwhile never draws.
const FRAME_MILLISECONDS: u32 = 100;

/// Lets the browser take input, and draw a frame if one is due.
pub async fn breathe() {
    if !document().hidden() {
        TimeoutFuture::new(0).await;
    }
}

/// Waits until what there is has been painted.
pub async fn painted() {
    if !document().hidden() {
        let (begun, frame) = oneshot::channel();
        request_animation_frame(move || begun.send(()).unwrap_or_default());
        select(frame, TimeoutFuture::new(FRAME_MILLISECONDS)).await;
        // A timer that is set in a frame runs once that frame is painted.
        breathe().await;
    }
}
