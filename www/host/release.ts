/** A file of the site. Its name holds its hash, so one name never has two contents. */
export interface SiteFile {
  path: string;
  bytes: number;
  /** Its SHA-256, in the form of Subresource Integrity. */
  integrity: string;
}

/** The files of one version, as the build lists them. */
export interface Release {
  /** The WebAssembly modules, and the entries of `www/assets.json`. */
  assets: Record<string, SiteFile>;
  /** Whether the assets are inside the HTML file. */
  embedded: boolean;
}

/** Sites under different paths of one origin share its caches, so each names its own. */
export function cacheName(): string {
  return `guiyi ${new URL(".", location.href).pathname}`;
}
