// The script of a worker in Node.

import { parentPort } from "node:worker_threads";
import { serve } from "../engine/session.ts";

parentPort?.on(
  "message",
  serve((message, transfer) => parentPort?.postMessage(message, transfer)),
);
