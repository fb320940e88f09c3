// The script of a browser's worker.

import { serve } from "./session.ts";

const handle = serve((message, transfer) => self.postMessage(message, { transfer }));
self.onmessage = (event) => handle(event.data);
