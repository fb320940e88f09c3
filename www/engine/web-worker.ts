// The script of a browser's worker.

import { serve } from "./session.ts";

const handle = serve((message) => self.postMessage(message));
self.onmessage = (event) => handle(event.data);
