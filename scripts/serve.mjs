// Serves dist/ on loopback, on the port in PORT or the first free one from 8080.

import { serveFolder } from "./static-server.mjs";

// The browser keeps decisions by origin, so the port should be the same from run to run.
for (let port = Number(process.env.PORT ?? 8080); ; port++) {
  try {
    const { url } = await serveFolder("dist", { port, compress: true });
    console.log(`Guiyi is at ${url} (Ctrl+C stops it)`);
    break;
  } catch (error) {
    const { code } = /** @type {NodeJS.ErrnoException} */ (error);
    if (code !== "EADDRINUSE" || process.env.PORT) throw error;
  }
}
