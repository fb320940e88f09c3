// Turns the WebAssembly modules into the static site and the one-file page.

import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { BINDINGS, bundleScript, bundleStyles, bundleWorker } from "./bundle.mjs";

/** @typedef {import("../../www/host/release.ts").SiteFile} SiteFile */

/** What the hosted page may load: its own files, and the service worker. */
const HOSTED = [
  "img-src 'self' data:",
  "connect-src 'self' blob:",
  "worker-src 'self' blob:",
  "manifest-src 'self'",
];
/** The one-file page may reach no server at all. */
const ONE_FILE = ["img-src data:", "connect-src data:", "worker-src blob:"];

/** @param {string | Buffer} content */
const sha256 = (content) => createHash("sha256").update(content).digest();
/** @param {string | Buffer} content */
const integrity = (content) => `sha256-${sha256(content).toString("base64")}`;
/** @param {string | Buffer} content */
const shortHash = (content) => sha256(content).toString("hex").slice(0, 16);

/**
 * The data files that `www/assets.json` names.
 * @param {string} outDir the `OUT_DIR` of the `guiyi` crate
 * @returns {Record<string, Buffer>}
 */
export function readAssets(outDir) {
  const paths = Object.entries(JSON.parse(readFileSync("www/assets.json", "utf8")));
  return Object.fromEntries(
    paths.map(([name, path]) => [name, readFileSync(path.replace("$OUT_DIR", outDir))]),
  );
}

/**
 * The data files of a site that is already built.
 * @param {string} site
 * @returns {Record<string, Buffer>}
 */
export function publishedAssets(site) {
  const entries = readdirSync(join(site, "assets")).flatMap((file) => {
    const name = file.match(/^(?!index-)(.+)-\w+\.bin$/)?.[1];
    return name ? [[name, readFileSync(join(site, "assets", file))]] : [];
  });
  return Object.fromEntries(entries);
}

/**
 * The page. Its scripts and styles are inline, so this one file fixes a whole version.
 * @param {{scripts: string[], styles: string, sources: string[], head: string, data?: string}} parts
 */
function html({ scripts, styles, sources, head, data = "" }) {
  const policy = [
    "default-src 'none'",
    `script-src ${scripts.map((script) => `'${integrity(script)}'`).join(" ")} 'wasm-unsafe-eval'`,
    `style-src '${integrity(styles)}'`,
    "style-src-attr 'unsafe-inline'",
    ...sources,
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  const [support, boot] = scripts.map((script) => `<script>${script}</script>`);
  /** @type {Record<string, string>} */
  const slots = {
    policy: `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
    head: `${head}<style>${styles}</style>${support}`,
    body: data + boot,
  };
  const page = readFileSync("www/index.html", "utf8")
    .replace(/ *<link data-trunk.*\n/g, "")
    .replace(/<!-- (\w+) -->/g, (comment, slot) => slots[slot] ?? comment);
  // A byte order mark outranks a server that declares another encoding, such as GBK.
  return `\ufeff${page}`;
}

/**
 * @param {object} build
 * @param {Record<string, Buffer>} build.data the assets besides the modules
 * @param {string} build.site the folder to write
 * @param {number} [build.gzipLevel] for the one-file page
 */
export function assemble({ data, site, gzipLevel = 9 }) {
  const modules = {
    page: readFileSync(join(BINDINGS, "guiyi-page_bg.wasm")),
    starter: readFileSync(join(BINDINGS, "starter_bg.wasm")),
    engine: readFileSync(join(BINDINGS, "engine_bg.wasm")),
  };
  rmSync(join(site, "assets"), { recursive: true, force: true });
  mkdirSync(join(site, "assets"), { recursive: true });
  /** @type {(name: string, extension: string, content: string | Buffer) => SiteFile} */
  const publish = (name, extension, content) => {
    const path = `assets/${name}-${shortHash(content)}.${extension}`;
    writeFileSync(join(site, path), content);
    return { path, bytes: Buffer.byteLength(content), integrity: integrity(content) };
  };

  const contents = Object.entries({ ...modules, ...data });
  // Data is named `.bin` because some servers refuse an extension that they do not know.
  const assets = Object.fromEntries(
    contents.map(([name, bytes]) => [name, publish(name, name in modules ? "wasm" : "bin", bytes)]),
  );
  const svg = readFileSync("www/public/icon.svg");
  const png = publish("icon", "png", readFileSync("www/public/icon.png"));
  const manifest = JSON.parse(readFileSync("www/public/manifest.json", "utf8"));
  manifest.icons[0].src = `../${png.path}`;
  const manifestFile = publish("manifest", "json", JSON.stringify(manifest));
  const icon = `<link rel="icon" href="data:image/svg+xml;base64,${svg.toString("base64")}">`;

  const styles = bundleStyles();
  const support = bundleScript(
    "www/host/support.ts",
    {},
    { supported: { arrow: false, "template-literal": false } },
  );
  const WORKER_SCRIPTS = { starter: bundleWorker("starter"), engine: bundleWorker("engine") };
  /** @type {(embedded: boolean, VERSION: string) => string[]} */
  const scripts = (embedded, VERSION) => [
    support,
    bundleScript("www/host/boot.ts", {
      RELEASE: { assets, embedded },
      WORKER_SCRIPTS,
      VERSION,
    }),
  ];

  const head = `${icon}<link rel="manifest" href="${manifestFile.path}">`;
  /** @param {string} version */
  const index = (version) =>
    html({ scripts: scripts(false, version), styles, sources: HOSTED, head });
  const VERSION = shortHash(index(""));
  const page = index(VERSION);
  writeFileSync(join(site, "index.html"), page);
  // The offline copy is not HTML by name, so that no host rewrites it and spoils its hash.
  const PAGE = publish("index", "bin", page);
  const FILES = [...Object.values(assets), png, manifestFile];
  const serviceWorker = bundleScript("www/service-worker/index.ts", {
    VERSION,
    PAGE,
    FILES,
  });
  writeFileSync(join(site, "sw.js"), serviceWorker);

  const embedded = contents
    .filter(([name]) => name !== "starter")
    .map(([name, bytes]) => {
      const base64 = gzipSync(bytes, { level: gzipLevel }).toString("base64");
      return `<script type="application/gzip" id="asset-${name}">${base64}</script>\n`;
    });
  const parts = { scripts: scripts(true, VERSION), styles, head: icon, data: embedded.join("") };
  writeFileSync(join(site, "guiyi.html"), html({ ...parts, sources: ONE_FILE }));
}
