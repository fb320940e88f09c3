import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".png": "image/png",
  ".wasm": "application/wasm",
};

/**
 * @typedef {object} Options
 * @property {number} [port] 0 takes any free one
 * @property {string} [base] the path that the folder is served under
 * @property {boolean} [compress]
 * @property {Record<string, string>} [types] media types by extension
 * @property {(request: import("node:http").IncomingMessage, response: import("node:http").ServerResponse) => unknown} [intercept]
 *   sees each request first, and returns true if it has answered
 */

/**
 * Serves a folder on loopback.
 * @param {string} folder
 * @param {Options} options
 * @returns {Promise<{url: string, close: () => Promise<void>}>}
 */
export function serveFolder(folder, options = {}) {
  const { port = 0, base = "/", compress = false, types = TYPES, intercept } = options;
  const server = createServer(async (request, response) => {
    if (intercept?.(request, response) === true) return;
    try {
      const path = normalize(decodeURIComponent(request.url?.split("?")[0] ?? ""));
      if (!path.startsWith(base)) throw new Error("outside the site");
      const file = join(folder, path.slice(base.length), path.endsWith("/") ? "index.html" : "");
      let body = await readFile(file);
      response.setHeader("Content-Type", types[extname(file)] ?? "application/octet-stream");
      if (compress && request.headers["accept-encoding"]?.includes("gzip")) {
        body = await promisify(gzip)(body);
        response.setHeader("Content-Encoding", "gzip");
      }
      response.end(body);
    } catch {
      response.writeHead(404).end("Not found");
    }
  });
  /** @type {() => Promise<void>} */
  const close = () =>
    new Promise((resolve) => {
      server.close(() => resolve());
      server.closeAllConnections();
    });
  return new Promise((resolve, reject) => {
    server.once("error", reject).listen(port, "127.0.0.1", () => {
      const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
      resolve({ url: `http://127.0.0.1:${port}${base}`, close });
    });
  });
}
