// Where the built product is, and how to open Chromium on it.

import { existsSync, readFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
/** The checkout whose build is measured. */
const BUILD = resolve(process.env.GUIYI_BUILD ?? ROOT);
export const CLI = join(BUILD, "target/release/guiyi");
export const SITE = join(BUILD, "dist");
export const PACKAGE = join(BUILD, "target/npm");
const PEAK_EVERY_MS = 200;

/** @typedef {import("playwright-core").Browser} Browser */
/** @typedef {import("playwright-core").Page} Page */

/**
 * Runs `work` in a Chromium of its own, so that its peak memory is that work's alone.
 * @template T
 * @param {(browser: Browser) => Promise<T>} work
 */
export async function withChromium(work) {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const paths = ["chromium", "google-chrome"].flatMap((name) =>
    folders.map((at) => join(at, name)),
  );
  const executablePath = process.env.CHROMIUM ?? paths.find(existsSync);
  const browser = await chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic"],
  });
  try {
    return await work(browser);
  } finally {
    await browser.close();
  }
}

/**
 * Isolates the origin, which sharpens its clock from 100 µs to 5 µs.
 * @param {unknown} _request
 * @param {import("node:http").ServerResponse} response
 */
export function sharpenClock(_request, response) {
  response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
  response.setHeader("Cross-Origin-Embedder-Policy", "require-corp");
}

/**
 * The most resident memory that a running process has held. Only Linux tells.
 * @param {number | undefined} pid
 */
export function peakMegabytes(pid) {
  try {
    const kibibytes = readFileSync(`/proc/${pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)?.[1];
    return kibibytes ? Math.round((Number(kibibytes) * 1024) / 1e6) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Runs `work`, and adds the same figure for the process that holds the page and its workers.
 * Chromium resets the kernel's record now and then, so that is read all along.
 * @template T
 * @param {Browser} browser
 * @param {() => Promise<T>} work
 */
export async function withRendererPeak(browser, work) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const renderers = processInfo.filter(({ type }) => type === "renderer");
  let peak = 0;
  const read = () => {
    peak = Math.max(peak, ...renderers.map(({ id }) => peakMegabytes(id) ?? 0));
  };
  const timer = setInterval(read, PEAK_EVERY_MS);
  const result = await work().finally(() => clearInterval(timer));
  read();
  return { ...result, peak_mb: peak || undefined };
}
